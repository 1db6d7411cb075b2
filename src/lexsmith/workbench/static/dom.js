// Elements are built from text nodes only, so that no document's text can become markup.

export function h(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  return dressed(element, children);
}

export function svg(tag, ...children) {
  return dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

// Like `fill`, but children that stay are not touched, and so need no new layout.
export function arrange(element, children) {
  const wanted = new Set(children);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else element.insertBefore(child, next);
  }
}

// The first child may be an object of attributes and `on…` listeners.
function dressed(element, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
export const day = (moment) => DAYS.format(new Date(moment));

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

export function select(options, chosen, attributes = {}) {
  return h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

export function heading(title, subtitle, ...actions) {
  document.title = `${title} · lexsmith`;
  return h(
    "header.heading",
    h("div", h("h1", title), subtitle && h("p.muted", subtitle)),
    h("div.actions", actions),
  );
}

export function table(columns, rows, { keepsColumns = false } = {}) {
  const head = h(
    "tr",
    columns.map((name) => h("th", { scope: "col" }, name || h("span.unseen", "Actions"))),
  );
  return h(
    keepsColumns ? "div.card.flush" : "div.card.flush.listed",
    // It scrolls sideways on a narrow screen, which must work by keyboard too.
    { tabindex: 0 },
    h(
      "table",
      h("thead", head),
      h(
        "tbody",
        rows.map((cells) =>
          h(
            "tr",
            cells.map((cell, index) => h("td", { "data-column": columns[index] }, cell)),
          ),
        ),
      ),
    ),
  );
}
