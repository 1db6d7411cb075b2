// An opinion's first screen: the cases that it overrules. Each can be removed or corrected, and others added.

import { counted, field, fill, h, select } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { ask, get, inOrder } from "../server.js";
import { linkTo } from "./quoting.js";
import { downloads, top } from "./toolbar.js";

const BLANK = {
  name: "",
  citation: "",
  in_part: false,
  reported: false,
  by: "",
  sentence: null,
  removed: false,
};

export const titleOf = ({ name, citation }) => [name, citation?.split("; ")[0]].filter(Boolean).join(", ");

export async function cases({ path, redraw }) {
  let [view, cited] = [await get(`${path}/cases`), null];
  // Each entry is a case's key, and the case before a change.
  const undoable = [];
  const caseOf = (key) => view.cases.find((each) => each.key === key)?.case ?? null;
  const [list, tally] = [h("div.stack"), h("h2", { "aria-live": "polite" })];
  const undoing = action("button", "Undo", () => change(...undoable.at(-1), { isUndo: true }));

  function change(key, after, { isUndo = false } = {}) {
    return inOrder(async () => {
      const before = caseOf(key);
      try {
        view = await ask("PUT", `${path}/cases`, { key, before, after });
        if (isUndo) undoable.pop();
        else undoable.push([key, before]);
      } catch (error) {
        // Undoing would now overwrite the other tab's work.
        if (error.status === 409) [view, undoable.length] = [await get(`${path}/cases`), 0];
        throw error;
      } finally {
        draw(key);
      }
    });
  }

  async function edit(key, initial, text) {
    cited ??= await get(`${path}/cited`);
    const form = caseForm(initial, text, cited);
    const save = () => change(key, form.value());
    const dialog = askFirst(caseOf(key) ? "Correct this case" : "Add a case", form.content, "Save", save);
    dialog.addEventListener("close", () => draw(key));
  }
  const add = (sentence = null, text) => edit(`added ${Date.now()}`, { ...BLANK, sentence }, text);

  function item({ key, case: own, found, is_dismissed: isDismissed, details }) {
    const button = (label, work) =>
      action("button", label, work, { "aria-label": `${label} ${titleOf(own)}` });
    const isOut = own.removed || isDismissed;
    const isCorrected =
      found && Object.keys(BLANK).some((name) => name !== "removed" && own[name] !== found[name]);
    const facts = [
      own.by && `Overruled by ${own.by}`,
      details["Parallel citations"] && `Also ${details["Parallel citations"]}`,
      details.Voice && `Voice: ${details.Voice}`,
      details.Confidence && `Confidence ${Math.round(100 * details.Confidence)}%`,
    ];
    return h(
      "li.card.point",
      { "data-state": isOut && "left_out", "data-key": key },
      h(
        "div.inline",
        h("h3", titleOf(own)),
        !isOut && own.in_part && h("span.tag.amber", "In part"),
        !isOut && (!found || isCorrected) && h("span.tag", found ? "✓ Corrected" : "✓ Added"),
        own.sentence !== null && linkTo(view, own.sentence, details.Place || "Show in the text"),
      ),
      !isOut && details.Sentence && h("blockquote", details.Sentence),
      h(
        "div.inline",
        own.removed
          ? [button("Restore", () => change(key, { ...own, removed: false })), h("span.muted", "Removed")]
          : [
              button("Correct", () => edit(key, own, details.Sentence)),
              !isDismissed && button("Remove", () => change(key, { ...own, removed: true })),
              isCorrected && button("Reset", () => change(key, found)),
              h(
                "small",
                isDismissed ? "Left out, as you rejected its sentence." : facts.filter(Boolean).join(" · "),
              ),
            ],
      ),
    );
  }

  const unnamed = ([sentence, text]) =>
    h(
      "li.card.point",
      h("blockquote", text),
      h(
        "div.inline",
        action("button", "Name its case…", () => add(sentence, text)),
        linkTo(view, sentence, "Show in the text"),
      ),
    );

  function draw(focused) {
    const { false: own = [], true: reported = [] } = Object.groupBy(view.cases, (each) => each.case.reported);
    const count = own.filter((each) => !each.case.removed && !each.is_dismissed).length;
    const part = (title, items) => items.length > 0 && [title && h("h2", title), h("ol.stack", items)];
    tally.textContent = count ? `It overrules ${counted(count, "case")}` : "No overruled case is listed";
    undoing.disabled = !undoable.length;
    fill(
      list,
      !own.length && h("p.card", "None was found. If you know of one, add it."),
      part(null, own.map(item)),
      part("Sentences that overrule, but have no case on the list", view.unnamed.map(unnamed)),
      part("Cases that it reports as overruled before", reported.map(item)),
    );
    [...list.querySelectorAll("[data-key]")]
      .find((each) => each.dataset.key === focused)
      ?.querySelector("button")
      .focus();
  }

  draw();
  const buttons = h(
    "div.inline",
    undoing,
    h("a.button", { href: "#/brief" }, "Check a brief"),
    action("button.primary", "Add a case…", () => add()),
  );
  return h(
    "div.review.flowing",
    top(view, "cases", redraw),
    h("div.readable.stack.cases", h("div.inline.spread", tally, buttons), list),
    h("footer", h("small", view.caveat), downloads(view)),
  );
}

// `text` is that of the case's present sentence, and `cited` has every case that the opinion mentions.
function caseForm(initial, text, cited) {
  const input = (name) => h("input", { value: initial[name], maxlength: 300 });
  const [name, citation, by] = ["name", "citation", "by"].map(input);
  const inPart = h("input", { type: "checkbox", checked: initial.in_part });
  const [byField, quote] = [field("Overruled by", by), h("blockquote", { tabindex: 0 })];
  const fit = () => {
    byField.hidden = !kind.value;
    quote.textContent = sentence.selectedOptions[0].title;
    quote.hidden = !sentence.value;
  };
  const kinds = [
    ["", "Overrules it"],
    ["reported", "Reports that it was overruled before"],
  ];
  const kind = select(kinds, initial.reported ? "reported" : "", { onchange: fit });
  const sentence = h("select", { onchange: fit });

  function offer(mentions = []) {
    const all = new Map([...(initial.sentence === null ? [] : [[initial.sentence, text]]), ...mentions]);
    const option = ([value, title]) => h("option", { value, title }, title.slice(0, 90));
    fill(sentence, h("option", { value: "" }, "None"), [...all].map(option));
    sentence.value = initial.sentence ?? mentions.find(([, words]) => /overrul/i.test(words))?.[0] ?? "";
    fit();
  }
  const sorted = cited.toSorted((first, second) => titleOf(first).localeCompare(titleOf(second)));
  const onchange = () => {
    const chosen = sorted[known.value];
    if (chosen) [name.value, citation.value] = [chosen.name, chosen.citation];
    offer(chosen?.sentences);
  };
  const known = select([["", "Choose one, or type it below"], ...sorted.map(titleOf).entries()], "", {
    onchange,
  });
  offer(cited.find((each) => titleOf(each) === titleOf(initial))?.sentences);
  return {
    content: h(
      "div.stack.cases",
      cited.length > 0 && field("Cases that the opinion cites", known),
      field("Name", name),
      field("Citation", citation, "Such as 316 U.S. 455. Put a semicolon before a parallel citation."),
      h("div.columns", field("The opinion", kind), byField),
      h("label.check", inPart, "Only in part"),
      field("The sentence that says so", sentence),
      quote,
    ),
    value: () => ({
      name: name.value,
      citation: citation.value,
      in_part: inPart.checked,
      reported: Boolean(kind.value),
      by: by.value,
      sentence: sentence.value ? Number(sentence.value) : null,
    }),
  };
}
