"""`compare` on seeded edits of real contracts, and on a DOCX against its own PDF. Needs LibreOffice.

python -m benchmarks.compare [train|test] [CONTRACTS]
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import docx

from benchmarks.public_data import DATA, _records
from lexsmith.documents.read import document_from_text, read_document
from lexsmith.reviewing.contracts.compare.alignment import differences

EDITS = ("word", "word", "insertion", "deletion", "number", "number", "added", "removed", "moved")
_CONTROLS = re.compile(r"[\x00-\x1f]")


def paragraphs_of(text):
    document = document_from_text(text)
    paragraphs = (" ".join(text[each.start : each.end].split()) for each in document.paragraphs)
    return [_CONTROLS.sub("", each) for each in paragraphs]


def write(path, paragraphs):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Confidential draft"
    for paragraph in paragraphs:
        file.add_paragraph(paragraph)
    file.save(path)


def write_tables(path, paragraphs, draw, change=False):
    """Clauses between tables with narrow, merged and empty cells, repeated headers and tables within cells.

    With `change`, one figure and one word of each table differ.
    """
    file, words = docx.Document(), " ".join(paragraphs).split()
    file.sections[0].header.paragraphs[0].text = "Confidential draft"

    def phrase(most):
        start = draw.randrange(len(words))
        return " ".join(words[start : start + draw.randint(1, most)])

    for number, paragraph in enumerate(draw.sample([each for each in paragraphs if len(each) > 100], 4)):
        file.add_paragraph(paragraph)
        columns, rows = draw.randint(2, 9), draw.choice((3, 6, 25))
        table = file.add_table(rows, columns, style=draw.choice(("Table Grid", None)))
        for row in table.rows:
            for cell in row.cells:
                figure = draw.choice(("${:,}", "{}%", "{}")).format(draw.randrange(10 ** draw.randint(1, 6)))
                cell.text = draw.choice((phrase(3), phrase(3), phrase(25), figure, figure, "Yes", ""))
                cell.vertical_alignment = draw.choice((0, 0, 1, 3))
        if draw.random() < 0.5:
            table.rows[0]._tr.get_or_add_trPr().append(docx.oxml.OxmlElement("w:tblHeader"))
        if draw.random() < 0.5:
            table.cell(1, 0).merge(table.cell(*draw.choice(((2, 0), (1, 1)))))
        if columns < 4:
            for cell in table.cell(0, 1).add_table(2, 2)._cells:
                cell.text = phrase(4)
        table.cell(rows - 1, 0).text = f"${number + 1}{7777 if change else 1111}"
        table.cell(rows - 1, columns - 1).text = f"Paid by the {'otter' if change else 'walrus'} each month"
    file.save(path)


def edited(paragraphs, draw):
    """The new paragraphs, and for each edit its kind, words that mark its place, and the changed word."""
    result, edits, whole = list(paragraphs), [], " ".join(paragraphs)
    # Five plain words that the contract has once mark the place of an edit.
    marks = {
        index: found
        for index, paragraph in enumerate(paragraphs)
        if len(paragraph) > 150
        and (found := re.search(r"(?<= )((?:[a-z]+ ){5})([a-z]{3,}) ", paragraph))
        and whole.count(found[1]) == 1
    }
    for kind, index in zip(EDITS, draw.sample(sorted(marks), min(len(EDITS), len(marks))), strict=False):
        paragraph, mark = paragraphs[index], marks[index]
        number = re.search(r"(?<=[($])\d\d+|\d+(?= days|%)", paragraph[10:])
        if kind == "number" and number:
            result[index] = paragraph[: 10 + number.start()] + "777" + paragraph[10 + number.end() :]
            edits.append((kind, "777", "777"))
        elif kind == "added":
            result[index] += "\nThe walrus shall be audited each quarter at the cost of the carpenter."
            edits.append((kind, "walrus", "walrus"))
        elif kind in ("removed", "moved"):
            result[index] = ""
            if kind == "moved":
                result[max(marks, key=lambda other: abs(other - index))] += "\0"
                moved = paragraph
            edits.append((kind, mark[1].strip(), mark[2]))
        else:
            word = {"insertion": f"not {mark[2]}", "deletion": ""}.get(kind, "otter")
            result[index] = paragraph[: mark.start(2)] + word + paragraph[mark.end(2) :]
            edits.append((kind, mark[1].strip(), "not" if kind == "insertion" else mark[2]))
    text = "\n".join(result)
    if "\0" in text:
        text = text.replace("\0", f"\n{moved}")
    return [line for line in text.split("\n") if line], edits


def score(old, new, edits):
    counts, explained = Counter(), set()
    pairs = differences(old, new)
    texts = [
        " ".join(
            [*(old.sentences[at].plain for at in pair.old), *(new.sentences[at].plain for at in pair.new)]
        )
        for pair in pairs
    ]
    for kind, mark, word in edits:
        holding = [at for at, text in enumerate(texts) if mark in text]
        explained.update(holding)
        found = [
            pairs[at]
            for at in holding
            if pairs[at].moved or any(word in f"{each.old} {each.new}" for each in pairs[at].words)
        ]
        wanted = kind if kind in ("added", "removed", "moved") else "changed"
        counts.update(edits=1, found=bool(found), right_kind=any(pair.kind == wanted for pair in found))
    # A paragraph that came or went may be reported in several pieces.
    counts["other"] = sum(pair.kind == "changed" for at, pair in enumerate(pairs) if at not in explained)
    return counts


def main(part="test", count="20"):
    draw = random.Random(0)
    records = [
        each for each in _records(DATA / "cuad" / f"{part}.jsonl.gz") if 10_000 < len(each["text"]) < 90_000
    ]
    with tempfile.TemporaryDirectory() as name:
        folder, all_edits = Path(name), []
        for number, record in enumerate(draw.sample(records, int(count))):
            paragraphs = paragraphs_of(record["text"])
            changed, edits = edited(paragraphs, draw)
            write(folder / f"old{number}.docx", paragraphs)
            write(folder / f"new{number}.docx", changed)
            all_edits.append(edits)
            for stem, change in (("tables", False), ("retabled", True)):
                write_tables(folder / f"{stem}{number}.docx", paragraphs, random.Random(number), change)
        forms = sorted((DATA / "contracts").glob("*.docx"))
        made = sorted(path for path in folder.glob("*.docx") if not path.name.startswith("old"))
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", name, *made, *forms]
        subprocess.run(command, check=True, capture_output=True)
        pdfs = {path.stem: read_document(folder / f"{path.stem}.pdf") for path in [*made, *forms]}
        files = {path.stem: read_document(path) for path in [*folder.glob("*.docx"), *forms]}
    for label, new in (("DOCX against DOCX", files), ("DOCX against PDF", pdfs)):
        scores = (score(files[f"old{at}"], new[f"new{at}"], edits) for at, edits in enumerate(all_edits))
        print(label, dict(sum(scores, Counter())))
    for label, stems in (
        ("paragraphs", [stem for stem in pdfs if stem.startswith("new")]),
        ("forms", [path.stem for path in forms]),
        ("tables", [stem for stem in pdfs if stem.startswith("tables")]),
    ):
        reported = [len(differences(files[stem], pdfs[stem])) for stem in stems]
        print(f"Its own PDF, {label}: {reported.count(0)} of {len(stems)} clean, {sum(reported)} changes")
    found = 0
    for at in range(int(count)):
        pairs = differences(files[f"tables{at}"], pdfs[f"retabled{at}"])
        gone = " ".join(each.old for pair in pairs for each in pair.words)
        found += min(4, gone.count("walrus")) + sum(f"{number}1111" in gone for number in range(1, 5))
    print(f"Edits within tables, against a PDF: {found} of {8 * int(count)} found")


if __name__ == "__main__":
    main(*sys.argv[1:])
