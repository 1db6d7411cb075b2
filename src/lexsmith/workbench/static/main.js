// Which screen an address shows.

import { fill, h, heading } from "./dom.js";
import { clearNotices, whileBusy } from "./feedback.js";
import { resumeJob } from "./job.js";
import { labels } from "./labelling/labels.js";
import { tasks } from "./labelling/list.js";
import { rows } from "./labelling/rows.js";
import { labelling } from "./labelling/screen.js";
import { secondLook } from "./labelling/second-look.js";
import { playbook, playbooks } from "./playbooks/list.js";
import { brief } from "./review/brief.js";
import { documents } from "./review/list.js";
import { review } from "./review/screen.js";
import { api } from "./screens/api.js";
import { languageModel } from "./screens/language-model.js";
import { model, models } from "./screens/models.js";
import { signIn } from "./screens/sign-in.js";
import { ask, get, inOrder } from "./server.js";

async function task(place) {
  const screen = new Map(Object.entries({ rows, labels, doubts: secondLook })).get(place.part) ?? labelling;
  return screen(await inOrder(() => get(`/app/tasks/${place.id}`)), place);
}

// For each section: its list, its screen for one item, and the section that it stands under.
const SCREENS = new Map([
  ["documents", [documents, review]],
  ["brief", [brief, brief, "documents"]],
  ["playbooks", [playbooks, playbook, "documents"]],
  ["server", [languageModel, languageModel, "documents"]],
  ["tasks", [tasks, task]],
  ["models", [models, model]],
  ["api", [api, api]],
]);

const signOut = document.getElementById("sign-out");
signOut.onclick = () =>
  whileBusy(signOut, () =>
    inOrder(() => ask("DELETE", "/app/session"))
      .then(clearNotices)
      .then(show),
  );

let leaving = new AbortController();
// How far each address was scrolled, for the way back.
const scrolled = new Map();
let shownAddress;

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [address, search] = location.hash.split("?");
  const [, wanted, id, part] = address.split("/").map((piece) => piece.replace(/\W/g, ""));
  const section = SCREENS.has(wanted) ? wanted : "documents";
  for (const link of document.querySelectorAll("nav[aria-label=Main] a")) {
    link.ariaCurrent = link.hash === `#/${SCREENS.get(section)[2] ?? section}` ? "page" : null;
  }
  const main = document.querySelector("main");
  main.ariaBusy = "true";
  let screen;
  try {
    await resumeJob();
    signOut.hidden = false;
    screen = await SCREENS.get(section)[id ? 1 : 0]({
      id,
      part,
      query: new URLSearchParams(search),
      signal,
      redraw: show,
    });
  } catch (error) {
    const back = h("a", { href: `#/${section}` }, "Back to the list");
    if (error.status === 401) signOut.hidden = true;
    screen =
      error.status === 401
        ? signIn(show)
        : h("div.page", heading("This cannot be shown", error.message), h("p", back));
  }
  if (signal.aborted) return;
  scrolled.set(shownAddress, main.scrollTop);
  fill(main, screen).ariaBusy = "false";
  main.scrollTop = scrolled.get(location.hash) ?? 0;
  (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
  screen.dispatchEvent(new Event("shown"));
  shownAddress = location.hash;
}

addEventListener("hashchange", show);
show();
