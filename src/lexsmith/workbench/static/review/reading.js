// How a document is read: its parties, the user's side, the playbook and the model.

import { field, fill, h, select } from "../dom.js";
import { action, askFirst } from "../feedback.js";
import { playbookMenu } from "../playbooks/list.js";
import { ask, get, inOrder } from "../server.js";

const pathOf = (view) => `/app/documents/${view.id}`;
const SIDE_HINT = "The points, the playbook and the redline then speak for you.";

export const serverModelOf = (view) => view.model.match(/^openai:(.*)/)?.[1];
export const described = ({ name, legal_name: legal }) =>
  legal && legal !== name ? `${name} (${legal})` : name;

function sideMenu(sides, side) {
  const known = sides.length || !side ? sides : [{ name: side }];
  return select([["", "Neither"], ...known.map((each) => [each.name, described(each)])], side);
}

export async function askForSide(view, redraw) {
  const { parties } = await get(`${pathOf(view)}/parties`);
  const party = sideMenu(parties, view.side);
  const correct = action("button.quiet", "These are not the parties…", async () => {
    await correctParties(view, redraw);
    dialog.close();
  });
  const content = [field("Your side", party, SIDE_HINT), h("div.inline", correct)];
  const dialog = askFirst("Which side are you on?", content, "Review", async () => {
    if (party.value)
      await ask("PUT", `${pathOf(view)}/model`, { model: null, party: party.value }).then(redraw);
  });
}

export async function reviewAgain(view, redraw) {
  const [{ models }, playbooks] = await Promise.all(["/app/models", "/app/playbooks"].map(get));
  const [party, playbook] = [sideMenu(view.sides, view.side), playbookMenu(playbooks, view.playbook)];
  const isListed = models.some(({ id }) => id === view.model);
  const present = {
    ...view,
    id: view.model,
    name: `Keep the review by ${serverModelOf(view) ?? "a deleted model"}`,
  };
  const choices = isListed || view.scheme !== "contracts" ? models : [present, ...models];
  const fit = () =>
    (party.disabled = playbook.disabled =
      choices.find(({ id }) => id === model.value).scheme !== "contracts");
  const model = select(
    choices.map(({ id, name }) => [id, name]),
    view.model,
    { onchange: fit },
  );
  fit();
  const content = [
    field("Your side", party, SIDE_HINT),
    field("Playbook", playbook),
    field("Model", model),
    h("p.muted", "Your corrections are kept, and no text leaves this machine."),
  ];
  askFirst("Review again", content, "Review", () => {
    const wish = { party: party.value || null, playbook: playbook.value };
    // Another side or playbook needs no second reading of the text.
    const isEnough = !isListed || wish.party !== view.side || wish.playbook !== view.playbook;
    wish.model = model.value === view.model && isEnough ? null : model.value;
    return inOrder(() => ask("PUT", `${pathOf(view)}/model`, wish)).then(redraw);
  });
}

export async function correctParties(view, redraw) {
  const path = `${pathOf(view)}/parties`;
  const { parties, are_corrected: areCorrected } = await get(path);
  const list = h("div.stack");
  let rows = [];
  const show = () =>
    fill(
      list,
      rows.map(({ element }) => element),
    );

  function add({ name = "", legal_name: legalName = "", others = [], was = "" }) {
    const input = (value, more) => h("input", { value, maxlength: 2000, ...more });
    const [own, legal, more] = [input(name, { required: true }), input(legalName), input(others.join("; "))];
    const ours = h("input", { type: "radio", name: "ours", checked: Boolean(was) && was === view.side });
    const remove = () => ((rows = rows.filter((each) => each !== row)), show());
    const row = {
      ours,
      value: () => ({
        was,
        name: own.value,
        legal_name: legal.value,
        others: more.value
          .split(";")
          .map((each) => each.trim())
          .filter(Boolean),
      }),
      element: h(
        "fieldset.party",
        { "aria-label": name || "A new party" },
        h("div.columns", field("Called", own), field("Legal name", legal), field("Also called", more)),
        h(
          "div.inline.spread",
          h("label.check", ours, "This is my side"),
          h("button.quiet", { onclick: remove }, "Remove"),
        ),
      ),
    };
    rows.push(row);
    show();
    return own;
  }
  parties.forEach(add);

  const save = (wish) => inOrder(() => ask("PUT", path, wish)).then(redraw);
  const content = [
    h(
      "p.muted",
      "Name the two sides first, as the contract’s sentences call them. Put a semicolon between other names.",
    ),
    list,
    h(
      "div.inline",
      h("button", { onclick: () => add({}).focus() }, "Add a party"),
      areCorrected &&
        action("button", "Undo my corrections", () => save({ parties: [] }).then(() => dialog.close())),
    ),
    serverModelOf(view) &&
      h("p.warning", `The built-in model will read the contract again, in place of ${serverModelOf(view)}.`),
  ];
  const dialog = askFirst("The parties", content, "Save and review", () => {
    const ours = rows.findIndex((row) => row.ours.checked);
    return save({ parties: rows.map((row) => row.value()), ours: ours < 0 ? null : ours });
  });
  dialog.classList.add("wide");
}
