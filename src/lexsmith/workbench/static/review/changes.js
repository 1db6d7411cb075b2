// What changed since an earlier version.

import { counted, h, field, select, table } from "../dom.js";
import { downloadButton } from "../files.js";
import { get } from "../server.js";
import { linkTo, redlined } from "./quoting.js";
import { addVersion, top } from "./toolbar.js";

export async function changes({ path, query, redraw }) {
  const first = await get(`${path}/frame`);
  const earlier = first.versions.filter(({ version }) => version < first.version);
  const screen = (view, ...content) =>
    h("div.review.flowing", top(view, "changes", redraw), h("div.stack.readable", content));
  if (!earlier.length) {
    const invitation =
      "When a revised file comes back, add it as the next version. You will see what changed, and whom each change helps.";
    return screen(
      first,
      h(
        "div.card.stack",
        h("h2", "There is no earlier version"),
        h("p", invitation),
        h("div.inline", addVersion(first)),
      ),
    );
  }
  const since = earlier.find(({ id }) => String(id) === query.get("since")) ?? earlier.at(-1);
  const view = await get(`${path}/changes?since=${since.id}`);
  const menu = select(
    earlier.map(({ id, version }) => [id, `Version ${version}`]),
    since.id,
    { onchange: () => (location.hash = `#/documents/${view.id}/changes?since=${menu.value}`) },
  );
  const overview = ({ title, columns, rows }) =>
    rows.length > 0 && [
      h("h3", title),
      table(
        [...columns, ""],
        rows.map(({ cells, sentence }) => [...cells, sentence !== null && linkTo(view, sentence, "Show")]),
      ),
    ];
  const change = ({ kind, place, pieces, tags, sentence }) =>
    h(
      "li.card.point",
      h(
        "div.inline",
        h("b", kind),
        tags.Effect && h(`span.tag.${toneOf(tags.Effect, view)}`, tags.Effect),
        tags.Tracking && h("span.tag.red", tags.Tracking),
        linkTo(view, sentence, place || "Show in the text"),
      ),
      h("p.contract-text", redlined(pieces)),
    );
  const count = view.changes.length;
  return screen(
    view,
    h(
      "div.inline.spread",
      h(
        "h2",
        count
          ? `${counted(count, "change")} since version ${since.version}`
          : `No word has changed since version ${since.version}`,
      ),
      h(
        "div.inline",
        earlier.length > 1 && field("Compare with", menu),
        count > 0 &&
          ["xlsx", "html"].map((type) =>
            downloadButton(`${path}/changes/${type}?since=${since.id}`, type.toUpperCase()),
          ),
      ),
    ),
    view.overviews.map(overview),
    count > 0 && [h("h3", "Every change"), h("ol.stack.changes", view.changes.map(change))],
  );
}

const toneOf = (effect, { side }) => (!side ? "grey" : effect.startsWith("Burdens") ? "amber" : "plain");
