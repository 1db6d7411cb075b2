// Keyboard shortcuts, and guards against acting on what nobody has read.

import { h } from "./dom.js";
import { notify } from "./feedback.js";

// One for each label. The letters that are missing have other uses.
export const LABEL_KEYS = "1234567890bcdefghilmnoprtvwxy-";

const TYPING_PAUSE_MILLISECONDS = 900;

// After its first press, a button may stand for the next flag or row.
function refuseRepeat(event) {
  const isRepeat = event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (!isRepeat || !event.target.closest?.("button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const name of ["click", "keydown"]) addEventListener(name, refuseRepeat, { capture: true });

export function onKeys(signal, actions, { repeating = [] } = {}) {
  let typingUntil = 0;
  const listener = (event) => {
    // A menu that filters keeps the focus after a choice, but the letters are still shortcuts.
    const takesKeys = "textarea, select:not(.filters select), input:not([type=checkbox])";
    if (event.target.matches?.(takesKeys) || document.querySelector("dialog[open]")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const act = actions[key];
    // Prose that is typed outside a field soon has a letter that is no shortcut. The rest is then ignored.
    if (key.length === 1 && (event.timeStamp < typingUntil || (!act && /\p{L}/u.test(key)))) {
      typingUntil = event.timeStamp + TYPING_PAUSE_MILLISECONDS;
      if (act) notify("That looked like typing, so the keys were not taken as shortcuts.");
      return event.preventDefault();
    }
    if (!act) return;
    event.preventDefault();
    // A key that is held down must not label rows that nobody has read.
    if (!event.repeat || repeating.includes(key)) act();
  };
  document.addEventListener("keydown", listener, { signal });
}

export const keyCap = (key) => key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase());

export function legend(entries) {
  return h(
    "p.legend",
    entries.map(([keys, meaning]) =>
      h("span", keys.map(keyCap), h("span.unseen", keys.join(" ")), " ", meaning),
    ),
  );
}
