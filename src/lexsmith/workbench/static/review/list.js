// The documents under review, and the place to drop in another.

import { counted, field, fill, h, select } from "../dom.js";
import { complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, dropZone } from "../files.js";
import { playbookMenu } from "../playbooks/list.js";
import { reviewOnServer } from "../screens/language-model.js";
import { announceChange, get, onChange, upload } from "../server.js";
import { section } from "./section.js";
import { documentTable } from "./table.js";

const SERVER = "server";

// It outlives the screen, as uploads go on while the person works elsewhere.
const status = h("p.muted", { role: "status" });

// A model that the address names is chosen for this visit only, lest it be used on the wrong kind of document later.
export async function documents({ query, signal }) {
  const [{ models }, settings, playbooks] = await Promise.all(
    ["/app/models", "/app/settings", "/app/playbooks"].map(get),
  );
  const { server } = settings;
  const named = server ? [[SERVER, `${server.model}, on ${new URL(server.address).host}`]] : [];
  const menu = (chosen) =>
    select(
      [["", "The model that suits each document"], ...models.map(({ id, name }) => [id, name]), ...named],
      chosen,
    );
  const model = menu(query.get("model"));
  onChange(signal, async () => {
    const now = (await get("/app/models")).models;
    if (JSON.stringify(now) === JSON.stringify(models)) return;
    // In place, since the table names its documents' models from the same list.
    models.splice(0, Infinity, ...now);
    const chosen = model.value;
    fill(model, [...menu().options]).value = chosen;
    if (model.selectedIndex < 0) model.value = "";
  });
  const side = h("input", { value: settings.side, maxlength: 200, placeholder: "Acme Ltd, or Vendor" });
  const playbook = playbookMenu(playbooks, settings.playbook);

  async function onFiles(entries) {
    if (!entries.length) return notify("There is no document in that folder.");
    // A server is asked only afterwards, once the person has seen where the text would go.
    const [isForServer, added] = [model.value === SERVER, []];
    const options = { model: isForServer ? "" : model.value, side: side.value, playbook: playbook.value };
    for (const [index, entry] of entries.entries()) {
      const count = entries.length > 1 && ` (${index + 1} of ${entries.length})`;
      fill(status, h("span.spinner"), `Reviewing ${entry.file.name}`, count);
      await upload("/app/documents", entry, options).then((header) => added.push(header), complain);
      announceChange();
    }
    fill(status);
    const contracts = added.filter(({ scheme }) => scheme === "contracts");
    if (isForServer && contracts.length) reviewOnServer(server, contracts);
    else if (entries.length === 1 && added.length && !signal.aborted) openUploaded(added[0]);
    else if (added.length) notify(`Reviewed ${counted(added.length, "document")}.`);
  }

  const hint = `DOCX, PDF, HTML, Markdown or text, up to ${settings.upload_bytes / 1e6} MB each`;
  return section(
    "documents",
    h(
      "section.card.intake",
      { "aria-label": "Add documents" },
      h(
        "div.stack",
        field("Your side in a contract", side),
        h("div.columns.tight", field("Playbook", playbook), field("Review with", model)),
      ),
      h(
        "div.stack",
        dropZone({ title: "Drop a contract or an opinion here", hint, accept: DOCUMENT_TYPES, onFiles }),
        status,
      ),
    ),
    await documentTable(signal, models, query.get("words")),
  );
}

export function openUploaded({ id, version, name }) {
  if (version > 1)
    notify(
      `This is version ${version} of “${name}”. Your decisions on unchanged sentences were carried over.`,
    );
  location.hash = `#/documents/${id}/new`;
}
