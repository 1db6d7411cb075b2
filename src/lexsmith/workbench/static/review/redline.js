// What the other side will see, before it is downloaded.

import { counted, h } from "../dom.js";
import { action, notify } from "../feedback.js";
import { download, get } from "../server.js";
import { redlined } from "./quoting.js";
import { top } from "./toolbar.js";

export async function redline({ path, redraw }) {
  const view = await get(`${path}/redline`);
  const toPoints = (text) => h("a", { href: `#/documents/${view.id}` }, text);
  const others = (view.paragraphs ?? []).flatMap(({ comments }) => comments).filter((each) => !each.is_ours);
  const copy = () => navigator.clipboard.writeText(view.letter).then(() => notify("Copied."));
  const about = view.is_docx
    ? `Your Word file, with ${counted(view.sent, "request")} as tracked changes and comments.`
    : `A redline needs a Word file, so this lists your ${counted(view.sent, "request")} for an email.`;
  const filled = [
    h(
      "div.inline.spread",
      h(
        "div",
        h("h2", "What the other side will see"),
        h("p.muted", about, " Your reasons, verdicts and rules are not in it."),
      ),
      h(
        "div.actions",
        view.letter && navigator.clipboard && action("button", "Copy", copy),
        action("button.primary", view.is_docx ? "Download the redline" : "Download as text", () =>
          download(`${path}/redline/file`),
        ),
      ),
    ),
    view.undecided > 0 &&
      h(
        "p.muted",
        "Not in it: ",
        toPoints(`${counted(view.undecided, "point")} that you have not decided`),
        ".",
      ),
    others.length > 0 &&
      h(
        "p.warning",
        `The file came with ${counted(others.length, "comment")}, shown below. If any is your own side’s, remove it in Word before you send this.`,
      ),
    view.is_docx ? h("div.card.flush", view.paragraphs.map(paragraph)) : h("pre.card.letter", view.letter),
  ];
  const empty = h(
    "div.card.stack",
    h("h2", "Nothing to send yet"),
    h(
      "p",
      "Accept some of the ",
      toPoints("points to negotiate"),
      ", or type a question on a sentence of the text.",
    ),
  );
  return h(
    "div.review.flowing",
    top(view, "redline", redraw),
    h("div.stack.readable", view.sent ? filled : empty),
  );
}

function paragraph({ place, pieces, comments }) {
  return h(
    "div.marked-up",
    h("div", h("small", place), h("p.contract-text", redlined(pieces))),
    h(
      "div.stack",
      comments.map(({ author, text }) => h("p.comment", h("small.below", author), text)),
    ),
  );
}
