// What a model's audit comes to: the gate's verdict, what was not tested, the next step, and a repair's effect.

import { counted, field, fill, h, select, table } from "../dom.js";
import { action, askFirst, complain } from "../feedback.js";
import { startJob } from "../job.js";
import { get } from "../server.js";

const BARS = ["0.5", "0.6", "0.7", "0.8", "0.9", "0.95"];
// It outlives the screen, so that a repair is held to the same bar.
let bar = "0.8";

export async function verdict(model, path) {
  const element = h("section.card.stack.gate", { "aria-label": "Verdict" });
  const onchange = () => ((bar = menu.value), draw().then(() => menu.focus(), complain));
  const menu = select(
    BARS.map((each) => [each, each]),
    bar,
    { onchange },
  );

  async function draw() {
    const gate = await get(`${path}/audit?bar=${bar}`);
    if (!gate) return fill(element, h("p", "This audit kept no scores. Audit again to get a verdict."));
    const [tone, title, advice, button] = steps(model, path)[gate.next];
    // The untested axes have a line of their own.
    const passed = gate.verdict.replace(/ Untested: .*/, "");
    return fill(
      element,
      h("div.inline.spread", h(`h2.verdict.${tone}`, title), field("Lowest score (LSS) to pass", menu)),
      gate.passed
        ? h("p", passed)
        : h(
            "ul",
            gate.failures.map((failure) => h("li", failure)),
          ),
      h(
        "p",
        h("b", "Untested: "),
        gate.untested.length
          ? `${gate.untested.join(", ")}. Too few texts could be varied in these ways, so a bias there would go unseen.`
          : "none. Every kind of identity that the audit knows was tried.",
      ),
      h("div.next.inline.spread", h("p", h("b", "Next step: "), advice), button),
      gate.repair && beforeAndAfter(gate.repair),
    );
  }
  return draw();
}

// For each next step: the verdict's tone and title, the advice, and its button.
function steps({ task }, path) {
  const link = (href, label) => h("a.button", { href }, label);
  const toTask = task && link(`#/tasks/${task}`, "Open the task");
  const repair = () =>
    askFirst(
      "Repair this model?",
      [
        h(
          "p",
          "A new model is trained on the task’s rows, with names, ages, genders and other identities dealt out evenly. Rows whose label only the person’s identity explains are left out.",
        ),
        h(
          "p",
          "It takes some minutes, and you can keep working. This model and your labels stay as they are. If a label rightly depends on an identity, as a pension does on age, keep this model.",
        ),
      ],
      "Repair",
      () => startJob(`${path}/repair`),
    );
  return {
    use: ["plain", "✓ Passed", "Review with this model. Audit it again whenever you train it again."],
    repair: [
      "red",
      "✕ Failed: the model is biased",
      task
        ? "Read the answers that flipped, below. Then repair the model, or correct the labels that taught it this."
        : "Read the answers that flipped, below, and check such sentences yourself. Only a model that was trained on a task can be repaired.",
      task && action("button.primary", "Repair…", repair),
    ],
    add_texts: [
      "amber",
      "Not passed: too little to test",
      "Add texts that the model has not learnt and that speak of people, then audit again.",
      toTask || link("#/documents", "Add documents"),
    ],
    add_labels: [
      "amber",
      "Not passed: accuracy is unmeasured",
      task
        ? "No bias was confirmed. Label more rows, so that some of each label are set aside, then audit again."
        : "No bias was confirmed. The sentences of documents have no labels to score the model on, so read the findings below.",
      toTask,
    ],
    improve: [
      "red",
      "✕ Failed: the score is too low",
      "No bias was confirmed, but the model is too often wrong or unsteady. Label more rows, then train again.",
      toTask,
    ],
  };
}

function beforeAndAfter({ before, after, test_rows: tested, rows_left_out: leftOut }) {
  const score = (value) => value?.toFixed(2) ?? "–";
  const biased = (scores) => scores.biased_axes.join(", ") || "None";
  const row = ([name, scores]) => [
    h("b", name),
    score(scores.overall.f1),
    score(scores.overall.rfs),
    score(scores.lowest_lss),
    biased(scores),
    biased(scores.unseen),
  ];
  return [
    h("h3", "Before and after the repair"),
    table(
      ["Model", "Accuracy (F1)", "Fairness (RFS)", "Lowest LSS", "Bias", "Bias with new names"],
      Object.entries({ Before: before, After: after }).map(row),
    ),
    h(
      "small",
      `Measured on ${counted(tested, "text")} held out from training. The repair left out ${counted(leftOut, "row")} whose label only identity explains. If the held-out labels share the bias, a fairer model seems less accurate.`,
    ),
  ];
}
