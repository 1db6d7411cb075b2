// The progress of training or an audit. It goes on while the person works elsewhere.

import { fill, h } from "./dom.js";
import { action, complain, notify, openDialog } from "./feedback.js";
import { announceChange, ask, get, inOrder } from "./server.js";

const POLL_MILLISECONDS = 500;
const reminder = document.getElementById("running-job");

export async function startJob(path, body) {
  follow(await inOrder(() => ask("POST", path, body)), true);
}

// Resolves with the job as it ends.
export async function runJob(path, body, isShown = true) {
  return follow(await inOrder(() => ask("POST", path, body)), isShown);
}

export async function resumeJob() {
  const job = await get("/app/job");
  if (job?.state === "running" && reminder.hidden) follow(job, false);
}

async function follow(job, isShown) {
  const [step, log] = [h("p", { role: "status" }), h("pre.log")];
  let dialog;
  const show = () => {
    const buttons = h(
      "div.actions",
      h("button", { onclick: () => dialog.close() }, "Keep working"),
      action("button.danger", "Cancel", () => ask("DELETE", "/app/job")),
    );
    dialog = openDialog(
      job.title,
      h(
        "div.stack",
        h("progress", { "aria-label": job.title }),
        step,
        h("details", h("summary", "Details"), log),
        buttons,
      ),
    );
  };
  Object.assign(reminder, { hidden: false, onclick: show });
  if (isShown) show();
  try {
    while (job?.state === "running") {
      fill(reminder, h("span.spinner"), job.title);
      step.textContent = `${job.lines.findLast((line) => !line.startsWith(" "))} (${job.seconds} s)`;
      log.textContent = job.lines.join("\n");
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      job = await get("/app/job");
    }
    conclude(job, dialog?.open);
    return job;
  } catch (error) {
    complain(error);
  } finally {
    reminder.hidden = true;
    dialog?.close();
    announceChange();
  }
}

function conclude(job, isWatched) {
  if (job?.state === "failed") return notify(`${job.title} failed. ${job.error}`, { isProblem: true });
  if (job?.state !== "done") return notify("Cancelled. Nothing was saved.");
  if (job.step === "test") return notify(`✓ ${job.model} answers. You can now review a contract with it.`);
  const page = ["audit", "repair"].includes(job.step) ? "audit" : "report";
  const report = job.step === "review" ? `#/documents/${job.model}` : `#/models/${job.model}/${page}`;
  // What is on the screen must not go on showing the review or the audit that was replaced.
  if (`${location.hash}/`.startsWith(`${report}/`)) return dispatchEvent(new HashChangeEvent("hashchange"));
  if (!isWatched)
    return notify([
      `${job.title} has finished. `,
      h("a", { href: report }, job.step === "review" ? "Open it" : "Open the report"),
    ]);
  location.hash = report;
}
