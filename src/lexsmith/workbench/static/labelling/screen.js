// Labelling one task by keyboard.

import { counted, fill, h } from "../dom.js";
import { action, complain } from "../feedback.js";
import { LABEL_KEYS, keyCap, onKeys } from "../keys.js";
import { ask, get } from "../server.js";
import { fileList, labelTags, labelsOf, taskPage } from "./managing.js";
import { Session } from "./session.js";
import { sidebar } from "./sidebar.js";
import { named, suggestions } from "./suggestions.js";

const WHY = {
  varied: "Chosen for variety",
  uncertain: "Chosen because the model is unsure",
  set_aside: "Drawn at random, to measure on",
  found: "Found by your search",
  revisited: "Labelled before",
};

export function labelling(task, { id, signal, redraw }) {
  const path = `/app/tasks/${id}`;
  const advice = suggestions(task, signal, showRow);
  const session = new Session(id, showRow, showTask, advice.request);
  const side = sidebar(task, signal);
  const [why, status, recent] = [h("p.muted"), h("span.saving", { role: "status" }), h("section.card")];
  const sentence = h("div.sentence", {
    "aria-live": "polite",
    tabindex: 0,
    "data-first": true,
    "aria-label": "The text to label",
  });

  const [before, after] = [h("p.context.before"), h("p.context")];
  let [picked, suggested] = [new Set(), undefined];

  function pick(label) {
    if (!task.multi_label) return session.answer(label);
    if (!picked.delete(label)) picked.add(label);
    showRow();
    sentence.focus({ preventScroll: true });
  }
  const keys = Object.fromEntries(task.labels.map((label, index) => [LABEL_KEYS[index], () => pick(label)]));
  Object.assign(keys, { s: () => session.answer(null), u: () => session.undo(), "/": () => search.focus() });
  keys.a = () => suggested && session.answer(task.multi_label ? suggested : suggested[0]);
  if (task.multi_label) keys.Enter = () => session.answer([...picked]);
  const button = (description, key, ...content) =>
    h(description, { onclick: keys[key], "aria-keyshortcuts": key }, keyCap(key), content);
  const descriptions = new Map(Object.entries(task.descriptions));
  const choices = task.labels.map((label, index) =>
    button(
      "button.choice",
      LABEL_KEYS[index],
      h("span", label, descriptions.has(label) && h("small.below", descriptions.get(label))),
    ),
  );
  const done = button("button.primary", "Enter", h("span"));
  const accept = button("button.offer", "a", h("span"));
  const [skip, undo] = [button("button", "s", "Skip"), button("button", "u", "Undo")];
  const search = h("input", {
    type: "search",
    maxlength: 120,
    placeholder: "Find rows with a word  ( / )",
    "aria-label": "Find rows with a word",
    oninput: () => search.value || session.find(""),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    session.find(search.value);
    sentence.focus();
  };
  onKeys(signal, keys);

  function showRow() {
    const row = session.current;
    if (!row) fill(sentence, h("p.muted", session.isLoading ? "Choosing…" : nothingLeft()));
    else if (sentence.dataset.row !== String(row.id)) {
      fill(sentence, h("p", row.text)).scrollTop = 0;
      picked = new Set(labelsOf(row));
    }
    // Once it is shown, a suggestion never changes under the finger that is about to accept it.
    if (sentence.dataset.row !== String(row?.id)) suggested = undefined;
    suggested ??= advice.of(row);
    accept.hidden = !suggested;
    accept.lastChild.textContent = suggested ? `Accept: ${named(suggested)}` : "";
    choices.forEach((choice, index) =>
      choice.classList.toggle("suggested", Boolean(suggested?.includes(task.labels[index]))),
    );
    sentence.dataset.row = row?.id ?? "";
    for (const [element, texts] of [
      [before, row?.before],
      [after, row?.after],
    ])
      fill(element, h("span", texts?.join(" ")));
    why.textContent = row ? `${WHY[row.why]} · ${row.origin ?? row.file}` : "";
    status.textContent = session.status;
    choices.forEach((choice, index) =>
      Object.assign(choice, {
        disabled: !row,
        ariaPressed: String(Boolean(row) && picked.has(task.labels[index])),
      }),
    );
    done.lastChild.textContent = picked.size ? "Done" : "None applies";
    done.disabled = !row;
    [skip.disabled, undo.disabled] = [!row, !session.canUndo];
  }

  function nothingLeft() {
    if (search.value)
      return [
        "No row that is left to label here has these words. ",
        h(
          "a",
          { href: `#/tasks/${id}/rows?${new URLSearchParams({ words: search.value })}` },
          "Search all rows",
        ),
        ", which include those labelled, skipped or set aside.",
      ];
    const restore = () => ask("DELETE", `${path}/skips`).then(redraw);
    return [
      "No rows are left to label. ",
      task.skipped > 0 && action("button", `Bring back ${counted(task.skipped, "skipped row")}`, restore),
    ];
  }

  function showRecent() {
    const revisit = (row) => {
      session.revisit(row);
      sentence.focus();
    };
    const item = (row) =>
      h(
        "li",
        h("span.excerpt", row.text.slice(0, 200)),
        labelTags(row),
        h("button.quiet", { onclick: () => revisit(row) }, "Change"),
      );
    fill(recent, h("h2", "Latest labels"), h("ul.lines", task.recent.map(item))).hidden = !task.recent.length;
  }

  async function showTask() {
    const now = await get(path).catch(complain);
    if (!now || now.revision < task.revision) return;
    task = now;
    side.update(task);
    showRecent();
    showRow();
  }

  showRecent();
  session.fetchAhead();
  const desk = h(
    "section.card.stack",
    h("div.inline.spread", why, status),
    h("div.reading", before, sentence, after),
    h("div.inline.suggestion", accept, advice.remark),
    h("div.choices", { role: "group", "aria-label": "Labels" }, choices),
    h(
      "div.inline.spread",
      h("div.actions", task.multi_label && done, undo, skip),
      h("form", { onsubmit, role: "search" }, search),
    ),
  );
  return taskPage(
    task,
    "",
    redraw,
    h("div.labelling", h("div.stack", desk, recent, fileList(task, redraw)), side.element),
  );
}
