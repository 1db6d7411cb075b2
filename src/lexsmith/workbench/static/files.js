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

// `onFiles` gets entries of {file, inFolder}.
export function dropZone({ title, hint, accept, onFiles }) {
  const wanted = ({ file, inFolder }) => !inFolder || isDocument(file.name);
  const picker = (attributes, inFolder) => {
    const onchange = () => {
      onFiles([...input.files].map((file) => ({ file, inFolder })).filter(wanted));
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

// Old formats are sent too, so that the server names them as unread.
function isDocument(name) {
  const types = [...DOCUMENT_TYPES.split(","), ".doc", ".docm", ".rtf", ".odt"];
  return !/^(\.|~\$)/.test(name) && types.some((type) => name.toLowerCase().endsWith(type));
}

async function filesIn(entry) {
  if (entry.isFile)
    return [{ file: await new Promise((resolve, reject) => entry.file(resolve, reject)), inFolder: true }];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesIn(inner)));
  }
}

const FORMAT_NAMES = { docx: "Commented DOCX", xlsx: "XLSX", html: "HTML", csv: "CSV", jsonl: "JSON Lines" };

export function downloadButtons(path, extensions, attributes = {}) {
  return extensions.map((extension) =>
    action("button", `↓ ${FORMAT_NAMES[extension]}`, () => download(`${path}/export/${extension}`), {
      "aria-label": `Download ${FORMAT_NAMES[extension]}`,
      ...attributes,
    }),
  );
}

export async function confirmDeletion({ id, name }, whatGoes, done) {
  const models = await get(`/app/documents/${id}/models`);
  const content = [
    h("p", `${whatGoes} This cannot be undone.`),
    models.length > 0 && [
      h("p", "These models were made from it, and are deleted too:"),
      h(
        "ul",
        models.map((model) => h("li", model.name)),
      ),
    ],
  ];
  askFirst(`Delete “${name}”?`, content, "Delete", () => ask("DELETE", `/app/documents/${id}`).then(done), {
    isDangerous: true,
  });
}
