// All documents in one table, which can be sorted, and searched by name and by text.

import { counted, field, fill, h, number, select, table } from "../dom.js";
import { action, complain } from "../feedback.js";
import { confirmDeletion, downloadButton } from "../files.js";
import { announceChange, ask, get, keptCurrent } from "../server.js";
import { linkTo } from "./quoting.js";

const ROWS_AT_ONCE = 100;
const PAUSE_MILLISECONDS = 150;
const SOON_DAYS = 60;
const ORDER = new Intl.Collator(undefined, { numeric: true });

// A date without a time would be taken for midnight in Greenwich, which is the day before in America.
const noonOf = (date) => new Date(`${date}T12:00`);
// The day comes first, as in a contract's summary.
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const day = (moment) => h("span.unbroken", DAYS.format(new Date(moment)));
const dated = (date) => date && day(noonOf(date));

export function deadline({ deadline: date, deadline_is: what }) {
  const days = Math.round((noonOf(date) - new Date().setHours(12, 0, 0, 0)) / 86_400_000);
  const soon = days <= SOON_DAYS && [
    " ",
    h("span.tag.amber", days > 0 ? `in ${counted(days, "day")}` : "today"),
  ];
  return [h("b", dated(date)), soon, h("small.below", what)];
}

// For each column: its cell, the value that it is sorted by, and whether the highest come first.
const COLUMNS = {
  Contract: [named, (each) => each.name],
  Parties: [parties, (each) => each.parties],
  Starts: [(each) => dated(each.starts), (each) => each.starts],
  Ends: [(each) => dated(each.ends), (each) => each.ends],
  "Next deadline": [(each) => each.deadline && deadline(each), (each) => each.deadline],
  "Broken rules": [rules, (each) => (each.checked_with ? each.broken + each.missing / 1000 : null), true],
  Flags: [progress, (each) => each.unchecked, true],
  Added: [(each) => day(each.added), (each) => each.id, true],
};

// It outlives the screen, so that the table is as it was on the way back from a contract.
const state = { words: "", column: "Added", isDescending: true };

export async function documentTable(signal, models, sought) {
  state.words = sought ?? state.words;
  let [listed, hits, most, timer, isCatchingUp] = [[], {}, ROWS_AT_ONCE, null, false];
  const oninput = () => {
    [state.words, most] = [search.value, ROWS_AT_ONCE];
    clearTimeout(timer);
    timer = setTimeout(() => searchText().then(draw, complain), PAUSE_MILLISECONDS);
  };
  const search = h("input.finder", {
    type: "search",
    value: state.words,
    maxlength: 200,
    placeholder: "Search names, parties and text",
    "aria-label": "Search",
    oninput,
  });
  const sorting = select(
    Object.keys(COLUMNS).map((name) => [name, name]),
    state.column,
    { onchange: () => sortBy(sorting.value) },
  );
  const [tally, found] = [h("p.muted", { role: "status" }), h("div.stack.portfolio")];
  const calendar = downloadButton("/app/deals/calendar", "Calendar", {
    title: "The deadlines, for your calendar",
  });
  const bar = h(
    "div.inline.table-bar",
    h("h2", "Contracts"),
    tally,
    search,
    field("Sort by", sorting),
    calendar,
  );

  async function searchText() {
    const { words } = state;
    const answer =
      words.trim().length > 1 ? await get(`/app/deals/search?${new URLSearchParams({ words })}`) : {};
    if (words === state.words) hits = answer;
  }

  function sortBy(column) {
    state.isDescending = column === state.column ? !state.isDescending : Boolean(COLUMNS[column][2]);
    sorting.value = state.column = column;
    draw();
  }

  // What is not known comes last, whichever way the column runs.
  function compare(first, second) {
    const [a, b] = [first, second].map((each) => COLUMNS[state.column][1](each) ?? "");
    if (a === "" || b === "") return (a === "") - (b === "");
    return (typeof a === "number" ? a - b : ORDER.compare(a, b)) * (state.isDescending ? -1 : 1);
  }

  function sortable(element) {
    for (const cell of element.querySelectorAll("th:not(:last-child)")) {
      const column = cell.textContent;
      const onclick = () => (sortBy(column), found.querySelector("[aria-sort] button").focus());
      fill(cell, h("button", { onclick, "data-repeats": true }, column));
      if (column === state.column) cell.ariaSort = state.isDescending ? "descending" : "ascending";
    }
    return element;
  }

  function draw() {
    const words = state.words.trim().toLowerCase();
    const about = (each) => `${each.folder}/${each.name} ${each.parties}`.toLowerCase();
    const matches = listed.filter((each) => hits[each.id] || about(each).includes(words)).sort(compare);
    const { true: contracts = [], false: others = [] } = Object.groupBy(
      matches,
      (each) => each.scheme === "contracts",
    );
    const contract = (each) => [
      ...Object.values(COLUMNS).map(([cell]) => cell(each, hits[each.id])),
      removal(each),
    ];
    const modelOf = (each) => models.find(({ id }) => id === each.model)?.name ?? "A deleted model";
    const other = (each) => [
      named(each, hits[each.id]),
      progress(each),
      modelOf(each),
      day(each.added),
      removal(each),
    ];
    const stale = listed.filter((each) => each.is_stale).length;
    tally.textContent = [
      number(contracts.length) + (words && " found"),
      stale && `checking ${number(stale)} again…`,
    ]
      .filter(Boolean)
      .join(" · ");
    [bar.hidden, calendar.hidden] = [!listed.length, !listed.some((each) => each.ends)];
    calendar.disabled = stale > 0;
    const onclick = () => ((most += ROWS_AT_ONCE), draw());
    return fill(
      found,
      contracts.length > 0 &&
        sortable(table([...Object.keys(COLUMNS), ""], contracts.slice(0, most).map(contract))),
      others.length > 0 && [
        h("h2", "Opinions and other documents"),
        table(["Document", "Flags", "Model", "Added", ""], others.slice(0, most).map(other)),
      ],
      words && !matches.length && h("p.muted", "No document matches."),
      Math.max(contracts.length, others.length) > most &&
        h("button", { onclick }, `Show more of the ${number(matches.length)}`),
    );
  }

  async function catchUp() {
    isCatchingUp = true;
    await ask("POST", "/app/deals/catch-up").finally(() => (isCatchingUp = false));
    announceChange();
  }

  await searchText();
  const list = await keptCurrent(signal, "/app/documents", (now) => {
    if (listed.length && state.words) searchText().then(draw, complain);
    listed = now;
    if (!isCatchingUp && listed.some((each) => each.is_stale)) catchUp().catch(complain);
    return draw();
  });
  return [bar, list];
}

function named(each, hit) {
  return [
    h("a.name", { href: `#/documents/${each.id}` }, each.name),
    each.version > 1 && [" ", h("span.tag", `Version ${each.version}`)],
    h("small.below", [each.folder && `${each.folder}/`, each.subject].filter(Boolean).join(" · ")),
    each.doubt && h("small.doubt", `⚠ ${each.doubt}`),
    hit &&
      h(
        "p.hit",
        hit.pieces.map((piece, index) => (index % 2 ? h("mark", piece) : piece)),
        " ",
        linkTo(each, hit.sentence, hit.count > 1 ? `First of ${number(hit.count)}` : "Show"),
      ),
  ];
}

function parties(each) {
  const names = each.parties.split("; ").map((name) => h("span.excerpt.below", { title: name }, name));
  return [names, each.side && h("small.below", `You are ${each.side}`)];
}

function rules({ is_stale: isStale, checked_with: playbook, broken, missing, unclear }) {
  if (isStale || !playbook) return h("small", isStale ? "Checking…" : "No playbook");
  const counts = [
    [broken, "broken", "red"],
    [missing, "missing", "amber"],
    [unclear, "unclear", "grey"],
  ];
  const tags = counts
    .filter(([count]) => count)
    .map(([count, status, tone]) => h(`span.tag.${tone}`, `${count} ${status}`));
  return [h("span.counts", tags.length ? tags : h("span.tag.plain", "None")), h("small.below", playbook)];
}

function progress({ doubt, unchecked, flags }) {
  const done = flags ? `✓ ${number(flags)} checked` : !doubt && "None";
  return h("span.unbroken", unchecked ? `${number(unchecked)} to check` : done);
}

function removal(each) {
  const whatGoes = `${each.version > 1 ? "The text of all its versions" : "Its text"} and your corrections are removed from the workspace.`;
  const remove = () => confirmDeletion(each, () => whatGoes, announceChange, { every_version: true });
  return action("button.quiet", "Delete", remove, { "aria-label": `Delete ${each.name}` });
}
