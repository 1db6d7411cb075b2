// The playbooks, and one playbook's rules.

import { counted, field, fill, h, heading, select, table } from "../dom.js";
import { action, askFirst, notify, whileBusy } from "../feedback.js";
import { downloadButton } from "../files.js";
import { section } from "../review/section.js";
import { ask, get, upload } from "../server.js";
import { inWords, ruleForm } from "./rule-form.js";

const PATH = "/app/playbooks";
const open = ({ id }) => (location.hash = `#/playbooks/${id}`);

export const playbookMenu = (listed, chosen) =>
  select(
    [["", "The one that suits each contract"], ...listed.map(({ id, name }) => [id, name]), ["none", "None"]],
    chosen,
  );

export async function playbooks() {
  const listed = await get(PATH);
  const onchange = () => {
    const [file] = picker.files;
    picker.value = "";
    whileBusy(importing, () => upload(`${PATH}/files`, { file }).then(open));
  };
  const picker = h("input", { type: "file", hidden: true, accept: ".toml", onchange });
  const importing = h("button", { onclick: () => picker.click() }, "Import a file…");
  const row = (each) => [
    h("a.name", { href: `#/playbooks/${each.id}` }, each.name),
    each.built_in ? `Built in. ${each.about}` : "Your own",
    h("button.quiet", { onclick: () => copy(each), "aria-label": `Copy ${each.name}` }, "Copy…"),
  ];
  return section(
    "playbooks",
    h(
      "div.inline.spread",
      h(
        "p.muted",
        "A playbook holds your rules for a contract. Copy one that is close to what you want, then edit it.",
      ),
      h(
        "div.actions",
        importing,
        picker,
        h("button.primary", { onclick: () => copy(null) }, "New playbook…"),
      ),
    ),
    table(["Playbook", "About", ""], listed.map(row)),
  );
}

function copy(base) {
  const name = h("input", { required: true, maxlength: 200, value: base && `Our ${base.name} rules` });
  askFirst(base ? `Copy “${base.name}”` : "New playbook", field("Name", name), base ? "Copy" : "Create", () =>
    ask("POST", PATH, { name: name.value, copy_of: base?.id }).then(open),
  );
  name.select();
}

export async function playbook({ id }) {
  const path = `${PATH}/${id}`;
  let [found, vocabulary] = await Promise.all([path, `${PATH}/vocabulary`].map(get));
  const screen = h("div.page");
  const save = async (changes) => {
    found = await ask("PUT", path, { ...found, ...changes });
    draw();
  };

  function edit(rule) {
    const form = ruleForm(rule ?? {}, vocabulary);
    const rules = () =>
      rule
        ? found.rules.map((each) => (each === rule ? form.value() : each))
        : [...found.rules, form.value()];
    askFirst(rule ? "Edit the rule" : "A new rule", form.element, "Save", async () =>
      save({ rules: rules() }),
    ).classList.add("wide");
  }

  async function remove(rule) {
    const place = found.rules.indexOf(rule);
    await save({ rules: found.rules.toSpliced(place, 1) });
    const undoing = action("button.quiet", "Undo", async () => {
      await save({ rules: found.rules.toSpliced(place, 0, rule) });
      undoing.closest(".notice").remove();
    });
    notify([`“${rule.title}” was removed. `, undoing]);
  }

  function manage() {
    const name = h("input", { required: true, maxlength: 200, value: found.name });
    const confirm = () =>
      askFirst(
        `Delete “${found.name}”?`,
        h(
          "p",
          "Its contracts are checked again with the built-in playbook that suits each. This cannot be undone.",
        ),
        "Delete",
        () => ask("DELETE", path).then(() => (dialog.close(), (location.hash = "#/playbooks"))),
        { isDangerous: true },
      );
    const content = [field("Name", name), h("div.inline", h("button", { onclick: confirm }, "Delete…"))];
    const dialog = askFirst("This playbook", content, "Save", () => save({ name: name.value }));
  }

  const row = (rule) => [
    [h("b", rule.title), h("small.below", rule.why)],
    inWords(rule, vocabulary),
    !found.built_in &&
      h(
        "span.unbroken",
        h("button.quiet", { onclick: () => edit(rule), "aria-label": `Edit ${rule.title}` }, "Edit"),
        action("button.quiet", "Remove", () => remove(rule), { "aria-label": `Remove ${rule.title}` }),
      ),
  ];
  function draw() {
    const about = found.built_in
      ? "It is built in, so copy it to make changes."
      : "Its contracts are checked again whenever it changes.";
    return fill(
      screen,
      h("a", { href: "#/playbooks" }, "← All playbooks"),
      heading(
        found.name,
        `${counted(found.rules.length, "rule")}. ${about}`,
        downloadButton(`${path}/file`, "TOML"),
        found.built_in
          ? h("button.primary", { onclick: () => copy(found) }, "Copy and edit…")
          : [
              h("button", { onclick: manage }, "Rename or delete…"),
              h("button.primary", { onclick: () => edit(null) }, "Add a rule…"),
            ],
      ),
      found.rules.length > 0 && table(["Rule", "What is checked", ""], found.rules.map(row)),
    );
  }
  return draw();
}

// The rule goes into a playbook of the user's own, which then becomes this contract's.
export async function addRuleFrom(view, sentence, done) {
  const path = `/app/documents/${view.id}`;
  const [idea, listed, vocabulary] = await Promise.all(
    [`${path}/sentences/${sentence}/rule`, PATH, `${PATH}/vocabulary`].map(get),
  );
  const own = listed.filter((each) => !each.built_in);
  const base = listed.find(({ name }) => name === view.checked_with);
  const options = [
    ...own.map(({ id, name }) => [id, name]),
    ["", base ? `A new copy of ${base.name}` : "A new playbook"],
  ];
  const fit = () => (naming.hidden = Boolean(target.value));
  const target = select(options, base && !base.built_in ? base.id : "", { onchange: fit });
  const name = h("input", { maxlength: 200, value: base ? `Our ${base.name} rules` : "Our rules" });
  const [naming, form] = [field("Its name", name), ruleForm(idea, vocabulary)];
  fit();
  const content = [
    h("div.columns", field("Add it to", target, "This contract is then checked with that playbook."), naming),
    form.element,
  ];
  askFirst("A rule from this sentence", content, "Add the rule", async () => {
    if (!target.value) {
      // If the rule is refused, the next try must not make a second copy.
      const made = await ask("POST", PATH, { name: name.value, copy_of: base?.id });
      target.add(new Option(made.name, made.id, false, true), 0);
      fit();
    }
    const found = await get(`${PATH}/${target.value}`);
    await ask("PUT", `${PATH}/${found.id}`, { ...found, rules: [...found.rules, form.value()] });
    await ask("PUT", `${path}/model`, { model: null, party: view.side, playbook: found.id });
    const { status } = (await get(`${path}/deal`)).checks.at(-1);
    notify([
      `The rule is in “${found.name}”. In this contract it is ${status}. `,
      h("a", { href: `#/documents/${view.id}` }, "Open the overview"),
    ]);
    done();
  }).classList.add("wide");
}
