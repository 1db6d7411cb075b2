// Which screen an address shows.

import { fill, h, heading } from "./dom.js";
import { resumeJob } from "./job.js";
import { labelling } from "./labelling/screen.js";
import { review } from "./review/screen.js";
import { api } from "./screens/api.js";
import { documents } from "./screens/documents.js";
import { model } from "./screens/model.js";
import { models } from "./screens/models.js";
import { signIn } from "./screens/sign-in.js";
import { tasks } from "./screens/tasks.js";

// For each section: its list, and its screen for one item.
const SCREENS = new Map([
  ["documents", [documents, review]],
  ["tasks", [tasks, labelling]],
  ["models", [models, model]],
  ["api", [api, api]],
]);

let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, wanted, id, part] = location.hash.split("/").map((piece) => piece.replace(/\W/g, ""));
  const section = SCREENS.has(wanted) ? wanted : "documents";
  for (const link of document.querySelectorAll("nav[aria-label=Main] a")) {
    link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  }
  const main = document.querySelector("main");
  main.ariaBusy = "true";
  let screen;
  try {
    await resumeJob();
    screen = await SCREENS.get(section)[id ? 1 : 0]({ id, part, signal, redraw: show });
  } catch (error) {
    const back = h("a", { href: `#/${section}` }, "Back to the list");
    screen =
      error.status === 401
        ? signIn(show)
        : h("div.page", heading("This cannot be shown", error.message), h("p", back));
  }
  if (signal.aborted) return;
  fill(main, screen).ariaBusy = "false";
  (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
  screen.dispatchEvent(new Event("shown"));
}

addEventListener("hashchange", show);
show();
