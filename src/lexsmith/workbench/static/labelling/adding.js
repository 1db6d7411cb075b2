// Giving a task its files, with a look at a table before it is read.

import { counted, field, fill, h, select, table } from "../dom.js";
import { complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, TABLE_TYPES, dropZone, hasType } from "../files.js";
import { announceChange, get, upload } from "../server.js";

const ROLES = { text: "Text column", label: "Label column", document: "Document column" };

// `onPreview` learns what was found in the first table.
export async function fileChooser(onPreview = () => {}) {
  const limit = (await get("/app/settings")).upload_bytes / 1e6;
  let [entries, columns, previewing] = [[], {}, null];
  const [status, preview] = [h("p.muted", { role: "status" }, "No file chosen."), h("div.stack.preview")];
  const [sentences, newLabels] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const textFiles = h(
    "label.check",
    { hidden: true },
    sentences,
    "A .txt file is a document, not a row a line",
  );
  const sayChosen = () =>
    (status.textContent =
      entries.length === 1 ? `✓ ${entries[0].file.name}` : `${counted(entries.length, "file")} chosen.`);

  function onFiles(chosen) {
    [entries, columns] = [chosen, {}];
    sayChosen();
    textFiles.hidden = !chosen.some(({ file, inFolder }) => !inFolder && hasType(file.name, ".txt"));
    fill(preview);
    look();
  }

  function look(role) {
    const first = entries.find(({ file }) => hasType(file.name, TABLE_TYPES));
    const own = (previewing =
      first &&
      upload("/app/tasks/preview", first, columns).then(
        (found) => own === previewing && show(found, role),
        (error) => own === previewing && fill(preview, h("p.problem-text", { role: "alert" }, error.message)),
      ));
  }

  function show(found, focused) {
    const names = Object.keys(found.cells);
    const menu = ([role, title]) => {
      const options = [...(role === "text" ? [] : [["", "None"]]), ...names.map((name) => [name, name])];
      const onchange = ({ target }) => ((columns[role] = target.value), look(role));
      return field(title, select(options, found.columns[role], { onchange, name: role }));
    };
    const rows = found.cells[names[0]].map((_, row) =>
      names.map((name) => h("span.cell", found.cells[name][row])),
    );
    const labels = found.columns.label
      ? [`${counted(found.label_count, "label")}: `, found.labels.map((label) => [h("span.tag", label), " "])]
      : "No column is read as labels.";
    fill(
      preview,
      h("div.columns.tight", Object.entries(ROLES).map(menu)),
      table(names, rows, { keepsColumns: true }),
      h("p", `${counted(found.rows, "row")}. `, labels),
      found.columns.label && h("label.check", newLabels, "Add the labels that the task lacks"),
    );
    preview.querySelector(`[name=${focused}]`)?.focus();
    onPreview(found);
  }

  const hint = `CSV, XLSX, JSON Lines or Parquet, with or without labels. Documents are split into sentences. Up to ${limit} MB each.`;
  const zone = dropZone({
    title: "Drop a table or documents here",
    hint,
    accept: `${TABLE_TYPES},${DOCUMENT_TYPES}`,
    onFiles,
  });
  return {
    element: h("div.stack", zone, status, textFiles),
    preview,
    async check() {
      if (!entries.length) throw new Error("Choose a table, documents or a folder first.");
      await previewing;
    },
    // Fails if no file can be read. Otherwise each unread one is named, and the rest are added.
    async send(task, settings) {
      const [notices, failures] = [[], []];
      for (const entry of entries) {
        status.textContent = `Reading ${entry.file.name}…`;
        const options = {
          ...columns,
          new_labels: newLabels.checked,
          ...settings,
          sentences: entry.inFolder || sentences.checked,
        };
        await upload(`/app/tasks/${task}/files`, entry, options).then(
          (added) => notices.push(added.notices),
          (error) => failures.push(error),
        );
      }
      sayChosen();
      if (!notices.length) throw failures[0];
      announceChange();
      failures.forEach(complain);
      const remarks =
        notices.length > 1
          ? [
              `Added ${counted(notices.length, "file")}.`,
              ...new Set(notices.flatMap((lines) => lines.slice(1))),
            ]
          : notices[0];
      notify(remarks.join(" "));
    },
  };
}
