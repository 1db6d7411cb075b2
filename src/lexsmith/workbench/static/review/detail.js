// The chosen sentence: why it is flagged, the question, and the verdict buttons.

import { field, fill, h } from "../dom.js";
import { LABEL_KEYS, keyCap } from "../keys.js";
import { sign } from "./signs.js";

// `change(sentence, fields)` saves. `accept` and `reset` act on the chosen sentence.
export function detail({ verdicts, kinds }, { change, accept, reset, leaveField }) {
  let note = null;
  const stored = { question: () => note.remarks.Question ?? "", topic: () => note.tags.Topic ?? "" };
  const editor = (tag, name, attributes) => {
    const onblur = () =>
      control.value.trim() !== stored[name]() && change(note.sentence, { [name]: control.value.trim() });
    const onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") control.value = stored[name]();
      leaveField();
    };
    const control = h(tag, { onblur, onkeydown, ...attributes });
    return control;
  };
  const editors = {
    question: editor("textarea", "question", {
      rows: 2,
      maxlength: 4000,
      placeholder: "What would you ask about this sentence?",
    }),
    topic: editor("input", "topic", { maxlength: 100, list: "topics", placeholder: "None" }),
  };
  const [about, topics] = [h("div.about", { "aria-live": "polite" }), h("datalist", { id: "topics" })];
  const choices = verdicts.map(({ value, label, tone }, index) =>
    h(
      `button.choice.${tone}`,
      { onclick: () => change(note.sentence, { verdict: value }), "aria-keyshortcuts": LABEL_KEYS[index] },
      keyCap(LABEL_KEYS[index]),
      label,
    ),
  );
  const accepting = h("button.primary", { onclick: accept, "aria-keyshortcuts": "a" }, keyCap("a"), "Accept");
  const resetting = h("button", { onclick: reset, "aria-keyshortcuts": "u" }, keyCap("u"), "Reset");
  const form = h(
    "div.stack",
    { hidden: true },
    field("Question", editors.question),
    h("div.choices", { role: "group", "aria-label": "Verdict" }, choices),
    h("div.inline.spread", field("Topic", editors.topic), h("div.actions", resetting, accepting)),
    topics,
  );

  return {
    element: h("section.detail", { "aria-label": "The chosen sentence" }, about, form),
    editQuestion: () => editors.question.focus(),
    invite: (message) => fill(about, h("p.muted", message)),
    offerTopics: (names) =>
      fill(
        topics,
        names.map((value) => h("option", { value })),
      ),
    // `drafts` are words that were typed but could not be saved.
    show(shown, drafts = {}) {
      const isSame = note?.sentence === shown.sentence;
      note = shown;
      form.hidden = false;
      fill(about, description(note, kinds));
      for (const [name, control] of Object.entries(editors)) {
        if (typeof drafts[name] === "string") Object.assign(control, { value: drafts[name] }).focus();
        else if (!isSame || document.activeElement !== control) control.value = stored[name]();
      }
      choices.forEach(
        (button, index) => (button.ariaPressed = String(verdicts[index].value === note.verdict)),
      );
      accepting.disabled = !note.verdict;
      resetting.disabled = !isCorrected(note);
    },
  };
}

export function isCorrected({ correction }) {
  return [correction.verdict, correction.topic, correction.question].some((value) => value !== null);
}

function description(note, kinds) {
  const facts = [
    note.place,
    note.tags.Effect,
    note.confidence !== null && `confidence ${Math.round(100 * note.confidence)}%`,
  ];
  const remarks = Object.entries(note.remarks).filter(([name]) => name !== "Question" && name !== "Words");
  return [
    h(
      "div.inline.spread",
      h(`h2.verdict.${note.tone}`, sign(note.tone, kinds), note.kind),
      note.tags.Checked && h("span.tag", `✓ ${note.tags.Checked}`),
    ),
    h("p.muted", facts.filter(Boolean).join(" · ")),
    h(
      `blockquote.${note.tone}`,
      note.lead_in && h("span.muted", `${note.lead_in} `),
      note.pieces.map(([text, isStressed]) => (isStressed ? h("b", text) : text)),
    ),
    remarks.map(([name, text]) => h("p", h("b", `${name}. `), text)),
  ];
}
