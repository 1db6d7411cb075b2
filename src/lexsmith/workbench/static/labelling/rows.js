// The table of all of a task's rows, in which any label can be changed.

import { counted, field, fill, h, number, select, table } from "../dom.js";
import { askFirst, complain } from "../feedback.js";
import { ask, get, inOrder } from "../server.js";
import { labelTags, labelsOf, taskPage } from "./managing.js";

const STATES = {
  all: "All",
  labelled: "Labelled",
  own: "Labelled here",
  imported: "Labelled by a file",
  unlabelled: "Not labelled",
  skipped: "Skipped",
  set_aside: "Set aside",
};
const TYPING_MILLISECONDS = 250;
const CHARACTERS_SHOWN = 400;

export async function rows(task, { query, redraw }) {
  const path = `/app/tasks/${task.id}/rows`;
  const named = task.labels.map((label) => [label, label]);
  let [asked, timer] = [0, null];
  const restart = () => load(0).catch(complain);
  const oninput = () => (clearTimeout(timer), (timer = setTimeout(restart, TYPING_MILLISECONDS)));
  const words = h("input", {
    type: "search",
    value: query.get("words"),
    maxlength: 500,
    "data-first": true,
    oninput,
  });
  const state = select(Object.entries(STATES), "all", { onchange: restart });
  const label = select([["", "Any"], ...named], query.get("label"), { onchange: restart });
  const [found, count, status] = [
    h("div.rows"),
    h("span", { role: "status" }),
    h("span.saving", { role: "status" }),
  ];
  let page = 0;
  const turn = (title, step) =>
    h("button", { "data-repeats": true, onclick: () => load(page + step).catch(complain) }, title);
  const [previous, next] = [turn("← Previous", -1), turn("Next →", 1)];

  async function load(wanted) {
    const own = ++asked;
    const search = new URLSearchParams({
      words: words.value,
      state: state.value,
      label: label.value,
      page: wanted,
    });
    const result = await inOrder(() => get(`${path}?${search}`));
    if (own !== asked) return;
    page = result.page;
    const [first, last] = [page * result.size + 1, page * result.size + result.rows.length];
    count.textContent = result.total
      ? `${number(first)} to ${number(last)} of ${counted(result.total, "row")}`
      : "No row matches.";
    [previous.disabled, next.disabled] = [!page, last >= result.total];
    fill(found, result.total > 0 && table(["Text", "Label", "State"], result.rows.map(cells)));
  }

  function cells(row) {
    const [control, about] = [h("div.tags"), h("small")];
    const menu = select([["", "Not labelled"], ...named], "", {
      "aria-label": "Label",
      onchange: () => save(menu.value || null),
    });
    const change = h("button.quiet", { onclick: () => pickLabels(task, row, save) }, "Change");
    function show() {
      menu.value = row.label ?? "";
      if (task.multi_label) fill(control, labelTags(row), change);
      const states = [row.imported && "Imported", row.skipped && "Skipped", row.set_aside && "Set aside"];
      about.textContent = states.filter(Boolean).join(" · ");
    }
    function save(given) {
      status.textContent = "Saving…";
      return inOrder(() =>
        ask("PUT", `${path}/${row.id}`, { label: given, revision: row.revision }).then((stored) =>
          Object.assign(row, stored),
        ),
      )
        .then(
          () => (status.textContent = "✓ Saved"),
          (error) => (
            (status.textContent = "Not saved"),
            complain(error),
            error.status === 409 && load(page)
          ),
        )
        .then(show);
    }
    show();
    return [text(row), task.multi_label ? control : menu, about];
  }

  await load(0);
  return taskPage(
    task,
    "rows",
    redraw,
    h(
      "div.columns",
      { role: "search" },
      field("Search", words),
      field("Rows", state),
      field("With the label", label),
    ),
    h("div.inline.spread", count, h("div.actions", status, previous, next)),
    found,
  );
}

function text({ text, before, after, origin, file }) {
  const isCut = text.length > CHARACTERS_SHOWN;
  const whole = h(
    "p",
    h("span.muted", before.join(" ")),
    " ",
    h("b", text),
    " ",
    h("span.muted", after.join(" ")),
  );
  return [
    h("p", text.slice(0, CHARACTERS_SHOWN), isCut && "…"),
    isCut || before.length || after.length
      ? h("details", h("summary", h("small", `In ${origin ?? file}`)), whole)
      : h("small", origin ?? file),
  ];
}

function pickLabels(task, row, save) {
  const boxes = task.labels.map((value) =>
    h("input", { type: "checkbox", value, checked: labelsOf(row).includes(value) }),
  );
  const unknown = h("input", { type: "checkbox" });
  const content = [
    h("p.muted", row.text.slice(0, CHARACTERS_SHOWN)),
    boxes.map((box) => h("label.check", box, box.value)),
    row.label !== null && h("label.check", unknown, h("i", "Not sure: make the row unlabelled")),
  ];
  askFirst("Which labels apply?", content, "Save", () =>
    save(unknown.checked ? null : boxes.filter((box) => box.checked).map((box) => box.value)),
  );
}
