// The labels that a model doubts, to keep or to change.

import { counted, fill, h, table } from "../dom.js";
import { action, complain } from "../feedback.js";
import { get, inOrder } from "../server.js";
import { taskPage } from "./managing.js";
import { labelEditor, rowText } from "./rows.js";
import { named } from "./suggestions.js";

const POLL_MILLISECONDS = 700;

export function secondLook(task, { signal, redraw }) {
  const [summary, status] = [h("p", { role: "status" }), h("span.saving", { role: "status" })];
  const found = h("div.rows.doubts");

  function cells(row) {
    const [before, outcome] = [named(row.label), h("small.below")];
    const onSaved = () => {
      const now = row.label === null ? null : named(row.label);
      outcome.textContent = now === before ? "✓ Kept" : `✓ Changed from ${before}`;
    };
    const { control, save } = labelEditor(task, row, { status, onSaved, reload: redraw, isSecondLook: true });
    const [original, suggested] = [row.label, row.suggested];
    const choices = h(
      "div.tags",
      action("button", `Change to ${named(suggested)}`, () => save(suggested)),
      action("button", "Keep", () => save(original), { "aria-label": `Keep ${before}` }),
    );
    return [rowText(row), [control, outcome], choices];
  }

  async function check() {
    fill(summary, h("span.spinner"), "Checking each label against a model that learnt from the others…");
    fill(found);
    let result;
    while ((result = await inOrder(() => get(`/app/tasks/${task.id}/doubts`))).state === "checking") {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      if (signal.aborted) return;
    }
    fill(summary, outcomeOf(result));
    fill(found, result.total > 0 && table(["Text", "Label", "Suggested"], result.rows.map(cells)));
  }

  check().catch((error) => (fill(summary), complain(error)));
  return taskPage(
    task,
    "doubts",
    redraw,
    h("div.inline.spread", summary, h("div.actions", status, action("button", "Check again", check))),
    found,
  );
}

function outcomeOf({ state, fewest, total, rows }) {
  if (state === "too_few") return `This needs ${fewest} labelled rows, with at least two different labels.`;
  if (state === "failed")
    return "The labels could not be checked. The terminal that runs lexsmith may show why.";
  if (!total) return "No label looks wrong.";
  return [
    h("b", `${counted(total, "label")} may be wrong. `),
    total > rows.length ? `These are the ${rows.length} likeliest. ` : "The likeliest come first. ",
    "The model makes mistakes too, so keep what you think is right.",
  ];
}
