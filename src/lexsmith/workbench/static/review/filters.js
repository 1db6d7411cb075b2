// Which notes are shown: by verdict, topic, party and progress.

import { field, fill, h, number, select } from "../dom.js";
import { sign } from "./signs.js";

const TAGS = { Topic: "Topic", Effect: "Party" };

export function filters(kinds, onChange) {
  const hidden = new Set();
  const chips = kinds.map((kind) => {
    const onchange = ({ target }) => {
      if (target.checked) hidden.delete(kind.label);
      else hidden.add(kind.label);
      onChange();
    };
    const count = h("b");
    return {
      kind,
      count,
      element: h(
        `label.chip.${kind.tone}`,
        h("input", { type: "checkbox", checked: true, onchange }),
        sign(kind.tone, kinds),
        kind.plural || kind.label,
        count,
      ),
    };
  });
  const menus = Object.entries(TAGS).map(([tag, label]) => {
    const control = select([], "", { onchange: onChange });
    return { tag, control, element: field(label, control) };
  });
  const unchecked = h("input", { type: "checkbox", onchange: onChange });

  return {
    element: h(
      "div.filters",
      { role: "group", "aria-label": "Filters" },
      h(
        "div.chips",
        chips.map(({ element }) => element),
      ),
      h(
        "div.inline",
        menus.map(({ element }) => element),
        h("label.check", unchecked, "Unchecked only"),
      ),
    ),
    admits: (note) =>
      !hidden.has(note.kind) &&
      !(unchecked.checked && note.correction.verdict) &&
      menus.every(({ tag, control }) => !control.value || note.tags[tag] === control.value),
    offer(notes) {
      for (const { kind, count, element } of chips) {
        const total = notes.filter((note) => note.kind === kind.label).length;
        count.textContent = number(total);
        element.hidden = !total;
      }
      for (const { tag, control, element } of menus) {
        const chosen = control.value;
        const values = [...new Set([...notes.map((note) => note.tags[tag]), chosen])].filter(Boolean).sort();
        fill(
          control,
          h("option", { value: "" }, "All"),
          values.map((value) => h("option", { value, selected: value === chosen }, value)),
        );
        element.hidden = !values.length;
      }
    },
  };
}
