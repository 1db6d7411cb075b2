// The models of the workspace, their reports, and training on review corrections.

import { counted, day, h, heading, table } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { downloadButton, downloadButtons } from "../files.js";
import { startJob } from "../job.js";
import { announceChange, ask, get, keptCurrent } from "../server.js";
import { verdict } from "./audit.js";

const SUBJECTS = { contracts: "Contracts", overruling: "Court opinions" };

export async function models({ signal }) {
  return h("div.page", await keptCurrent(signal, "/app/models", list));
}

function list({ models: listed, corrections }) {
  const correcting = ({ id }) => {
    const [path, disabled] = [`/app/corrections/${id}`, !corrections[id]];
    return h(
      "section.card.stack",
      { "aria-label": SUBJECTS[id] },
      h("h3", SUBJECTS[id]),
      h(
        "p.figure",
        h("b", corrections[id]),
        ` ${corrections[id] === 1 ? "verdict" : "verdicts"} accepted or changed in reviews`,
      ),
      h(
        "div.inline",
        action("button.primary", "Train on them", () => startJob(`${path}/training`), { disabled }),
        downloadButtons(path, ["csv", "jsonl"], { disabled }),
      ),
    );
  };
  const confirm = (model) =>
    askFirst(
      `Delete “${model.name}”?`,
      h("p", "Its labels and corrections stay, so it can be trained again."),
      "Delete",
      () => ask("DELETE", `/app/models/${model.id}`).then(announceChange),
      {
        isDangerous: true,
      },
    );
  const row = (model) => [
    h("a.name", { href: `#/models/${model.id}/report` }, model.name),
    model.summary,
    h("span.unbroken", model.added ? day(model.added) : "Built in"),
    !model.built_in &&
      action("button.quiet", "Delete", () => confirm(model), { "aria-label": `Delete ${model.name}` }),
  ];
  return [
    heading("Models", `${counted(listed.length, "model")} to review with, audit or download.`),
    table(["Model", "About", "Trained", ""], listed.map(row)),
    h(
      "div",
      h("h2", "Learn from your corrections"),
      h("p.muted", "A corrected model takes on your verdicts, and keeps what the built-in one knew."),
    ),
    h("div.columns", listed.filter((model) => model.built_in).map(correcting)),
  ];
}

export async function model({ id, part }) {
  const found = (await get("/app/models")).models.find((each) => each.id === id);
  if (!found) throw new Error("There is no such model. It may have been deleted.");
  const [path, page] = [`/app/models/${id}`, part === "audit" && found.audited ? "audit" : "report"];
  const use = () => (location.hash = `#/documents?model=${id}`);
  const tab = (name, label) =>
    h("a", { href: `#/models/${id}/${name}`, "aria-current": name === page && "page" }, label);
  return h(
    "div.model",
    heading(
      found.name,
      found.summary,
      !found.built_in &&
        action("button", found.audited ? "Audit again" : "Audit for bias", () => startJob(`${path}/audit`)),
      downloadButton(`${path}/archive`, "Model"),
      h("button.primary", { onclick: use }, "Use for review"),
    ),
    found.audited &&
      h("nav.tabs", { "aria-label": "Reports" }, tab("report", "Report"), tab("audit", "Audit")),
    page === "audit" && (await verdict(found, path)),
    h("iframe", { src: `${path}/pages/${page}`, title: `The model’s ${page}`, sandbox: "allow-scripts" }),
  );
}
