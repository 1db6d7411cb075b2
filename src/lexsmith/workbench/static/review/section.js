// The pages under "Review", and the tabs that lead from one to another.

import { h, heading } from "../dom.js";

const PAGES = {
  documents: "Documents",
  brief: "Check a brief",
  playbooks: "Playbooks",
  server: "Language model",
};

// Each entry is a name, an address and a label.
export function tabs(label, entries, current) {
  return h(
    "nav.tabs",
    { "aria-label": label },
    entries.map(([name, href, text]) => h("a", { href, "aria-current": name === current && "page" }, text)),
  );
}

export function section(current, ...content) {
  const entries = Object.entries(PAGES).map(([name, text]) => [name, `#/${name}`, text]);
  return h("div.page.wide", heading("Review"), tabs("Review", entries, current), content);
}
