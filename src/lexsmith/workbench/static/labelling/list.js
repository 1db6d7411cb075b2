// The labelling tasks, and the form that starts one.

import { field, fill, h, heading, number, table } from "../dom.js";
import { action, askFirst, whileBusy } from "../feedback.js";
import { LABEL_KEYS } from "../keys.js";
import { fileChooser } from "./adding.js";
import { announceChange, ask, get, keptCurrent } from "../server.js";

export async function tasks({ signal }) {
  const several = h("input", { type: "checkbox" });
  const chooser = await fileChooser((found) => (several.checked ||= found.multi_label));
  const name = h("input", { required: true, maxlength: 120, placeholder: "Clause types" });
  const labels = h("textarea", { rows: 5, placeholder: "termination\npayment\nother", oninput });
  const [describing, descriptions] = [h("div.columns.describing"), new Map()];
  const submit = h("button.primary", { type: "submit" }, "Start labelling");

  const typedLabels = () =>
    labels.value
      .split(labels.value.trim().includes("\n") ? "\n" : ",")
      .map((label) => label.trim())
      .filter(Boolean);

  function oninput() {
    const describe = (label) =>
      field(
        `When does “${label}” apply?`,
        h("input", {
          value: descriptions.get(label),
          maxlength: 1000,
          placeholder: "Optional. It helps the suggestions.",
          oninput: ({ target }) => descriptions.set(label, target.value),
        }),
      );
    fill(describing, [...new Set(typedLabels())].slice(0, LABEL_KEYS.length).map(describe));
  }

  async function create() {
    await chooser.check();
    const names = typedLabels();
    const { id } = await ask("POST", "/app/tasks", {
      name: name.value,
      labels: names,
      multi_label: several.checked,
      descriptions: Object.fromEntries([...descriptions].filter(([label]) => names.includes(label))),
    });
    try {
      await chooser.send(id, names.length ? {} : { new_labels: true });
      if ((await get(`/app/tasks/${id}`)).labels.length < 2)
        throw new Error("A task needs two labels or more. Name them, one a line.");
    } catch (error) {
      await ask("DELETE", `/app/tasks/${id}`).then(announceChange);
      throw error;
    }
    if (!signal.aborted) location.hash = `#/tasks/${id}`;
  }

  const confirm = (task) =>
    askFirst(
      `Delete “${task.name}”?`,
      h("p", "Its files, its labels and the models trained on it are removed. This cannot be undone."),
      "Delete",
      () => ask("DELETE", `/app/tasks/${task.id}`).then(announceChange),
      { isDangerous: true },
    );
  const row = (task) => [
    h("a.name", { href: `#/tasks/${task.id}` }, task.name),
    h(
      "div.tags",
      task.labels.slice(0, 6).map((label) => h("span.tag", label)),
      task.labels.length > 6 && "…",
    ),
    `${number(task.labelled)} of ${number(task.rows)}`,
    action("button.quiet", "Delete", () => confirm(task), { "aria-label": `Delete ${task.name}` }),
  ];
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, create);
  };
  return h(
    "div.page",
    heading(
      "Label",
      "Teach a model your own categories. It asks for the sentences that it can learn most from.",
    ),
    await keptCurrent(
      signal,
      "/app/tasks",
      (listed) => listed.length > 0 && table(["Task", "Labels", "Labelled", ""], listed.map(row)),
    ),
    h("h2", "New task"),
    h(
      "form.card.stack",
      { onsubmit },
      h(
        "div.columns",
        h(
          "div.stack",
          field("Name", name),
          field("Labels", labels, "One a line. Leave empty to take them from the table."),
          h("label.check", several, "A row can have several labels"),
        ),
        chooser.element,
      ),
      describing,
      chooser.preview,
      h("div.actions", submit),
    ),
  );
}
