// Which notes are shown: by verdict, topic, party and progress.

import { field, fill, h, number, select } from "../dom.js";
import { sign } from "./signs.js";

const TAGS = { Topic: "Topic", Effect: "Party" };

// The choices are kept for the tab's life, through other models, sides and versions of the document.
export function filters({ series, party }, kinds, onChange) {
  const storage = `filters ${series}`;
  const state = {
    hidden: [],
    unchecked: false,
    Topic: "",
    Effect: "",
    ...JSON.parse(sessionStorage.getItem(storage)),
  };
  // "Burdens you" means the same after a change of side.
  const general = (value) => (party ? value?.replace(` ${party}`, " you") : value);
  const valueOf = (note, tag) => (tag === "Effect" ? general(note.tags[tag]) : note.tags[tag]);
  state.Effect = general(state.Effect);
  const set = (changes) => {
    sessionStorage.setItem(storage, JSON.stringify(Object.assign(state, changes)));
    onChange();
  };

  const chips = kinds.map((kind) => {
    const onchange = ({ target }) =>
      set({
        hidden: target.checked
          ? state.hidden.filter((label) => label !== kind.label)
          : [...state.hidden, kind.label],
      });
    const [count, box] = [
      h("b"),
      h("input", { type: "checkbox", checked: !state.hidden.includes(kind.label), onchange }),
    ];
    return {
      kind,
      count,
      element: h(`label.chip.${kind.tone}`, box, sign(kind.tone, kinds), kind.plural || kind.label, count),
    };
  });
  const menus = Object.entries(TAGS).map(([tag, label]) => {
    const control = select([], "", { onchange: () => set({ [tag]: control.value }) });
    return { tag, control, element: field(label, control) };
  });
  const unchecked = h("input", {
    type: "checkbox",
    checked: state.unchecked,
    onchange: () => set({ unchecked: unchecked.checked }),
  });

  const isInScope = (note) => menus.every(({ tag }) => !state[tag] || valueOf(note, tag) === state[tag]);
  const isDue = (note) => !(state.unchecked && note.tags.Checked);
  const isOfKind = (note) => !state.hidden.includes(note.kind);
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
    admits: (note) => isOfKind(note) && isInScope(note) && isDue(note),
    // Progress counts the checked ones too.
    counts: (note) => isOfKind(note) && isInScope(note),
    admitsEffect: (effect) => Boolean(state.Effect) && general(effect) === state.Effect,
    offer(notes) {
      for (const { kind, count, element } of chips) {
        const own = notes.filter((note) => note.kind === kind.label);
        count.textContent = number(own.filter((note) => isInScope(note) && isDue(note)).length);
        element.hidden = !own.length;
      }
      for (const { tag, control, element } of menus) {
        const values = [...new Set([...notes.map((note) => valueOf(note, tag)), state[tag]])]
          .filter(Boolean)
          .sort();
        const option = (value) => h("option", { value, selected: value === state[tag] }, value || "All");
        fill(control, ["", ...values].map(option));
        element.hidden = !values.length;
      }
    },
  };
}
