// A contract's words with their changes marked, and links into its text.

import { h } from "../dom.js";

const WORDS_AROUND = 24;
const TAGS = { old: "del", new: "ins" };

export const linkTo = (view, sentence, ...content) =>
  h("a", { href: `#/documents/${view.id}/text?sentence=${sentence}` }, content);

// A piece is a text, and whether it is the same, old or new. Long stretches without a change are left out.
export function redlined(pieces) {
  return pieces.map(([text, kind], index) => {
    if (kind !== "same") return h(TAGS[kind], text);
    const words = text.split(" ");
    if (words.length < 3 * WORDS_AROUND) return text;
    const isOnly = pieces.length === 1;
    const start = index > 0 || isOnly ? words.slice(0, (isOnly ? 3 : 1) * WORDS_AROUND) : [];
    const end = index < pieces.length - 1 ? words.slice(-WORDS_AROUND) : [];
    return [...start, "…", ...end].join(" ");
  });
}
