// Requests to the server, and the order in which changes reach it.

import { fill, h } from "./dom.js";

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function answered(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  let response;
  try {
    response = await fetch(path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: isJson ? { "Content-Type": "application/json" } : {},
    });
  } catch {
    throw new Refusal("lexsmith does not answer. Start lexsmith serve again, then retry.", 0);
  }
  if (response.status === 401)
    throw new Refusal("You are signed out. Open the address that lexsmith serve printed, then retry.", 401);
  if (!response.ok) {
    const problem = await response.json().catch(() => ({ error: response.statusText }));
    throw new Refusal(problem.error, response.status);
  }
  return response;
}

export async function ask(method, path, body) {
  return (await answered(method, path, body)).json();
}

export const get = (path) => ask("GET", path);

// `path` is the file's within the folder that was chosen, which tells namesakes apart.
export async function upload(address, { file, path }, options) {
  const limit = (await get("/app/settings")).upload_bytes;
  if (file.size > limit)
    throw new Refusal(`${file.name}: over the limit of ${limit / 1e6} MB. Split it.`, 413);
  return ask("POST", `${address}?${new URLSearchParams({ name: path || file.name, ...options })}`, file);
}

export const announceChange = () => dispatchEvent(new Event("workspacechange"));

// If the server has gone, the person's next action says so.
export function onChange(signal, update) {
  for (const name of ["workspacechange", "focus"])
    addEventListener(name, () => update().catch(() => {}), { signal });
}

// An element that is drawn anew whenever an upload, a job or another tab has changed what `address` gives.
export async function keptCurrent(signal, address, draw) {
  const element = h("div.stack");
  let [shown, asked] = [null, 0];
  async function update() {
    const own = ++asked;
    const text = await (await answered("GET", address)).text();
    if (own === asked && text !== shown) fill(element, draw(JSON.parse((shown = text))));
  }
  onChange(signal, update);
  await update();
  return element;
}

let lastChange = Promise.resolve();
let unsaved = 0;

// Changes are sent one after another, so that a quick second one cannot overtake the first.
export function inOrder(change) {
  unsaved += 1;
  const result = lastChange.then(change).finally(() => (unsaved -= 1));
  lastChange = result.catch(() => {});
  return result;
}

addEventListener("beforeunload", (event) => {
  // Leaving a field is what saves it.
  document.activeElement?.blur();
  if (unsaved) event.preventDefault();
});

// With a `file`, the download is made from it.
export async function download(path, file) {
  await lastChange;
  const response = await answered(file ? "POST" : "GET", path, file);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
