// A task's labels: adding, describing, renaming, merging and removing them.

import { counted, field, h, number, select, table } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { ask } from "../server.js";
import { taskPage } from "./managing.js";

export function labels(task, { redraw }) {
  const send = (step, wish) => ask("POST", `/app/tasks/${task.id}/labels${step}`, wish).then(redraw);
  const nameField = (value) => h("input", { value, required: true, maxlength: 60 });
  const descriptions = new Map(Object.entries(task.descriptions));

  function add() {
    const name = nameField("");
    askFirst("Add a label", field("Label", name), "Add", () => send("", { labels: [name.value] }));
  }

  function edit(label) {
    const [name, about] = [
      nameField(label),
      h("textarea", { rows: 3, maxlength: 1000 }, descriptions.get(label)),
    ];
    const content = [
      field("Name", name),
      field(
        "Description",
        about,
        "When does it apply? This is shown while you label, and the model learns from it.",
      ),
    ];
    askFirst(`Edit “${label}”`, content, "Save", () =>
      send("/edit", { label, name: name.value, description: about.value }),
    );
  }

  function merge(label, rows) {
    const into = select(task.labels.filter((other) => other !== label).map((other) => [other, other]));
    const content = [field("Into", into), h("p", `That label takes over ${rows}. This cannot be undone.`)];
    askFirst(`Merge “${label}”`, content, "Merge", () => send("/merge", { label, into: into.value }), {
      isDangerous: true,
    });
  }

  function remove(label, rows) {
    const content = h("p", `It is taken off ${rows}. No row is deleted. This cannot be undone.`);
    askFirst(`Remove “${label}”?`, content, "Remove", () => send("/remove", { label }), {
      isDangerous: true,
    });
  }

  const row = (label, index) => {
    const button = (verb, work) =>
      h(
        "button.quiet",
        { onclick: () => work(label, counted(task.counts[index], "row")), "aria-label": `${verb} ${label}` },
        verb,
      );
    return [
      [h("b", label), h("small.below", descriptions.get(label))],
      h(
        "a",
        { href: `#/tasks/${task.id}/rows?${new URLSearchParams({ label })}` },
        number(task.counts[index]),
      ),
      [button("Edit", edit), task.labels.length > 1 && [button("Merge", merge), button("Remove", remove)]],
    ];
  };
  const kind = task.multi_label ? "A row can have several labels, or none." : "Each row has one label.";
  return taskPage(
    task,
    "labels",
    redraw,
    h("div.inline.spread", h("p.muted", kind), action("button", "Add a label…", add)),
    table(["Label", "Rows", ""], task.labels.map(row)),
  );
}
