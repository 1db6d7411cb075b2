// Choosing, downloading and deleting files.

import { h } from "./dom.js";
import { action, askFirst } from "./feedback.js";
import { ask, download, get } from "./server.js";

export const DOCUMENT_TYPES = ".docx,.pdf,.html,.htm,.xhtml,.md,.markdown,.txt";
export const TABLE_TYPES = ".csv,.tsv,.xlsx,.json,.jsonl,.ndjson,.parquet";

// A file that misses a drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

// `onFiles` gets entries of {file, path, inFolder}.
export function dropZone({ title, hint, accept, onFiles }) {
  const wanted = ({ file, inFolder }) => !inFolder || isDocument(file.name);
  const picker = (attributes, inFolder) => {
    const onchange = () => {
      onFiles(
        [...input.files].map((file) => ({ file, path: file.webkitRelativePath, inFolder })).filter(wanted),
      );
      input.value = "";
    };
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return input;
  };
  const [files, folder] = [
    picker({ multiple: true, accept }, false),
    picker({ webkitdirectory: true }, true),
  ];
  const ondrop = async (event) => {
    zone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : { file: item.getAsFile(), inFolder: false };
    });
    onFiles((await Promise.all(found)).flat().filter(wanted));
  };
  const zone = h(
    "div.drop",
    {
      ondrop,
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
    },
    h("b", title),
    h("small", hint),
    h(
      "div.actions",
      h("button", { onclick: () => files.click() }, "Choose files"),
      h("button", { onclick: () => folder.click() }, "Choose a folder"),
    ),
    files,
    folder,
  );
  return zone;
}

export const hasType = (name, types) => types.split(",").some((type) => name.toLowerCase().endsWith(type));

// What may be a document in another format is sent too, so that the server names it as unread.
function isDocument(name) {
  const others = ".doc,.docm,.rtf,.odt,.pages,.wpd,.eml,.msg,.tif,.tiff,.png,.jpg,.jpeg,.heic";
  return !/^(\.|~\$)/.test(name) && hasType(name, `${DOCUMENT_TYPES},${others}`);
}

async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath, inFolder: true }];
  }
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesIn(inner)));
  }
}

const FORMAT_NAMES = { xlsx: "XLSX", html: "HTML", csv: "CSV", jsonl: "JSON Lines" };

export function downloadButton(address, title, attributes = {}) {
  return action("button", `↓ ${title}`, () => download(address), {
    "aria-label": `Download ${title}`,
    ...attributes,
  });
}

export function downloadButtons(path, extensions, attributes = {}) {
  return extensions.map((extension) =>
    downloadButton(`${path}/export/${extension}`, FORMAT_NAMES[extension], attributes),
  );
}

// `whatGoes` words the losses that the server counts.
export async function confirmDeletion({ id, name }, whatGoes, done, options = {}) {
  const [path, query] = [`/app/documents/${id}`, new URLSearchParams(options)];
  const losses = await get(`${path}/losses?${query}`);
  const content = [
    h("p", `${whatGoes(losses)} This cannot be undone.`),
    losses.models.length > 0 && [
      h("p", "These models were made from it, and are deleted too:"),
      h(
        "ul",
        losses.models.map((model) => h("li", model)),
      ),
    ],
  ];
  askFirst(`Delete “${name}”?`, content, "Delete", () => ask("DELETE", `${path}?${query}`).then(done), {
    isDangerous: true,
  });
}
