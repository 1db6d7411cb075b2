// The table of all of a task's rows, in which any label can be changed.

import { counted, field, fill, h, number, select, table } from "../dom.js";
import { action, askFirst, complain } from "../feedback.js";
import { ask, get, inOrder } from "../server.js";
import { labelTags, labelsOf, taskPage } from "./managing.js";
import { named, suggestions } from "./suggestions.js";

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

export async function rows(task, { query, signal, redraw }) {
  const path = `/app/tasks/${task.id}/rows`;
  let [asked, timer, lines] = [0, null, []];
  const advice = suggestions(task, signal, () => lines.forEach((line) => line.show()));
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
  const label = select([["", "Any"], ...options(task)], query.get("label"), { onchange: restart });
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
    lines = result.rows.map(line);
    const cells = lines.map((each) => each.cells);
    fill(found, result.total > 0 && table(["Text", "Label", "State"], cells));
    advice.request(result.rows.filter((row) => row.label === null));
  }

  function line(row) {
    const [offer, about] = [h("div"), h("small")];
    const { control, save } = labelEditor(task, row, { status, onSaved: show, reload: () => load(page) });
    const accept = () => save(advice.of(row)).then(() => control.focus());
    function show() {
      const suggested = row.label === null && advice.of(row);
      fill(offer, suggested && action("button.quiet.offer", `Accept: ${named(suggested)}`, accept));
      const states = [row.imported && "Imported", row.skipped && "Skipped", row.set_aside && "Set aside"];
      about.textContent = states.filter(Boolean).join(" · ");
    }
    show();
    return { show, cells: [rowText(row), [control, offer], about] };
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

const options = (task) => task.labels.map((label) => [label, label]);

// A control that shows a row's label, and saves any change to it.
export function labelEditor(task, row, { status, onSaved, reload, isSecondLook = false }) {
  const change = h("button.quiet", { onclick: () => pickLabels(task, row, save) }, "Change");
  const control = task.multi_label
    ? h("div.tags", { tabindex: -1 })
    : select([["", "Not labelled"], ...options(task)], "", {
        "aria-label": "Label",
        onchange: () => save(control.value || null),
      });
  const show = () =>
    task.multi_label ? fill(control, labelTags(row), change) : (control.value = row.label ?? "");
  async function save(label) {
    status.textContent = "Saving…";
    const path = `/app/tasks/${task.id}/rows/${row.id}`;
    try {
      await inOrder(async () =>
        Object.assign(
          row,
          await ask("PUT", path, { label, revision: row.revision, second_look: isSecondLook }),
        ),
      );
      status.textContent = "✓ Saved";
      onSaved();
    } catch (error) {
      status.textContent = "Not saved";
      complain(error);
      if (error.status === 409) await reload();
    }
    show();
  }
  show();
  return { control, save };
}

export function rowText({ text, before, after, origin, file }) {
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
