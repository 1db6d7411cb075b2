// The points to negotiate. Each proposed wording is accepted, edited or left out.

import { counted, field, fill, h } from "../dom.js";
import { action, whileBusy } from "../feedback.js";
import { ask, inOrder } from "../server.js";
import { linkTo, redlined } from "./quoting.js";

const MOST_PRESSING = 10;

export function points(view, path) {
  const tally = h("p.muted", { role: "status" });
  const preview = h("a.button.primary", { href: `#/documents/${view.id}/redline` });
  const isSame = (first, second) => first.rule === second.rule && first.sentence === second.sentence;

  function count(asks) {
    const decided = asks.filter(({ decision }) => decision.state !== "open").length;
    const sent = asks.filter((each) => each.is_sent).length;
    tally.textContent = view.side && asks.length ? `${decided} of ${asks.length} decided` : "";
    Object.assign(preview, { hidden: !sent, textContent: `Preview ${counted(sent, "request")}` });
  }

  function item(point, index) {
    const element = h("li.card.point");
    const send = (changes) =>
      inOrder(async () => {
        const { rule, sentence, decision } = point;
        try {
          const asks = await ask("PUT", `${path}/decision`, {
            side: view.side,
            rule,
            sentence,
            ...decision,
            ...changes,
          });
          point = asks.find((each) => isSame(each, point));
          count(asks);
        } catch (error) {
          // What was typed stays, and can be saved over the other tab's decision once this has been said.
          if (error.status === 409)
            point = (await ask("GET", `${path}/deal`)).asks.find((each) => isSame(each, point)) ?? point;
          throw error;
        }
        show().querySelector("button")?.focus({ preventScroll: true });
      });
    const button = (description, label, changes) => action(description, label, () => send(changes));

    function draw(...content) {
      const { kind, tone, title, problem, cited, decision } = point;
      element.dataset.state = decision.state;
      return fill(
        element,
        h(
          "div.inline",
          h("h3", `${index + 1}. ${title || kind}`),
          title && h(`span.tag.${tone}`, kind),
          cited && linkTo(view, cited.sentence, cited.place || "Show in the text"),
        ),
        decision.state !== "left_out" && h("p", problem),
        content,
      );
    }

    function show() {
      const { state } = point.decision;
      const isChanged = point.wording !== point.old;
      const editing = h("button", { onclick: edit }, isChanged ? "Edit" : "Write wording");
      const undoing = button("button", "Undo", { state: "open" });
      const buttons = {
        open: [
          (isChanged || point.comment) &&
            button("button.primary", isChanged ? "Accept wording" : "Ask this", {
              state: "accepted",
              wording: point.wording,
              comment: point.comment,
            }),
          editing,
          button("button", "Leave out", { state: "left_out" }),
          point.is_sent && h("small", "Your question is sent unless you leave it out."),
        ],
        accepted: [
          undoing,
          editing,
          h("b.plain.decided", `✓ ${point.wording === point.proposed ? "Accepted" : "Accepted as edited"}`),
        ],
        left_out: [undoing, h("span.muted", "Left out")],
      };
      return draw(
        state !== "left_out" && [
          point.pieces.length > 0 &&
            h("blockquote", point.lead_in && h("span.muted", `${point.lead_in} `), redlined(point.pieces)),
          point.comment && h("p.comment", h("b", view.side ? "Comment to them: " : "Ask: "), point.comment),
        ],
        view.side && h("div.inline", buttons[state]),
      );
    }

    function edit() {
      const wording = h("textarea.wording", { maxlength: 50_000 }, point.wording);
      const comment = h("textarea", { maxlength: 4000, rows: 2 }, point.comment);
      const submit = h("button.primary", { type: "submit" }, "Save and accept");
      const onsubmit = (event) => {
        event.preventDefault();
        whileBusy(submit, () => send({ state: "accepted", wording: wording.value, comment: comment.value }));
      };
      const restore = () => ([wording.value, comment.value] = [point.proposed, point.proposed_comment]);
      const cancel = () => show().querySelector("button").focus();
      draw(
        h(
          "form.stack",
          { onsubmit },
          point.old
            ? field(
                "The sentence as it should read",
                wording,
                "Only the words that differ are marked. Empty it to delete the sentence.",
              )
            : field("The clause to add", wording),
          field("Comment to them", comment),
          h(
            "div.inline",
            submit,
            h("button", { onclick: cancel }, "Cancel"),
            h("button.quiet", { onclick: restore }, "Restore the proposal"),
          ),
        ),
      );
      wording.focus();
    }
    return show();
  }

  count(view.asks);
  const items = view.asks.map(item);
  const further = items.slice(MOST_PRESSING);
  return h(
    "section.points.stack",
    { "aria-label": "Points to negotiate" },
    h("header.inline", h("h2", "Points to negotiate"), tally, preview),
    items.length
      ? h("ol.stack", items.slice(0, MOST_PRESSING))
      : h(
          "p.card",
          view.doubt
            ? "No points were found, but that is no all-clear."
            : "No points were found. To raise one, flag its sentence in the text.",
        ),
    further.length > 0 && [h("h2", "Further points"), h("ol.stack", further)],
    view.flags > 0 &&
      h(
        "p",
        h("a", { href: `#/documents/${view.id}/text` }, `See the ${counted(view.flags, "flag")} in the text`),
      ),
  );
}
