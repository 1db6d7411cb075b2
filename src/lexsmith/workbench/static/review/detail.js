// The chosen sentence: why it is flagged, the question, and the verdict buttons.

import { field, fill, h, select } from "../dom.js";
import { action } from "../feedback.js";
import { LABEL_KEYS, keyCap } from "../keys.js";
import { isFlag, sign } from "./signs.js";

// `change(sentence, fields)` saves. The other actions work on the chosen sentence.
export function detail(
  { verdicts, kinds, sides, scheme, is_docx: isDocx, left_out: leftOut },
  { change, judge, accept, reset, undo, makeRule, leaveField },
) {
  let note = null;
  const stored = { question: () => note.remarks.Question ?? "", topic: () => note.tags.Topic ?? "" };
  const editor = (tag, name, attributes) => {
    const onblur = () =>
      control.value.trim() !== stored[name]() && change(note.sentence, { [name]: control.value.trim() });
    const onkeydown = (event) => {
      const isNewLine = event.key === "Enter" && (event.shiftKey || event.altKey);
      if (event.isComposing || isNewLine || !["Enter", "Escape"].includes(event.key)) return;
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
  const burdens = select([["", "Unclear"], ...sides.map(({ name }) => [name, name])], "", {
    onchange: () => (change(note.sentence, { burdens: burdens.value }), leaveField()),
  });
  burdens.options[0].disabled = true;
  const [about, topics, sending] = [
    h("div.about", { "aria-live": "polite" }),
    h("datalist", { id: "topics" }),
    h("small"),
  ];
  const button = (description, key, label, onclick) =>
    h(description, { onclick, "aria-keyshortcuts": key }, keyCap(key), label);
  const choices = verdicts.map(({ value, label, tone }, index) =>
    button(`button.choice.${tone}`, LABEL_KEYS[index], label, () => judge(value)),
  );
  const [accepting, resetting, undoing] = [
    button("button.primary", "a", "Accept", accept),
    button("button", "u", "Reset", reset),
    button("button", "z", "Undo", undo),
  ];
  const ruling = action("button.quiet", "Make a rule…", makeRule, { hidden: scheme !== "contracts" });
  const dismissing = h("button", { onclick: () => change(note.sentence, { dismissed: true }) });
  const [topicField, sideField] = [field("Topic", editors.topic), field("Burdens", burdens)];
  const form = h(
    "div.stack",
    { hidden: true },
    field("Question", editors.question),
    sending,
    h("div.columns.tight", topicField, sideField),
    dismissing,
    h("div.choices", { role: "group", "aria-label": "Verdict" }, choices),
    topics,
  );
  undoing.disabled = true;

  return {
    element: h(
      "section.detail.card",
      { "aria-label": "The chosen sentence" },
      about,
      form,
      h("div.actions", ruling, undoing, resetting, accepting),
    ),
    editQuestion: () => editors.question.focus(),
    allowUndo: (isPossible) => (undoing.disabled = !isPossible),
    invite(message) {
      fill(about, h("p.muted", message));
      form.hidden = ruling.disabled = accepting.disabled = resetting.disabled = true;
    },
    offerTopics: (names) =>
      fill(
        topics,
        names.map((value) => h("option", { value })),
      ),
    // `drafts` are words that were typed but could not be saved.
    show(shown, drafts = {}) {
      const isSame = note?.sentence === shown.sentence;
      note = shown;
      form.hidden = ruling.disabled = false;
      fill(about, description(note, kinds));
      for (const [name, control] of Object.entries(editors)) {
        if (typeof drafts[name] === "string") Object.assign(control, { value: drafts[name] }).focus();
        else if (!isSame || document.activeElement !== control) control.value = stored[name]();
      }
      Object.assign(sending, {
        textContent: leftOut.includes(note.sentence)
          ? "Not sent: you left this point out."
          : whatIsSent(note),
        hidden: !isDocx || scheme !== "contracts" || !stored.question(),
      });
      const matching = sides.filter(({ effect }) => effect === note.tags.Effect);
      burdens.value = note.correction.burdens ?? (matching.length === 1 ? matching[0].name : "");
      topicField.hidden = note.tone === "plain" && !note.correction.question;
      sideField.hidden = !(isFlag(note) && sides.length);
      Object.assign(dismissing, {
        hidden: note.tone !== "blue",
        textContent: `This is no ${note.kind.toLowerCase()}`,
      });
      choices.forEach(
        (choice, index) => (choice.ariaPressed = String(verdicts[index].value === note.verdict)),
      );
      accepting.disabled = !note.verdict;
      resetting.disabled = !isCorrected(note);
    },
  };
}

export function isCorrected({ correction: { verdict, topic, question, burdens, dismissed } }) {
  return Boolean(dismissed) || [verdict, topic, question, burdens].some((value) => value !== null);
}

function whatIsSent({ to_send: sent, remarks }) {
  if (!sent) return "Not in the DOCX to send. A question that you write or edit is.";
  return sent === remarks.Question
    ? "It goes into the DOCX to send."
    : `The DOCX to send asks instead: ${sent}`;
}

function description(note, kinds) {
  const facts = [
    note.place,
    note.tags.Effect,
    note.tags.Voice,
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
      { tabindex: 0 },
      note.lead_in && h("span.muted", `${note.lead_in} `),
      note.pieces.map(([text, isStressed]) => (isStressed ? h("b", text) : text)),
    ),
    remarks.map(([name, text]) => h("p", h("b", `${name}. `), text)),
  ];
}
