// The documents under review, and the place to drop in another.

import { counted, day, field, fill, h, heading, number, select, table } from "../dom.js";
import { action, complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, confirmDeletion, dropZone } from "../files.js";
import { get, upload } from "../server.js";

export async function documents({ signal, redraw }) {
  const [listed, { models }, limits] = await Promise.all(
    ["/app/documents", "/app/models", "/app/limits"].map(get),
  );
  const onchange = () => sessionStorage.setItem("model", model.value);
  const model = select(
    models.map(({ id, name }) => [id, name]),
    sessionStorage.getItem("model"),
    { onchange },
  );
  const status = h("p.muted", { role: "status" });

  async function onFiles(entries) {
    if (!entries.length) return notify("There is no document in that folder.");
    const added = [];
    for (const [index, { file }] of entries.entries()) {
      fill(
        status,
        h("span.spinner"),
        `Reviewing ${file.name}`,
        entries.length > 1 && ` (${index + 1} of ${entries.length})`,
      );
      await upload("/app/documents", file, { model: model.value }).then(({ id }) => added.push(id), complain);
    }
    if (signal.aborted) return;
    if (entries.length === 1 && added.length) location.hash = `#/documents/${added[0]}`;
    else redraw();
  }

  const row = (each) => [
    h("a.name", { href: `#/documents/${each.id}` }, each.name),
    number(each.flags),
    each.unchecked ? `${counted(each.unchecked, "flag")} to check` : "✓ Nothing to check",
    models.find(({ id }) => id === each.model)?.name ?? "A deleted model",
    day(each.added),
    action(
      "button.quiet",
      "Delete",
      () => confirmDeletion(each, "Its text and your corrections are removed from the workspace.", redraw),
      {
        "aria-label": `Delete ${each.name}`,
      },
    ),
  ];
  const hint = `DOCX, PDF, HTML, Markdown or text, up to ${limits.upload_bytes / 1e6} MB each`;
  return h(
    "div.page",
    heading("Review", "Read a contract or a court opinion with its flags in place, and correct them."),
    h(
      "section.card.stack",
      h("div.inline", field("Review with", model), status),
      dropZone({ title: "Drop a contract or an opinion here", hint, accept: DOCUMENT_TYPES, onFiles }),
    ),
    listed.length > 0 && [
      h("h2", "Documents"),
      table(["Document", "Flags", "Progress", "Model", "Added", ""], listed.map(row)),
    ],
  );
}
