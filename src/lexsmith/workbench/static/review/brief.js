// Checking a brief's citations against the opinions of the workspace.

import { counted, fill, h } from "../dom.js";
import { action, complain, notify } from "../feedback.js";
import { DOCUMENT_TYPES, dropZone, hasType } from "../files.js";
import { download, keptCurrent, upload } from "../server.js";
import { titleOf } from "./cases.js";
import { section } from "./section.js";

const PATH = "/app/briefs";
const FORMATS = { docx: "Commented DOCX", xlsx: "XLSX", html: "HTML" };

// The server keeps no brief. These outlive the screen, and are checked again on the way back from an opinion.
let briefs = [];
document.getElementById("sign-out").addEventListener("click", () => (briefs = []));

export async function brief({ signal }) {
  const [status, results] = [h("p.muted", { role: "status" }), h("div.stack.cases")];

  async function check(entries) {
    briefs = entries;
    fill(results);
    for (const entry of entries) {
      fill(status, h("span.spinner"), `Checking ${entry.file.name}`);
      const found = await upload(PATH, entry).catch((error) => {
        entries.splice(entries.indexOf(entry), 1, null);
        complain(error);
      });
      if (briefs !== entries) return;
      if (found) results.append(result(entry.file, found));
    }
    fill(status);
  }
  check(briefs.filter(Boolean));
  const onFiles = (entries) =>
    entries.length ? check(entries) : notify("There is no document in that folder.");
  const hint = "It is not kept in the workspace.";
  const known = await keptCurrent(signal, "/app/documents", (listed) => {
    const count = listed.filter(({ scheme }) => scheme === "overruling").length;
    return h(
      count ? "p" : "p.warning",
      `A brief is checked against the workspace’s opinions, with your corrections. It has ${counted(count, "opinion")}. `,
      h("a", { href: "#/documents" }, "Add opinions"),
    );
  });
  const zone = dropZone({ title: "Drop a brief here", hint, accept: DOCUMENT_TYPES, onFiles });
  return section("brief", known, h("div.brief", zone), status, results);
}

function result(file, { overruled, places, cases_cited: cited, notices }) {
  const saving = ([extension, title]) =>
    (extension !== "docx" || hasType(file.name, ".docx")) &&
    action(
      "button",
      `↓ ${title}`,
      () => download(`${PATH}?${new URLSearchParams({ name: file.name, extension })}`, file),
      { "aria-label": `Download ${title}` },
    );
  const source = ({ file: opinion, in_part: inPart, reported, by, passage }) => {
    const [id, name] = opinion.split("/");
    const link = h("a", { href: `#/documents/${id}` }, name);
    const extent = `Overruled${inPart ? " in part" : ""}`;
    return [
      h("p", reported ? `${extent}${by ? ` by ${by}` : ""}, as reported in ` : `${extent} in `, link),
      passage && h("blockquote", passage),
    ];
  };
  const quoted = ({ text, start }) => h("blockquote", text, " ", h("small", places[start]));
  const item = (found) => {
    const [first, ...more] = found.cited_at.map(quoted);
    return h(
      "li.card.point",
      h(
        "div.inline",
        h("h3", titleOf(found)),
        h("span.tag.red", found.in_part ? "Overruled in part" : "Overruled"),
      ),
      found.matched_by === "name" && h("p.warning", "Matched by name alone: check that it is the same case."),
      h(
        "div.columns",
        h(
          "div.stack",
          h("p", "The brief says"),
          first,
          more.length > 0 && h("details", h("summary", counted(more.length, "more place")), more),
        ),
        h("div.stack", found.overrulings.map(source)),
      ),
    );
  };
  const tally = `It cites ${counted(cited, "case")}. The opinions show ${overruled.length || "none"} of them as overruled.`;
  return h(
    "section.stack",
    { "aria-label": file.name },
    h(
      "div.inline.spread",
      h("div", h("h2", file.name), h("p", tally)),
      h("div.inline", Object.entries(FORMATS).map(saving)),
    ),
    notices.map((notice) => h("p.warning", h("b", "Note: "), notice)),
    overruled.length > 0 && h("ol.stack", overruled.map(item)),
    h(
      "small",
      "Only the opinions in this workspace are known. This is not a citator: a case that is not listed may still have been overruled.",
    ),
  );
}
