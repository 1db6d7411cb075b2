// A task's files and labels: adding, exporting and deleting.

import { counted, field, h, heading } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { confirmDeletion, downloadButtons } from "../files.js";
import { ask } from "../server.js";
import { fileChooser } from "./adding.js";

export function toolbar(task, redraw) {
  const path = `/app/tasks/${task.id}`;

  async function addFiles() {
    const [chooser, replace] = [await fileChooser(), h("input", { type: "checkbox" })];
    askFirst(
      "Import rows or labels",
      [chooser.element, h("label.check", replace, "The file’s labels replace those that rows have already")],
      "Import",
      async () => {
        chooser.check();
        await chooser.send(task.id, { replace: replace.checked });
        redraw();
      },
    );
  }

  function addLabel() {
    const name = h("input", { required: true, maxlength: 60 });
    askFirst("Add a label", field("Label", name), "Add", () =>
      ask("POST", `${path}/labels`, { labels: [name.value] }).then(redraw),
    );
  }

  return heading(
    task.name,
    null,
    action("button", "Add a label…", addLabel),
    action("button", "Import…", addFiles),
    downloadButtons(path, ["csv", "jsonl"]),
  );
}

export function fileList(task, redraw) {
  const whatGoes = "Its rows and their labels are removed, except for rows that another file also holds.";
  const item = (file) =>
    h(
      "li",
      h("span.excerpt", file.name),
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
