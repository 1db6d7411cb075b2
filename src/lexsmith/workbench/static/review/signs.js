// Each tone has a sign, so that colour is never the only signal.

import { h } from "../dom.js";

const SIGNS = { red: "!", amber: "?", blue: "§", grey: "–", plain: "✓" };

// Kinds that share a tone, as a task's own labels do, are told apart by name.
export function signOf(note, kinds) {
  return isSignShared(note.tone, kinds) ? note.kind : SIGNS[note.tone];
}

export function sign(tone, kinds) {
  return h(`span.sign.${tone}`, { "aria-hidden": "true" }, isSignShared(tone, kinds) ? "•" : SIGNS[tone]);
}

function isSignShared(tone, kinds) {
  return kinds.filter((kind) => kind.tone === tone).length > 1;
}

export const isFlag = (note) => note.tone === "red" || note.tone === "amber";
export const textOf = (note) => note.pieces.map(([text]) => text).join("");
