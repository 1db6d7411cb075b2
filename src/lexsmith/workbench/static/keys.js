// Keyboard shortcuts.

import { h } from "./dom.js";

// One for each label. The letters that are missing have other uses.
export const LABEL_KEYS = "1234567890bcdefghilmnoprtvwxyz";

export function onKeys(signal, actions, { repeating = [] } = {}) {
  const listener = (event) => {
    const isTyping = event.target.matches?.("textarea, select, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
      return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const act = actions[key];
    if (!act) return;
    event.preventDefault();
    // A key that is held down must not label rows that nobody has read.
    if (!event.repeat || repeating.includes(key)) act();
  };
  document.addEventListener("keydown", listener, { signal });
}

export const keyCap = (key) => h("kbd", { "aria-hidden": "true" }, key.toUpperCase());

export function legend(entries) {
  return h(
    "p.legend",
    entries.map(([keys, meaning]) =>
      h(
        "span",
        keys.map((key) => h("kbd", key)),
        " ",
        meaning,
      ),
    ),
  );
}
