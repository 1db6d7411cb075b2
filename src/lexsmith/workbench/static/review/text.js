// Reading one document, and correcting its flags.

import { arrange, counted, fill, h, number } from "../dom.js";
import { complain, notify } from "../feedback.js";
import { LABEL_KEYS, legend, onKeys } from "../keys.js";
import { addRuleFrom } from "../playbooks/list.js";
import { ask, get, inOrder } from "../server.js";
import { detail, isCorrected } from "./detail.js";
import { filters } from "./filters.js";
import { paper } from "./paper.js";
import { isFlag, sign, signOf, textOf } from "./signs.js";
import { downloads, top } from "./toolbar.js";

const UNCORRECTED = { verdict: null, topic: null, question: null, burdens: null, dismissed: false };

export async function textAndFlags({ id, path, query, signal, redraw }) {
  let view = await get(path);
  const kinds = [...new Map([...view.kinds, ...view.verdicts].map((kind) => [kind.label, kind])).values()];
  const notes = new Map(view.notes.map((note) => [note.sentence, note]));
  const rows = new WeakMap();
  // Each entry is a sentence, and its correction before a change.
  const undoable = [];
  let [chosen, shown] = [null, []];

  const text = paper(view.paragraphs, (sentence) => choose(sentence, { scroll: false }));
  const filtering = filters(view, kinds, refilter);
  const panel = detail(
    { ...view, kinds },
    {
      change,
      judge,
      accept,
      reset,
      undo,
      makeRule,
      leaveField: () => text.element.focus({ preventScroll: true }),
    },
  );
  const [list, tally, status] = [
    h("ol.flags", { "aria-label": "Flags", tabindex: 0 }),
    h("p.tally"),
    h("span.saving", { role: "status" }),
  ];

  function noteOn(sentence) {
    const background = view.verdicts.find(({ tone }) => tone === "plain");
    const blank = {
      sentence,
      verdict: background?.value,
      kind: background?.label ?? "Not marked",
      tone: "plain",
      tags: {},
      remarks: {},
      confidence: null,
    };
    return (
      notes.get(sentence) ?? {
        ...blank,
        pieces: [[text.spans[sentence].textContent, false]],
        correction: { ...UNCORRECTED, revision: 0 },
      }
    );
  }

  function rowOf(note) {
    if (!rows.has(note)) {
      const title = [note.tags.Topic ?? note.kind, note.place].filter(Boolean).join(" · ");
      const content = [
        sign(note.tone, kinds),
        h("b", note.tags.Topic && h("span.unseen", `${note.kind}: `), title),
        h("small", note.tags.Checked && ["✓", h("span.unseen", note.tags.Checked)]),
        h("span.excerpt", textOf(note).slice(0, 160)),
      ];
      rows.set(note, h("li", h("button", { onclick: () => choose(note.sentence), tabindex: -1 }, content)));
    }
    return rows.get(note);
  }

  function refresh() {
    const marked = [...notes.values()].filter((note) => note.tone !== "plain" || isCorrected(note));
    shown = marked.filter(filtering.admits).sort((first, second) => first.sentence - second.sentence);
    const isShown = new Set(shown);
    for (const note of notes.values()) {
      const span = text.spans[note.sentence];
      const [className, mark] = [isShown.has(note) ? `marked ${note.tone}` : "", signOf(note, kinds)];
      if (span.className !== className) span.className = className;
      if (span.dataset.sign !== mark) span.dataset.sign = mark;
    }
    arrange(list, shown.map(rowOf));
    filtering.offer(marked);
    panel.offerTopics([...new Set(marked.map((note) => note.tags.Topic))].filter(Boolean).sort());
    const flags = marked.filter(isFlag).filter(filtering.counts);
    const none = marked.some(isFlag)
      ? "No flag fits the filters."
      : view.doubt
        ? "No flags, but no all-clear."
        : view.nothing_found;
    const progress = `${number(flags.filter((note) => note.correction.verdict).length)} of ${counted(flags.length, "flag")} checked`;
    fill(tally, h("b", flags.length ? progress : none), h("span", `${number(shown.length)} shown`));
    markChosen("true");
  }

  // The keys and buttons must never act on a sentence that the filters hide.
  function refilter() {
    refresh();
    if (chosen !== null && shown.includes(notes.get(chosen))) return;
    const next = shown.find((note) => note.sentence > chosen) ?? shown[0];
    if (next) choose(next.sentence);
    else chooseNothing();
  }

  function chooseNothing() {
    markChosen(null);
    chosen = null;
    panel.invite("Choose any sentence to give it a verdict.");
  }

  function markChosen(value) {
    if (chosen === null) return;
    text.spans[chosen].ariaCurrent = value;
    if (rows.has(notes.get(chosen))) rows.get(notes.get(chosen)).ariaCurrent = value;
  }

  function choose(sentence, { scroll = true, drafts } = {}) {
    if (!text.spans[sentence]) return;
    // Leaving a field saves it, for the sentence that it belongs to.
    if (document.activeElement.matches(".detail input, .detail textarea"))
      text.element.focus({ preventScroll: true });
    markChosen(null);
    chosen = sentence;
    markChosen("true");
    panel.show(noteOn(sentence), drafts);
    rows.get(notes.get(sentence))?.scrollIntoView({ block: "nearest" });
    if (!scroll) return;
    // The sheets around it get their true height only once they are near the screen.
    const reveal = () => text.spans[chosen].scrollIntoView({ block: "center" });
    reveal();
    requestAnimationFrame(() => requestAnimationFrame(reveal));
  }

  function step(direction) {
    const next =
      direction > 0
        ? shown.find((note) => chosen === null || note.sentence > chosen)
        : shown.findLast((note) => chosen === null || note.sentence < chosen);
    if (next) choose(next.sentence);
  }

  function take(note) {
    notes.set(note.sentence, note);
    refresh();
    if (note.sentence === chosen) panel.show(note);
  }

  // `fields` may be a function, to read the note as earlier changes leave it.
  function change(sentence, fields, { isUndo = false } = {}) {
    status.textContent = "Saving…";
    const address = `${path}/sentences/${sentence}`;
    return inOrder(async () => {
      const note = noteOn(sentence);
      const wanted = typeof fields === "function" ? fields(note) : fields;
      try {
        take(await ask("PUT", address, { ...note.correction, ...wanted }));
        view.revision += 1;
        if (!isUndo) undoable.push([sentence, note.correction]);
        panel.allowUndo(undoable.length > 0);
        status.textContent = "✓ Saved";
      } catch (error) {
        status.textContent = "Not saved";
        complain(error);
        if (error.status === 409) take(await get(address));
        choose(sentence, { drafts: wanted });
      }
    });
  }

  function accept() {
    if (chosen === null || !noteOn(chosen).verdict) return;
    change(chosen, ({ verdict }) => ({ verdict }));
    step(1);
  }

  function judge(verdict) {
    if (chosen === null) return;
    // A flag that is added under a side's filter is on that side, and so stays in view.
    const side = view.sides.find(({ effect }) => filtering.admitsEffect(effect));
    change(chosen, (note) => ({ verdict, ...(side && !isFlag(note) && { burdens: side.name }) }));
  }

  function reset() {
    if (chosen === null) return;
    if (noteOn(chosen).correction.question) notify("Your question was removed too. Undo (Z) brings it back.");
    change(chosen, UNCORRECTED);
  }

  // It waits for the changes that are on their way, as the last of them is the one to undo.
  function undo() {
    inOrder(() => {
      if (!undoable.length) return;
      const [sentence, before] = undoable.pop();
      change(sentence, ({ correction }) => ({ ...before, revision: correction.revision }), { isUndo: true });
      choose(sentence);
    });
  }

  function makeRule() {
    const here = `#/documents/${id}/text?sentence=${chosen}`;
    return inOrder(() => addRuleFrom(view, chosen, () => (history.replaceState(null, "", here), redraw())));
  }

  async function catchUpWithOtherTabs() {
    const header = await get(`${path}/header`);
    if (header.revision === view.revision) return;
    const fresh = await get(path);
    if (fresh.model !== view.model || fresh.party !== view.party) return redraw();
    view = fresh;
    // Undoing would now overwrite the other tab's work.
    undoable.length = 0;
    panel.allowUndo(false);
    notes.clear();
    for (const span of text.spans) span.className = "";
    for (const note of view.notes) notes.set(note.sentence, note);
    refresh();
    if (chosen !== null) panel.show(noteOn(chosen));
  }

  const verdictKeys = view.verdicts.map(({ value }, index) => [LABEL_KEYS[index], () => judge(value)]);
  const moves = {
    j: () => step(1),
    k: () => step(-1),
    ArrowRight: () => choose((chosen ?? -1) + 1),
    ArrowLeft: () => choose((chosen ?? 1) - 1),
  };
  onKeys(
    signal,
    { ...Object.fromEntries(verdictKeys), ...moves, a: accept, u: reset, z: undo, q: panel.editQuestion },
    { repeating: Object.keys(moves) },
  );
  const onFocus = () => {
    // Words that are being typed rest on the old state: saving them must meet the other tab's change.
    if (!document.activeElement.matches(".detail input, .detail textarea"))
      inOrder(catchUpWithOtherTabs).catch(complain);
  };
  addEventListener("focus", onFocus, { signal });

  refresh();
  chooseNothing();
  const keys = legend([
    [["J", "K"], "next and previous flag"],
    [["←", "→"], "any sentence"],
    [["Q"], "edit the question"],
  ]);
  const onshown = () => {
    const first = shown.find((note) => isFlag(note) && !note.correction.verdict) ?? shown[0];
    if (query.has("sentence")) choose(Number(query.get("sentence")));
    else if (first) choose(first.sentence);
  };
  return h(
    "div.review",
    { onshown },
    top(view, "text", redraw, status),
    filtering.element,
    h(
      "div.panes",
      text.element,
      panel.element,
      h("section.listing.card.flush", { "aria-label": "The list of flags" }, tally, list),
    ),
    h("footer", h("div", keys, h("small", view.caveat)), downloads(view)),
  );
}
