// The OpenAPI description, as a page on which each request can be tried.

import { field, fill, h, heading } from "../dom.js";
import { action } from "../feedback.js";
import { get } from "../server.js";

const LONGEST_ANSWER = 20_000;
const EXAMPLES = { name: "document.docx", party: "Vendor", playbook: "supplier" };

export async function api() {
  const description = await get("/openapi.json");
  const resolved = (schema) =>
    schema.$ref ? description.components.schemas[schema.$ref.split("/").at(-1)] : schema;
  const operations = Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) =>
      operationCard({ ...operation, path, method: method.toUpperCase() }, resolved),
    ),
  );
  return h(
    "div.page",
    heading(
      "HTTP API",
      description.info.description,
      h("a.button", { href: "/openapi.json", download: "openapi.json" }, "↓ openapi.json"),
    ),
    operations,
    h(
      "p.muted",
      "A refused request has a status from 400 to 499, and the body ",
      h("code", '{"error": "…"}'),
      ". A model or a playbook made here needs the token, sent as ",
      h("code", "Authorization: Bearer TOKEN"),
      ".",
    ),
  );
}

function operationCard(operation, resolved) {
  const { method, path, parameters = [], requestBody } = operation;
  const json = requestBody?.content["application/json"]?.schema;
  const form = requestBody?.content["multipart/form-data"]?.schema;
  const files = form ? resolved(form).required : requestBody && !json ? ["File"] : [];
  const example = json && resolved(json).examples[0];
  const { content, description: answered } = operation.responses["200"];
  const answer = content["application/json"]?.schema;
  const query = parameters.map(({ name, schema, description }) => line(name, schema, resolved, description));
  const shown = parameters
    .filter(({ name }) => name in EXAMPLES)
    .map(({ name }) => `${name}=${EXAMPLES[name]}`);
  const command = [
    `curl "${location.origin}${path}${shown.length ? `?${shown.join("&")}` : ""}"`,
    operation.security && '-H "Authorization: Bearer $LEXSMITH_TOKEN"',
    json && `--json '${JSON.stringify(example)}'`,
    form
      ? files.map((name) => `-F ${name}=@${name}.docx`).join(" ")
      : files.length && "--data-binary @document.docx",
    !answer && "--output redline.docx",
  ];
  return h(
    "section.card.operation",
    { "aria-label": operation.summary },
    h("div.inline", h("span.method", method), h("h2", h("code", path)), h("span.muted", operation.summary)),
    h(
      "div.columns",
      h(
        "div.stack",
        h("p", prose(operation.description)),
        query.length > 0 && [h("h3", "Query"), h("ul.schema", query)],
        requestBody && [
          h("h3", "Body"),
          json || form ? properties(json ?? form, resolved) : h("p", requestBody.description),
        ],
        h("h3", "Answer"),
        answer ? properties(answer, resolved) : h("p", answered),
      ),
      h("div.stack", h("pre", command.filter(Boolean).join(" \\\n  ")), trial(operation, example, files)),
    ),
  );
}

// One file is the body itself, and several are a form.
function trial({ method, path, parameters = [] }, example, files) {
  const body =
    example && h("textarea.code", { rows: 6, spellcheck: "false" }, JSON.stringify(example, null, 2));
  const pickers = files.map((name) => h("input", { type: "file", name }));
  const inputs = parameters
    .filter(({ name }) => name !== "name")
    .map(({ name, schema }) => h("input", { name, placeholder: String(schema.default ?? "") }));
  const [status, answer] = [h("b", { role: "status" }), h("pre.answer", { hidden: true, tabindex: 0 })];
  let [asked, address] = [0, ""];
  const clear = () => {
    [status.textContent, answer.hidden] = ["", true];
    URL.revokeObjectURL(address);
    return ++asked;
  };
  for (const control of [body, ...pickers, ...inputs]) control?.addEventListener("input", clear);

  async function shown(response) {
    const name = response.headers.get("Content-Disposition")?.split("''")[1];
    if (name) {
      const [href, download] = [
        (address = URL.createObjectURL(await response.blob())),
        decodeURIComponent(name),
      ];
      return h("a", { href, download }, download);
    }
    const text = JSON.stringify(await response.json(), null, 2);
    return [text.slice(0, LONGEST_ANSWER), text.length > LONGEST_ANSWER && "\n…"];
  }

  async function send() {
    const own = clear();
    const query = new URLSearchParams(
      inputs.filter((input) => input.value).map((input) => [input.name, input.value]),
    );
    const form = new FormData();
    for (const picker of pickers) if (picker.files.length) form.set(picker.name, picker.files[0]);
    const file = pickers.length === 1 ? pickers[0].files[0] : null;
    if (file) query.set("name", file.name);
    const response = await fetch(`${path}?${query}`, {
      method,
      headers: example && { "Content-Type": "application/json" },
      body: pickers.length > 1 ? form : (body?.value ?? file),
    }).catch(() => {
      throw new Error("lexsmith does not answer. Start lexsmith serve again, then retry.");
    });
    const content = await shown(response);
    if (own !== asked) return;
    status.textContent = `${response.status} ${response.statusText}`;
    status.className = response.ok ? "" : "problem-text";
    fill(answer, content).hidden = false;
  }
  return [
    body && field("Body", body),
    pickers.map((picker) => field(picker.name, picker)),
    inputs.length > 0 &&
      h(
        "div.columns.tight",
        inputs.map((input) => field(input.name, input)),
      ),
    h("div.inline", action("button", "Try it", send), status),
    answer,
  ];
}

function properties(schema, resolved) {
  const inner = resolved(schema.items ?? schema);
  return h(
    "ul.schema",
    Object.entries(inner.properties).map(([name, property]) =>
      line(name, property, resolved, property.description),
    ),
  );
}

function line(name, schema, resolved, description) {
  const about = [
    h("code", name),
    " ",
    h("span.muted", typeOf(schema, resolved)),
    description && h("small", prose(description)),
  ];
  const hasParts = resolved(schema.items ?? schema).properties;
  return h("li", hasParts ? h("details", h("summary", about), properties(schema, resolved)) : about);
}

function typeOf(reference, resolved) {
  const schema = resolved(reference);
  if (schema.anyOf) return schema.anyOf.map((option) => typeOf(option, resolved)).join(" or ");
  if (schema.enum) return schema.enum.join(", ");
  if (schema.items) return `list of ${typeOf(schema.items, resolved)}`;
  return schema.additionalProperties
    ? `map to ${typeOf(schema.additionalProperties, resolved)}`
    : schema.type;
}

const prose = (text) => text.split("`").map((piece, index) => (index % 2 ? h("code", piece) : piece));
