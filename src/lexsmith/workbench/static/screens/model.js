// One model: its report and its audit.

import { h, heading } from "../dom.js";
import { action } from "../feedback.js";
import { startJob } from "../job.js";
import { download, get } from "../server.js";

export async function model({ id, part }) {
  const found = (await get("/app/models")).models.find((each) => each.id === id);
  if (!found) throw new Error("There is no such model. It may have been deleted.");
  const [path, page] = [`/app/models/${id}`, part === "audit" && found.audited ? "audit" : "report"];
  const use = () => {
    sessionStorage.setItem("model", id);
    location.hash = "#/documents";
  };
  const tab = (name, label) =>
    h("a", { href: `#/models/${id}/${name}`, "aria-current": name === page && "page" }, label);
  return h(
    "div.model",
    heading(
      found.name,
      found.summary,
      !found.built_in &&
        action("button", found.audited ? "Audit again" : "Audit for bias", () => startJob(`${path}/audit`)),
      action("button", "↓ Model", () => download(`${path}/archive`), { "aria-label": "Download the model" }),
      h("button.primary", { onclick: use }, "Use for review"),
    ),
    found.audited &&
      h("nav.tabs", { "aria-label": "Reports" }, tab("report", "Report"), tab("audit", "Audit")),
    h("iframe", { src: `${path}/pages/${page}`, title: `The model’s ${page}`, sandbox: "allow-scripts" }),
  );
}
