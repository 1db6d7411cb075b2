// The document's name, its downloads, and reviewing it again.

import { field, h, heading, select } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { downloadButtons } from "../files.js";
import { ask, get, inOrder } from "../server.js";

export function toolbar(view, status, redraw) {
  const path = `/app/documents/${view.id}`;
  const downloads = downloadButtons(path, [...(view.is_docx ? ["docx"] : []), "xlsx", "html"]);

  async function reviewAgain() {
    const { models } = await get("/app/models");
    const isContracts = () => models.find(({ id }) => id === model.value).scheme === "contracts";
    const model = select(
      models.map(({ id, name }) => [id, name]),
      view.model,
      { onchange: () => (party.disabled = !isContracts()) },
    );
    const party = select([["", "Neither"], ...view.parties.map((name) => [name, name])], view.party, {
      disabled: !isContracts(),
    });
    const content = [
      field("Model", model),
      field("Your side", party, "Each flag then says whether it burdens or favours you."),
      h("p.muted", "Your corrections are kept."),
    ];
    const wish = () => ({ model: model.value, party: (isContracts() && party.value) || null });
    askFirst("Review again", content, "Review", () =>
      inOrder(() => ask("PUT", `${path}/model`, wish())).then(redraw),
    );
  }

  const facts = Object.entries(view.facts)
    .map(([name, value]) => `${name}: ${value}`)
    .join(" · ");
  return heading(
    view.name,
    facts,
    status,
    action("button", view.scheme === "contracts" ? "Model and side…" : "Model…", reviewAgain),
    downloads,
  );
}
