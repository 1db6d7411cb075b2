// The documents under review, and the place to drop in another.

import { counted, day, field, fill, h, heading, number, select, table } from "../dom.js";
import { action, complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, confirmDeletion, dropZone } from "../files.js";
import { announceChange, get, keptCurrent, upload } from "../server.js";

const COLUMNS = ["Document", "Flags", "Progress", "Your side", "Model", "Added", ""];
const ROWS_AT_ONCE = 100;

// It outlives the screen, as uploads go on while the person works elsewhere.
const status = h("p.muted", { role: "status" });

// A model that the address names is chosen for this visit only, lest it be used on the wrong kind of document later.
export async function documents({ query, signal }) {
  const [{ models }, settings] = await Promise.all(["/app/models", "/app/settings"].map(get));
  const model = select(
    [["", "The model that suits each document"], ...models.map(({ id, name }) => [id, name])],
    query.get("model"),
  );
  const side = h("input", { value: settings.side, maxlength: 200, placeholder: "Acme Ltd, or Vendor" });

  async function onFiles(entries) {
    if (!entries.length) return notify("There is no document in that folder.");
    const [options, added] = [{ model: model.value, side: side.value }, []];
    for (const [index, entry] of entries.entries()) {
      const count = entries.length > 1 && ` (${index + 1} of ${entries.length})`;
      fill(status, h("span.spinner"), `Reviewing ${entry.file.name}`, count);
      await upload("/app/documents", entry, options).then((header) => added.push(header), complain);
      announceChange();
    }
    fill(status);
    if (entries.length === 1 && added.length && !signal.aborted) openUploaded(added[0]);
    else if (added.length) notify(`Reviewed ${counted(added.length, "document")}.`);
  }

  const row = (each) => {
    const whatGoes = `${each.version > 1 ? "The text of all its versions" : "Its text"} and your corrections are removed from the workspace.`;
    const remove = () => confirmDeletion(each, () => whatGoes, announceChange, { every_version: true });
    return [
      [
        h("a.name", { href: `#/documents/${each.id}` }, each.name),
        each.version > 1 && [" ", h("span.tag", `Version ${each.version}`)],
        h("small.below", [each.folder && `${each.folder}/`, each.parties].filter(Boolean).join(" · ")),
      ],
      number(each.flags),
      progress(each),
      each.side ?? "",
      models.find(({ id }) => id === each.model)?.name ?? "A deleted model",
      h("span.unbroken", day(each.added)),
      action("button.quiet", "Delete", remove, { "aria-label": `Delete ${each.name}` }),
    ];
  };
  const search = h("input", {
    type: "search",
    placeholder: "Name, folder or party",
    "aria-label": "Find a document",
    oninput: showList,
  });
  const [title, found] = [h("div.inline.spread", h("h2", "Documents"), search), h("div.stack")];
  let [listed, most] = [[], ROWS_AT_ONCE];
  function showList() {
    const words = search.value.trim().toLowerCase();
    const matches = listed.filter((each) =>
      `${each.folder}/${each.name} ${each.parties}`.toLowerCase().includes(words),
    );
    const onclick = () => ((most += ROWS_AT_ONCE), showList());
    title.hidden = !listed.length;
    return fill(
      found,
      matches.length > 0 && table(COLUMNS, matches.slice(0, most).map(row)),
      words && !matches.length && h("p.muted", "No document matches."),
      matches.length > most && h("button", { onclick }, `Show more of the ${number(matches.length)}`),
    );
  }
  const list = await keptCurrent(signal, "/app/documents", (now) => ((listed = now), showList()));
  const hint = `DOCX, PDF, HTML, Markdown or text, up to ${settings.upload_bytes / 1e6} MB each`;
  return h(
    "div.page.wide",
    heading("Review", "Read a contract or a court opinion with its flags in place, and correct them."),
    h(
      "section.card.stack",
      h(
        "div.columns",
        field("Your side in a contract", side, "Your name or your role. It is remembered."),
        field("Review with", model),
      ),
      dropZone({ title: "Drop a contract or an opinion here", hint, accept: DOCUMENT_TYPES, onFiles }),
      status,
    ),
    title,
    list,
  );
}

export function openUploaded({ id, version, name }) {
  if (version > 1)
    notify(
      `This is version ${version} of “${name}”. Your decisions on unchanged sentences were carried over.`,
    );
  location.hash = `#/documents/${id}/new`;
}

function progress({ doubt, unchecked, flags }) {
  const toCheck = unchecked > 0 && `${counted(unchecked, "flag")} to check`;
  if (doubt) return [toCheck, h("span.doubt", `⚠ ${doubt}`)];
  return toCheck || (flags ? "✓ All checked" : "No flags");
}
