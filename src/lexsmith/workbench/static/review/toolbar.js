// What every screen of a document has: its name, its versions, its tabs and its downloads.

import { day, field, h, heading, select } from "../dom.js";
import { action, askFirst, notify, whileBusy } from "../feedback.js";
import { DOCUMENT_TYPES, confirmDeletion, downloadButton, downloadButtons } from "../files.js";
import { ask, download, get, inOrder, upload } from "../server.js";
import { openUploaded } from "./list.js";
import { reviewAgain } from "./reading.js";
import { tabs } from "./section.js";

const pathOf = (view) => `/app/documents/${view.id}`;
const TABS = {
  contracts: { overview: "Overview", text: "Text and flags", redline: "Redline", changes: "Changes" },
  overruling: { cases: "Overruled cases", text: "Text and flags" },
};

export function top(view, current, redraw, ...actions) {
  const isContract = view.scheme === "contracts";
  const address = (id, part) => `#/documents/${id}${part === "overview" ? "" : `/${part}`}`;
  const versions = select(
    view.versions.map(({ id, version, added }) => [id, `Version ${version}, ${day(added)}`]),
    view.id,
    { "aria-label": "Version", onchange: () => (location.hash = address(versions.value, current)) },
  );
  const facts = isContract ? { "Reviewed for": view.side, Playbook: view.checked_with } : view.facts;
  const about = Object.entries(facts)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
    .join(" · ");
  const entries = Object.entries(TABS[view.scheme] ?? {}).map(([part, label]) => [
    part,
    address(view.id, part),
    label,
  ]);
  return [
    heading(
      view.name,
      !entries.length && about,
      actions,
      view.versions.length > 1 && versions,
      action("button", isContract ? "Side and playbook…" : "Model…", () => reviewAgain(view, redraw)),
      addVersion(view),
      action("button", "Rename or delete…", () => manage(view, redraw)),
    ),
    entries.length > 0 &&
      h("div.tab-row", tabs("This document", entries, current), h("p.muted.excerpt", about)),
    view.doubt && h("p.warning", h("b", "This review is no all-clear. "), view.doubt),
    view.notices.length > 0 &&
      h(
        "div.notes",
        { tabindex: 0 },
        view.notices.map((notice) => h("p.warning", h("b", "Note: "), notice)),
      ),
  ];
}

export function addVersion(view) {
  const onchange = () => {
    const [file] = picker.files;
    picker.value = "";
    whileBusy(button, () =>
      inOrder(() => upload("/app/documents", { file }, { after: view.id })).then(openUploaded),
    );
  };
  const picker = h("input", { type: "file", hidden: true, accept: DOCUMENT_TYPES, onchange });
  const button = h("button", { onclick: () => picker.click() }, "Add a version…");
  return [button, picker];
}

export function downloads(view, { withQuestions = true } = {}) {
  const path = pathOf(view);
  const questions = async () => {
    await download(`${path}/export/docx`);
    notify("The copy holds only questions for the other side. For tracked changes, use the redline.");
  };
  const internal = (label) =>
    downloadButton(`${path}/export/docx?internal=true`, label, { title: "Every flag with its reason" });
  const copies =
    view.scheme === "contracts"
      ? [
          withQuestions &&
            action("button", "↓ DOCX to send", questions, { "aria-label": "Download DOCX to send" }),
          internal("Internal DOCX"),
        ]
      : internal("Commented DOCX");
  return h("div.actions.downloads", view.is_docx && copies, downloadButtons(path, ["xlsx", "html"]));
}

async function manage(view, redraw) {
  const hasVersions = view.versions.length > 1;
  const others = hasVersions ? [] : (await get("/app/documents")).filter(({ id }) => id !== view.id);
  const name = h("input", { value: view.name, required: true, maxlength: 200 });
  const apart = h("input", { type: "checkbox" });
  const earlier = select([
    ["", "None"],
    ...others.map((each) => [each.id, [each.folder, each.name].filter(Boolean).join("/")]),
  ]);
  const remove = () =>
    confirmDeletion(
      { id: view.id, name: hasVersions ? `${view.name}, version ${view.version}` : view.name },
      () => "Its text and your corrections are removed from the workspace.",
      () => (dialog.close(), (location.hash = "#/documents")),
    );
  const content = [
    field("Name", name, `Uploaded as ${[view.folder, view.file].filter(Boolean).join("/")}`),
    hasVersions && h("label.check", apart, "This is no version of the others: list it apart"),
    others.length > 0 &&
      field("It is the next version of", earlier, "Decisions on unchanged sentences are carried over."),
    h("div.inline", action("button", hasVersions ? "Delete this version…" : "Delete…", remove)),
  ];
  const dialog = askFirst("This document", content, "Save", async () => {
    if (apart.checked || earlier.value)
      await ask("PUT", `${pathOf(view)}/series`, { after: Number(earlier.value) || null });
    if (name.value !== view.name) await ask("PUT", `${pathOf(view)}/name`, { name: name.value });
    redraw();
  });
}
