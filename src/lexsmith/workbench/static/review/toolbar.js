// The document's name, its versions, its downloads, and reviewing it again.

import { counted, day, field, h, heading, select, table } from "../dom.js";
import { action, askFirst, notify, openDialog, whileBusy } from "../feedback.js";
import { DOCUMENT_TYPES, confirmDeletion, downloadButton, downloadButtons } from "../files.js";
import { ask, download, get, inOrder, upload } from "../server.js";
import { openUploaded } from "./list.js";

const pathOf = (view) => `/app/documents/${view.id}`;

export function toolbar(view, status, { choose, redraw, countToSend, isDismissed }) {
  const path = pathOf(view);
  const picker = h("input", { type: "file", hidden: true, accept: DOCUMENT_TYPES, onchange: addVersion });
  const next = h("button", { onclick: () => picker.click() }, "Add a version…");
  function addVersion() {
    const [file] = picker.files;
    picker.value = "";
    whileBusy(next, () =>
      inOrder(() => upload("/app/documents", { file }, { after: view.id })).then(openUploaded),
    );
  }

  const versions = select(
    view.versions.map(({ id, version, added }) => [id, `Version ${version}, ${day(added)}`]),
    view.id,
    { "aria-label": "Version", onchange: () => (location.hash = `#/documents/${versions.value}`) },
  );
  const facts = Object.entries(view.facts).map(([name, value]) => `${name}: ${value}`);
  const title = heading(
    view.name,
    facts.join(" · "),
    status,
    view.versions.length > 1 && versions,
    view.overviews.length > 0 &&
      h("button", { onclick: () => showSummary(view, choose, isDismissed) }, "Summary"),
    action("button", view.scheme === "contracts" ? "Model and side…" : "Model…", () =>
      reviewAgain(view, redraw),
    ),
    next,
    picker,
    action("button", "Rename or delete…", () => manage(view, redraw)),
  );
  async function downloadToSend() {
    await download(`${path}/export/docx`);
    notify(
      `The copy holds ${counted(countToSend(), "question")} for the other side, and none of your other notes.`,
    );
  }
  const downloads = h(
    "div.actions.downloads",
    view.is_docx &&
      view.scheme !== "contracts" &&
      downloadButton(`${path}/export/docx?internal=true`, "Commented DOCX"),
    view.is_docx &&
      view.scheme === "contracts" && [
        action("button", "↓ DOCX to send", downloadToSend, { "aria-label": "Download DOCX to send" }),
        downloadButton(`${path}/export/docx?internal=true`, "Internal DOCX", {
          title: "Every flag with its reason",
        }),
      ],
    downloadButtons(path, ["xlsx", "html"]),
  );
  return { title, downloads };
}

function sideMenu(view) {
  const named = ({ name, legal_name: legal }) => [
    name,
    legal && legal !== name ? `${name} (${legal})` : name,
  ];
  const sides = view.sides.length || !view.side ? view.sides : [{ name: view.side }];
  return select([["", "Neither"], ...sides.map(named)], view.side);
}

const SIDE_HINT =
  "Each flag then says whether it burdens or favours you, and the copy to send asks only about your burdens.";

export function askForSide(view, redraw) {
  const party = sideMenu(view);
  askFirst("Which side are you on?", field("Your side", party, SIDE_HINT), "Review", async () => {
    if (party.value)
      await ask("PUT", `${pathOf(view)}/model`, { model: view.model, party: party.value }).then(redraw);
  });
}

async function reviewAgain(view, redraw) {
  const { models } = await get("/app/models");
  const party = sideMenu(view);
  const fit = () => (party.disabled = models.find(({ id }) => id === model.value).scheme !== "contracts");
  const model = select(
    models.map(({ id, name }) => [id, name]),
    view.model,
    { onchange: fit },
  );
  fit();
  const content = [
    field("Model", model),
    field("Your side", party, SIDE_HINT),
    h("p.muted", "Your corrections are kept."),
  ];
  askFirst("Review again", content, "Review", () =>
    inOrder(() =>
      ask("PUT", `${pathOf(view)}/model`, { model: model.value, party: party.value || null }),
    ).then(redraw),
  );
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

function showSummary(view, choose, isDismissed) {
  const overviews = view.overviews.map((each) => ({
    ...each,
    rows: each.rows.filter(({ sentence }) => !isDismissed(sentence)),
  }));
  const row = ({ cells, sentence }) => [
    ...cells,
    sentence !== null && h("button.quiet", { onclick: () => (dialog.close(), choose(sentence)) }, "Show"),
  ];
  const section = ({ title, columns, rows, if_empty: ifEmpty }) =>
    (rows.length > 0 || ifEmpty) && [
      h("h3", title),
      rows.length ? table([...columns, ""], rows.map(row)) : h("p", ifEmpty),
    ];
  const close = h("div.actions", h("button", { onclick: () => dialog.close() }, "Close"));
  const dialog = openDialog("Summary", h("div.stack", overviews.map(section), close));
  dialog.classList.add("wide");
}
