// What all screens of a task share, and its files.

import { counted, h, heading, number } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { confirmDeletion, downloadButtons } from "../files.js";
import { fileChooser } from "./adding.js";

const TABS = { "": "Label", rows: "All rows", doubts: "Second look", labels: "Labels" };

export function taskPage(task, tab, redraw, ...content) {
  async function addFiles() {
    const [chooser, replace] = [await fileChooser(), h("input", { type: "checkbox" })];
    const parts = [
      chooser.element,
      chooser.preview,
      h("label.check", replace, "The file’s labels replace those that rows have already"),
    ];
    askFirst("Import rows or labels", parts, "Import", async () => {
      await chooser.check();
      await chooser.send(task.id, { replace: replace.checked });
      redraw();
    }).classList.add("wide");
  }
  const link = ([name, title]) =>
    h("a", { href: `#/tasks/${task.id}/${name}`, "aria-current": name === tab && "page" }, title);
  return h(
    "div.page.wide",
    heading(
      task.name,
      null,
      action("button", "Import…", addFiles),
      downloadButtons(`/app/tasks/${task.id}`, ["csv", "jsonl"]),
    ),
    h("nav.tabs", { "aria-label": "The task" }, Object.entries(TABS).map(link)),
    content,
  );
}

// A row's label is a text, or a list in a task that allows several.
export const labelsOf = (row) => [row.label ?? []].flat();

export function labelTags(row) {
  return (
    row.label !== null &&
    (labelsOf(row).length ? labelsOf(row) : ["No label applies"]).map((label) => h("span.tag", label))
  );
}

export function fileList(task, redraw) {
  const item = (file) =>
    h(
      "li",
      h("span.excerpt", [file.folder, file.name].filter(Boolean).join("/")),
      h("small", counted(file.rows, "row")),
      action("button.quiet", "Delete", () => confirmDeletion(file, whatGoes, redraw), {
        "aria-label": `Delete ${file.name}`,
      }),
    );
  return h(
    "details.card",
    { open: task.files.length <= 3 },
    h("summary", counted(task.files.length, "file")),
    h("ul.lines", task.files.map(item)),
  );
}

function whatGoes({ rows, labelled, own, cleared, restored }) {
  return [
    rows
      ? `Rows removed, as no other file holds them: ${number(rows)}.`
      : "Every row stays, as another file holds it too.",
    labelled && `They have ${counted(labelled, "label")}, of which you gave ${number(own)}.`,
    cleared && `Rows that stay, but lose a label that only this file gave: ${number(cleared)}.`,
    restored && `Rows that get back the label that you or another file gave: ${number(restored)}.`,
    !(labelled || cleared || restored) && "No label is lost.",
  ]
    .filter(Boolean)
    .join(" ");
}
