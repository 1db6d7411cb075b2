// The learning curve.

import { counted, h, svg } from "../dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 160, 32, 12, 8, 34];
const TRENDS = {
  rising: ["↗ More labels still help.", "The later half of your labels raised the score."],
  level: [
    "→ No clear gain lately.",
    "The later half of your labels changed the score by no more than chance would.",
  ],
  unknown: ["Too early to tell.", "Keep labelling: the score is still too uncertain."],
};

export function curve({ points, measured_on: rows, trend }) {
  if (points.length < 2)
    return h("p.muted", "It appears after about 25 labels, and shows whether more of them still help.");
  const last = points.at(-1);
  const lowest = Math.min(0.6, Math.floor(5 * Math.min(...points.map((point) => point.macro_f1.low))) / 5);
  const x = (labels) => LEFT + ((WIDTH - LEFT - RIGHT) * labels) / last.labels;
  const y = (score) => HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * (score - lowest)) / (1 - lowest);
  const trace = (key, among = points) =>
    among.map((point) => `${x(point.labels)},${y(point.macro_f1[key])}`).join(" ");
  const described = ({ labels, macro_f1: score }) => `${labels} labels: ${score.value.toFixed(2)}`;
  const levels = [0, 0.2, 0.4, 0.6, 0.8, 1].filter((level) => level >= lowest - 0.01);
  const chart = svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `Macro F1. ${points.map(described).join("; ")}`,
    },
    levels.map((level) => [
      svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
      svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(1)),
    ]),
    svg("polygon", { points: `${trace("high")} ${trace("low", points.toReversed())}` }),
    svg("polyline", { points: trace("value") }),
    points.map((point) =>
      svg(
        "circle",
        { cx: x(point.labels), cy: y(point.macro_f1.value), r: 3 },
        svg("title", described(point)),
      ),
    ),
    [0, Math.floor(last.labels / 2), last.labels].map((labels) =>
      svg("text", { x: x(labels), y: HEIGHT - 19, "text-anchor": "middle" }, labels),
    ),
    svg("text", { x: (WIDTH + LEFT) / 2, y: HEIGHT - 3, "text-anchor": "middle" }, "labels learnt from"),
  );
  const [headline, reason] = TRENDS[trend];
  const score = `Macro F1 ${last.macro_f1.value.toFixed(2)} on ${counted(rows, "random row")}, with its 95% interval. This is a quick model, which goes by words alone.`;
  return [h("p", h("b", headline), ` ${reason}`), chart, h("small", score)];
}
