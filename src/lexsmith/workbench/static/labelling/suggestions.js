// Suggested labels. They are fetched after their rows, so that no row waits for one.

import { fill, h } from "../dom.js";
import { action } from "../feedback.js";
import { ask } from "../server.js";

const POLL_MILLISECONDS = 700;

export const named = (labels) => ([labels].flat().length ? [labels].flat().join(", ") : "No label applies");

export function suggestions(task, signal, onChange) {
  const [path, known, remark] = [`/app/tasks/${task.id}/suggestions`, new Map(), h("small")];
  let [latest, wanted, isAsking, said] = [[], null, false, null];

  async function request(rows) {
    [latest, wanted] = [rows, rows.map((row) => row.id)];
    if (isAsking) return;
    isAsking = true;
    while (wanted?.length && !signal.aborted) {
      const asked = wanted;
      // Labelling goes on without them, and says so itself if the server has gone.
      const found = await ask("POST", path, { rows: asked }).catch(() => ({ labels: {} }));
      for (const [row, labels] of Object.entries(found.labels)) known.set(Number(row), labels);
      explain(found);
      onChange();
      if (found.is_preparing) await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      else if (wanted === asked) wanted = null;
    }
    isAsking = false;
  }

  function explain(found) {
    const retry = () => ask("DELETE", path).then(() => request(latest));
    const remarks = {
      preparing: found.is_preparing && "Preparing suggestions. The first time, this downloads an encoder.",
      words: found.lacks_encoder && [
        "The encoder could not be downloaded, so suggestions go by words alone. ",
        action("button.quiet", "Try again", retry),
      ],
      describe: task.labels.some((label) => !Object.hasOwn(task.descriptions, label)) && [
        h("a", { href: `#/tasks/${task.id}/labels` }, "Describe the labels"),
        " for better suggestions.",
      ],
    };
    const kind = Object.keys(remarks).find((each) => remarks[each]);
    if (kind !== said) fill(remark, remarks[(said = kind)]);
  }
  return { request, remark, of: (row) => known.get(row?.id) };
}
