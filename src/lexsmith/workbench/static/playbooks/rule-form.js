// One rule of a playbook, as a form and in words. Its keys are those of the TOML file.

import { counted, field, fill, h, select } from "../dom.js";

// The first of these keys that a rule has gives its kind.
const KINDS = {
  require: "The contract must have a kind of clause",
  forbid: "It must not have a kind of clause",
  mutual: "A term must work both ways",
  value: "A value must be within limits",
  require_like: "It must have a sentence like my examples",
  forbid_like: "It must have no sentence like my examples",
  statement: "A statement must hold (needs a language model)",
};
const ANSWERS = { yes: "says so", no: "says otherwise", silent: "does not say" };

const kindOf = (rule) => Object.keys(KINDS).find((kind) => rule[kind]) ?? "require";
const linesOf = ({ value }) =>
  value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function inWords(rule, vocabulary) {
  const kind = kindOf(rule);
  const names = () =>
    [rule[kind]]
      .flat()
      .map((name) => new Map(vocabulary[kind]).get(name) ?? name)
      .join(", or ");
  const limits = [
    rule.at_least && `at least ${rule.at_least}`,
    rule.at_most && `at most ${rule.at_most}`,
    rule.one_of?.join(" or "),
  ];
  const words = {
    require: () => `Must have: ${names()}`,
    forbid: () => `Must not have: ${names()}`,
    mutual: () => `Works both ways: ${names()}`,
    value: () => `${names()}: ${limits.filter(Boolean).join(" and ") || "is stated"}`,
    require_like: () => `A sentence like ${counted(rule[kind].length, "example")}`,
    forbid_like: () => `No sentence like ${counted(rule[kind].length, "example")}`,
    statement: () =>
      `Met if the contract ${(rule.accept ?? ["yes"]).map((each) => ANSWERS[each]).join(", or ")}`,
  };
  return words[kind]();
}

export function ruleForm(rule, vocabulary) {
  const line = (key, more) => h("input", { value: rule[key], maxlength: 500, ...more });
  const lines = (text) => h("textarea", { rows: 2, maxlength: 20_000 }, text);
  const box = (checked, label) => {
    const control = h("input", { type: "checkbox", checked });
    return { control, element: h("label.check", control, label) };
  };
  const kind = select(Object.entries(KINDS), kindOf(rule), { onchange: fit });
  const value = select(vocabulary.value, rule.value, { onchange: fit });
  const mutual = select(vocabulary.mutual, rule.mutual);
  const names = {
    require: severalOf(vocabulary.require, rule.require),
    forbid: severalOf(vocabulary.forbid, rule.forbid),
  };
  const examples = lines((rule.require_like ?? rule.forbid_like ?? rule.examples ?? []).join("\n"));
  const [places, exempt] = [rule.one_of, rule.unless_we_are].map((list) => lines(list?.join("\n")));
  const texts = {
    title: line("title", { required: true }),
    why: line("why"),
    ask: line("ask", { placeholder: "The usual question for such a term" }),
    wording: lines(rule.wording),
    heading: line("heading"),
  };
  const bounds = { at_least: line("at_least"), at_most: line("at_most"), propose: line("propose") };
  const statement = line("statement", { required: true, placeholder: "Our data stays in the EU." });
  const answers = Object.entries(ANSWERS).map(([name, label]) => [
    name,
    box((rule.accept ?? ["yes"]).includes(name), `The contract ${label}`),
  ]);
  const optional = box(rule.optional, "It is also met if the contract has no such term");
  const valuesOf = (controls) =>
    Object.fromEntries(Object.entries(controls).map(([key, control]) => [key, control.value.trim()]));
  const isLaw = () => value.value === "governing_law";
  const byExamples = (key) => ({
    fields: () =>
      field(
        "Examples, one on each line",
        examples,
        "They match by their words. Three or more, in different words, work best.",
      ),
    keys: () => ({ [key]: linesOf(examples) }),
  });

  const kinds = {
    require: { fields: () => names.require.element, keys: () => ({ require: names.require.value() }) },
    forbid: {
      fields: () => [
        names.forbid.element,
        field("Examples, one on each line", examples, "You can leave this empty."),
      ],
      keys: () => ({ forbid: names.forbid.value(), forbid_like: linesOf(examples) }),
    },
    mutual: { fields: () => field("Term", mutual), keys: () => ({ mutual: mutual.value }) },
    value: {
      fields: () => [
        field("Value", value),
        isLaw()
          ? field("Places whose law will do, one on each line", places)
          : h(
              "div.columns",
              field(
                "At least",
                bounds.at_least,
                value.value === "liability_cap"
                  ? "12 months of fees, or USD 500,000"
                  : "Such as 30 days, or 2 years",
              ),
              field("At most", bounds.at_most),
              field("Ask for", bounds.propose, "If empty, they are told your limit."),
            ),
      ],
      keys: () => ({ value: value.value, ...(isLaw() ? { one_of: linesOf(places) } : valuesOf(bounds)) }),
    },
    require_like: byExamples("require_like"),
    forbid_like: byExamples("forbid_like"),
    statement: {
      fields: () => [
        field(
          "Statement",
          statement,
          rule.nda_point && "While its words stay as they are, it needs no language model.",
        ),
        h(
          "div.inline",
          { role: "group", "aria-label": "It is met if" },
          h("b", "It is met if"),
          answers.map(([, each]) => each.element),
        ),
      ],
      keys() {
        const accept = answers.filter(([, each]) => each.control.checked).map(([name]) => name);
        if (!accept.length) throw new Error("Tick at least one answer that meets the rule.");
        // The built-in model answers its own point, whatever the statement says.
        return {
          statement: statement.value,
          accept,
          nda_point: statement.value === rule.statement && rule.nda_point,
        };
      },
    },
  };
  const own = h("div.stack");
  function fit() {
    const focused = document.activeElement;
    examples.required = kind.value.endsWith("_like");
    fill(own, kinds[kind.value].fields());
    focused.focus();
  }
  fit();

  return {
    element: h(
      "div.stack.rule-form",
      h("div.columns", field("Name of the rule", texts.title), field("Kind of rule", kind)),
      own,
      field("Why it matters", texts.why, "For your own side only, like the name."),
      h(
        "details",
        { open: Boolean(rule.wording || rule.ask) },
        h("summary", "What to send if it is not met"),
        h(
          "div.stack",
          field("Question for the other side", texts.ask),
          field(
            "Wording to propose",
            texts.wording,
            "{us} and {them} become the contract’s names for the sides.",
          ),
          field("Heading of a new clause", texts.heading),
        ),
      ),
      h(
        "details",
        { open: Boolean(rule.optional || rule.unless_we_are) },
        h("summary", "Exceptions"),
        h(
          "div.stack",
          optional.element,
          field(
            "It is also met if the contract calls your side",
            exempt,
            "One name on each line, such as Recipient.",
          ),
        ),
      ),
    ),
    value() {
      const all = {
        id: rule.id,
        ...valuesOf(texts),
        ...kinds[kind.value].keys(),
        optional: optional.control.checked,
        unless_we_are: linesOf(exempt),
      };
      return Object.fromEntries(Object.entries(all).filter(([, each]) => each === true || each?.length));
    },
  };
}

// A menu for each name, and an empty one for the next.
function severalOf(options, chosen = []) {
  const element = h("div.columns");
  const value = () => [...element.querySelectorAll("select")].map((menu) => menu.value).filter(Boolean);
  function add(name = "") {
    const isFirst = !element.children.length;
    const known = name && !new Map(options).has(name) ? [[name, name], ...options] : options;
    const onchange = () => value().length === element.children.length && add();
    const menu = select([["", isFirst ? "Choose…" : "Nothing else"], ...known], name, {
      onchange,
      required: isFirst,
    });
    element.append(field(isFirst ? "Kind of clause" : "Or", menu));
  }
  [...chosen, ""].forEach((name) => add(name));
  return { element, value };
}
