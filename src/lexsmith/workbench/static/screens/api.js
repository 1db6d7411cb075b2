// The OpenAPI description, as a page on which each request can be tried.

import { field, fill, h, heading } from "../dom.js";
import { action } from "../feedback.js";
import { get } from "../server.js";

const LONGEST_ANSWER = 20_000;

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
      ". A model trained here needs the token, sent as ",
      h("code", "Authorization: Bearer TOKEN"),
      ".",
    ),
  );
}

function operationCard(operation, resolved) {
  const { method, path, parameters = [], requestBody } = operation;
  const json = requestBody?.content["application/json"]?.schema;
  const example = json && resolved(json).examples[0];
  const query = parameters.map(({ name, schema, description }) => line(name, schema, resolved, description));
  const command = [
    `curl "${location.origin}${path}${requestBody && !json ? "?name=document.docx" : ""}"`,
    operation.security && '-H "Authorization: Bearer $LEXSMITH_TOKEN"',
    json && `--json '${JSON.stringify(example)}'`,
    requestBody && !json && "--data-binary @document.docx",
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
        requestBody && [h("h3", "Body"), json ? properties(json, resolved) : h("p", requestBody.description)],
        h("h3", "Answer"),
        properties(operation.responses["200"].content["application/json"].schema, resolved),
      ),
      h("div.stack", h("pre", command.filter(Boolean).join(" \\\n  ")), trial(operation, example)),
    ),
  );
}

function trial({ method, path, parameters = [], requestBody }, example) {
  const body = example
    ? h("textarea.code", { rows: 6, spellcheck: "false" }, JSON.stringify(example, null, 2))
    : requestBody && h("input", { type: "file" });
  const inputs = parameters
    .filter(({ name }) => name !== "name")
    .map(({ name, schema }) => h("input", { name, placeholder: String(schema.default ?? "") }));
  const [status, answer] = [h("b", { role: "status" }), h("pre.answer", { hidden: true, tabindex: 0 })];
  let asked = 0;
  const clear = () => {
    [status.textContent, answer.hidden] = ["", true];
    return ++asked;
  };
  for (const control of [body, ...inputs]) control?.addEventListener("input", clear);

  async function send() {
    const own = clear();
    const query = new URLSearchParams(
      inputs.filter((input) => input.value).map((input) => [input.name, input.value]),
    );
    const file = body?.files?.[0];
    if (file) query.set("name", file.name);
    const headers = example && { "Content-Type": "application/json" };
    const response = await fetch(`${path}?${query}`, {
      method,
      headers,
      body: example ? body.value : file,
    }).catch(() => {
      throw new Error("lexsmith does not answer. Start lexsmith serve again, then retry.");
    });
    const text = JSON.stringify(await response.json(), null, 2);
    if (own !== asked) return;
    status.textContent = `${response.status} ${response.statusText}`;
    status.className = response.ok ? "" : "problem-text";
    fill(answer, text.slice(0, LONGEST_ANSWER), text.length > LONGEST_ANSWER && "\n…").hidden = false;
  }
  return [
    body && field(example ? "Body" : "File", body),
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
