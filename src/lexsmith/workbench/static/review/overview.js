// A contract's first screen: the deal at a glance, the points to negotiate, and the playbook's checks.

import { counted, h } from "../dom.js";
import { action } from "../feedback.js";
import { reviewOnServer } from "../screens/language-model.js";
import { ask, get } from "../server.js";
import { deadline } from "./table.js";
import { points } from "./points.js";
import { linkTo } from "./quoting.js";
import { askForSide, correctParties, described, reviewAgain, serverModelOf } from "./reading.js";
import { downloads, top } from "./toolbar.js";

const SLIPS_SHOWN = 4;
const STATUSES = { broken: "red", missing: "amber", unclear: "grey", met: "plain" };

export async function overview({ path, redraw }) {
  const [view, { server }] = await Promise.all([`${path}/deal`, "/app/settings"].map(get));
  const sending =
    server && action("button", `Review with ${server.model}…`, () => reviewOnServer(server, [view]));
  return h(
    "div.review.flowing",
    top(view, "overview", redraw, sending),
    view.unanswered.map((failure) => h("p.warning", failure)),
    nextStep(view, path, redraw),
    h(
      "div.deal",
      summary(view, redraw),
      points(view, path),
      h("div.stack.checks", playbook(view, redraw), proofreading(view)),
    ),
    h(
      "footer",
      h(
        "div.inline",
        !server && h("a", { href: "#/server" }, "Use a language model"),
        h("small", serverModelOf(view) && `Read by ${serverModelOf(view)}. `, view.caveat),
      ),
      downloads(view, { withQuestions: false }),
    ),
  );
}

// Neither the side nor the role can be told from a contract that uses only names.
function nextStep(view, path, redraw) {
  const banner = (text, ...buttons) => h("div.warning.inline.spread", h("p", text), h("div.inline", buttons));
  const choose = () => (view.sides.length ? askForSide : correctParties)(view, redraw);
  const using = (playbook, label) =>
    action("button", label, () =>
      ask("PUT", `${path}/model`, { model: null, party: view.side, playbook }).then(redraw),
    );
  if (!view.side)
    return banner(
      "Say which side you are on, to get proposed wording and a redline.",
      action("button.primary", "Choose your side…", choose),
    );
  if (view.playbook || view.checked_with) return null;
  return banner(
    "To check the contract against a playbook, say what you do in this deal.",
    using("customer", "We buy"),
    using("supplier", "We sell"),
    using("none", "Neither"),
  );
}

const card = (title, button, ...content) =>
  h("section.card.stack", { "aria-label": title }, h("div.inline.spread", h("h2", title), button), content);

function summary(view, redraw) {
  const parties = view.sides.map((side) =>
    h("div", described(side), side.name === view.side && [" ", h("span.tag.blue", "You")]),
  );
  // How a value was worked out follows it in brackets.
  const cited = (text, title, sentence) => {
    const [, value, note] = text.match(/^(.*?)(?: \((.*)\))?$/s);
    return [Object.assign(linkTo(view, sentence, value), { title }), note && h("small.below", note)];
  };
  const entry = ({ cells: [name, value, where], sentence }, index, rows) => [
    name !== rows[index - 1]?.cells[0] && h("dt", name),
    sentence === null ? h("dd.muted", value) : h("dd", cited(value, where, sentence)),
  ];
  const element = card(
    "The deal at a glance",
    action("button.quiet", "Correct the parties…", () => correctParties(view, redraw)),
    view.deadline && h("p.next", deadline(view)),
    h(
      "dl",
      h("dt", "Parties"),
      h("dd", parties.length ? parties : "None found"),
      view.summary.rows.map(entry),
    ),
  );
  element.classList.add("glance");
  return element;
}

function playbook(view, redraw) {
  const having = (status) => view.checks.filter((check) => check.status === status);
  const row = ({ status, title, detail, why, evidence }) =>
    h(
      "details.rule",
      h("summary", h(`span.tag.${STATUSES[status]}`, status), h("span", title)),
      h("p", detail, " ", h("span.muted", why)),
      evidence.map((each) =>
        h("blockquote", each.text, " ", linkTo(view, each.sentence, each.place || "Show")),
      ),
    );
  const met = having("met");
  return card(
    view.checked_with ? `Playbook: ${view.checked_with}` : "Playbook",
    action("button.quiet", view.checked_with ? "Change…" : "Choose…", () => reviewAgain(view, redraw)),
    !view.checks.length && h("p.muted", "No rules were checked."),
    h(
      "div",
      ["broken", "missing", "unclear"].flatMap(having).map(row),
      met.length > 0 &&
        h(
          "details.rules-met",
          h("summary", `${counted(met.length, "rule")} of ${view.checks.length} met`),
          met.map(row),
        ),
    ),
  );
}

function proofreading(view) {
  const slip = (each) => h("li", each.message, " ", linkTo(view, each.sentence, each.place || "Show"));
  const list = (slips) => h("ul.slips", slips.map(slip));
  const rest = view.slips.slice(SLIPS_SHOWN);
  const more = rest.length > 0 && h("details", h("summary", `${rest.length} more`), list(rest));
  return view.slips.length > 0 && card("Proofreading", null, list(view.slips.slice(0, SLIPS_SHOWN)), more);
}
