// The document's text, with a span for each sentence.

import { h } from "../dom.js";

// The browser lays out only the sheets near the screen, which keeps a long contract quick.
const CHARACTERS_PER_SHEET = 6000;
const CHARACTERS_PER_LINE = 80;

export function paper(paragraphs, onSelect) {
  const spans = [];
  const block = ({ kind, depth, pieces }) => {
    const content = pieces.map((piece) =>
      Array.isArray(piece) ? (spans[piece[0]] = h("span", { "data-sentence": piece[0] }, piece[1])) : piece,
    );
    return h(`${kind === "heading" ? "h2" : "p"}.${kind}-block.depth-${Math.min(depth, 4)}`, content);
  };

  const sheets = [];
  let [sheet, characters, page, row, cell] = [null, Infinity, null, null, null];
  for (const paragraph of paragraphs) {
    const [rowNumber, column] = paragraph.cell ?? [];
    if (row?.number !== rowNumber) row = null;
    if (characters > CHARACTERS_PER_SHEET && !row) [sheet, characters] = [h("div.sheet"), 0];
    if (sheets.at(-1) !== sheet) sheets.push(sheet);
    if (paragraph.page && paragraph.page !== page && !row)
      sheet.append(h("p.page-mark", `Page ${(page = paragraph.page)}`));
    const element = block(paragraph);
    if (paragraph.cell) {
      if (!row) [row, cell] = [{ number: rowNumber, element: sheet.appendChild(h("div.table-row")) }, null];
      if (cell?.column !== column) cell = { column, element: row.element.appendChild(h("div")) };
    }
    (paragraph.cell ? cell.element : sheet).append(element);
    characters += element.textContent.length + CHARACTERS_PER_LINE;
  }

  const onclick = ({ target }) => {
    // Selecting words to copy is not choosing a sentence.
    if (target.dataset.sentence && getSelection().isCollapsed) onSelect(Number(target.dataset.sentence));
  };
  return {
    spans,
    element: h(
      "article.paper",
      { onclick, tabindex: 0, "data-first": true, "aria-label": "The document" },
      h("div.leaf", sheets),
    ),
  };
}
