// Beside the sentence: counts, the learning curve and training.

import { counted, fill, h, number } from "../dom.js";
import { action, complain } from "../feedback.js";
import { startJob } from "../job.js";
import { get } from "../server.js";
import { curve } from "./curve.js";

const PAUSE_BEFORE_CURVE_MILLISECONDS = 1200;
const MANY_LABELS = 1000;

export function sidebar(task, signal) {
  const [progress, plot] = [h("div.stack"), h("div.stack")];
  let [timer, isDrawing] = [null, false];

  async function drawCurve() {
    timer = null;
    if (signal.aborted) return;
    if (isDrawing) return scheduleCurve();
    isDrawing = true;
    await get(`/app/tasks/${task.id}/curve`).then((found) => fill(plot, curve(found)), complain);
    isDrawing = false;
  }
  const scheduleCurve = () => (timer ??= setTimeout(drawCurve, PAUSE_BEFORE_CURVE_MILLISECONDS));
  // Over many labels it takes a while, and the first row should not wait for it.
  if (task.labelled > MANY_LABELS) scheduleCurve();
  else drawCurve();

  function show(now) {
    const bar = (label, index) => [
      h("span", label),
      h("progress", { max: Math.max(1, ...now.counts), value: now.counts[index], "aria-label": label }),
      h("b", number(now.counts[index])),
    ];
    fill(
      progress,
      h("p.figure", h("b", number(now.labelled)), ` of ${counted(now.rows, "row")} labelled`),
      h("div.bars", now.labels.map(bar)),
      h(
        "small",
        `${number(now.set_aside)} of them were drawn at random and set aside. They measure the model and do not train it.`,
        now.has_one_document &&
          " All rows are from one document, so add more for a score that holds on new ones.",
      ),
    );
  }
  show(task);

  const thorough = h("input", { type: "checkbox" });
  const withCorrections = h("input", { type: "checkbox", checked: true });
  const train = () =>
    startJob(`/app/tasks/${task.id}/training`, {
      thorough: thorough.checked,
      with_corrections: withCorrections.checked,
    });
  const training = [
    action("button.primary", "Train a model", train),
    h(
      "label.check",
      thorough,
      h(
        "span",
        "Thorough",
        h("small", "Also tries a larger encoder, which it downloads once. Takes minutes."),
      ),
    ),
    task.corrections > 0 &&
      h("label.check", withCorrections, `Include ${counted(task.corrections, "verdict")} from reviews`),
    task.unfit_corrections > 0 &&
      h(
        "small",
        `Left out, as the task has no such label: ${counted(task.unfit_corrections, "verdict")} from reviews.`,
      ),
  ];
  return {
    element: h(
      "aside.stack",
      h("section.card", progress),
      h("section.card.stack", h("h2", "Learning curve"), plot),
      h("section.card.stack", { "aria-label": "Training" }, training),
    ),
    update(now) {
      show(now);
      scheduleCurve();
    },
  };
}
