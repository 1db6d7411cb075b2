// Giving a task its files.

import { counted, field, h } from "../dom.js";
import { complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, TABLE_TYPES, dropZone } from "../files.js";
import { get, upload } from "../server.js";

export async function fileChooser() {
  const limit = (await get("/app/limits")).upload_bytes / 1e6;
  let entries = [];
  const status = h("p.muted", { role: "status" }, "No file chosen.");
  const onFiles = (chosen) => {
    entries = chosen;
    status.textContent =
      chosen.length === 1 ? `✓ ${chosen[0].file.name}` : `${counted(chosen.length, "file")} chosen.`;
  };
  const [text, label] = [h("input", { placeholder: "text" }), h("input", { placeholder: "label" })];
  const sentences = h("input", { type: "checkbox" });
  const hint = `CSV, XLSX, JSON Lines or Parquet, with or without labels. Documents are split into sentences. Up to ${limit} MB each.`;
  const options = h(
    "details",
    h("summary", "Columns and text files"),
    h(
      "div.stack",
      h("div.columns", field("Text column", text), field("Label column", label)),
      h("label.check", sentences, "A .txt file is a document, not a row a line"),
    ),
  );

  return {
    element: h(
      "div.stack",
      dropZone({
        title: "Drop a table or documents here",
        hint,
        accept: `${TABLE_TYPES},${DOCUMENT_TYPES}`,
        onFiles,
      }),
      status,
      options,
    ),
    check() {
      if (!entries.length) throw new Error("Choose a table, documents or a folder first.");
    },
    // Fails if no file can be read. Otherwise each unread one is named, and the rest are added.
    async send(task, settings) {
      const columns = {
        text: text.value.trim() || "text",
        ...(label.value.trim() && { label: label.value.trim() }),
      };
      const [notices, failures] = [[], []];
      for (const { file, inFolder } of entries) {
        status.textContent = `Reading ${file.name}…`;
        const options = { ...columns, ...settings, sentences: inFolder || sentences.checked };
        await upload(`/app/tasks/${task}/files`, file, options).then(
          (added) => notices.push(added.notices),
          (error) => failures.push(error),
        );
      }
      onFiles(entries);
      if (!notices.length) throw failures[0];
      failures.forEach(complain);
      const remarks =
        notices.length > 1
          ? [`Added ${counted(notices.length, "file")}.`, ...notices.flatMap((lines) => lines.slice(1))]
          : notices[0];
      notify(remarks.join(" "));
    },
  };
}
