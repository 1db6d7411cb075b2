// Which of a document's screens an address shows.

import { complain } from "../feedback.js";
import { get, inOrder } from "../server.js";
import { cases } from "./cases.js";
import { changes } from "./changes.js";
import { overview } from "./overview.js";
import { redline } from "./redline.js";
import { textAndFlags as text } from "./text.js";
import { askForSide } from "./reading.js";

// By scheme. A document opens on the first.
const SCREENS = { contracts: { overview, text, redline, changes }, overruling: { cases, text } };

export async function review(place) {
  const path = `/app/documents/${place.id}`;
  const header = await inOrder(() => get(`${path}/header`));
  const screens = new Map(Object.entries(SCREENS[header.scheme] ?? { text }));
  const isNew = place.part === "new";
  const wanted = isNew && header.version > 1 ? "changes" : place.part;
  const part = screens.has(wanted) ? wanted : [...screens.keys()][0];
  const screen = await screens.get(part)({ ...place, path });
  if (isNew)
    screen.addEventListener("shown", () => {
      history.replaceState(null, "", `#/documents/${place.id}${part === wanted ? `/${part}` : ""}`);
      if (header.scheme === "contracts" && header.parties && !header.side)
        askForSide(header, place.redraw).catch(complain);
    });
  return screen;
}
