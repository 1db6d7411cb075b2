import json
import random

import openpyxl
import pytest
from document_files import lines, paragraph, run, text_at, write_docx, write_pdf
from selectolax.lexbor import LexborHTMLParser

import lexsmith
from lexsmith.documents.read import document_from_text, read_document
from lexsmith.reviewing.contracts.compare.alignment import differences

OPENING = 'This Agreement is between Quill Ltd ("Supplier") and Marram plc ("Customer").'
CLAUSES = [
    "Supplier shall host the platform in a secure data centre.",
    "Customer shall pay each invoice within thirty (30) days of receipt.",
    "Supplier's total liability shall not exceed $100,000.",
    "Either party may terminate this Agreement for convenience on 60 days' notice.",
    "The duties in Section 2 survive the end of this Agreement.",
    "This Agreement is governed by the laws of Ohio.",
]


def numbered(clauses):
    return "\n\n".join([OPENING, *(f"{number}. {clause}" for number, clause in enumerate(clauses, 1))])


def changes(old, new):
    pairs = differences(document_from_text(old), document_from_text(new))
    return [(pair.kind, [(each.old, each.new) for each in pair.words]) for pair in pairs]


def compared(tmp_path, new, **options):
    (tmp_path / "old.txt").write_text(numbered(CLAUSES))
    (tmp_path / "new.txt").write_text(new)
    return lexsmith.compare(tmp_path / "old.txt", tmp_path / "new.txt", **options)


def test_renumbering_is_no_change_even_in_references():
    added = "Supplier shall keep records for audit."
    new = numbered([added, *CLAUSES]).replace("Section 2", "Section 3")
    assert changes(numbered(CLAUSES), new) == [("added", [("", added)])]


def test_a_reference_that_points_elsewhere_is_a_change():
    old = numbered(CLAUSES)
    assert changes(old, old.replace("Section 2", "Section 3")) == [("changed", [("2", "3")])]


def test_a_moved_clause_shows_its_edits():
    new = numbered([*CLAUSES[1:], CLAUSES[0].replace("secure", "shared")]).replace("Section 2", "Section 1")
    assert changes(numbered(CLAUSES), new) == [("moved", [("secure", "shared")])]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("The fee is 1.50 a unit.", "The fee is 15.0 a unit.", [("1.50", "15.0")]),
        ("It covers the services.", "It covers the Services.", [("services", "Services")]),
        ("It pays “costs” - in full.", 'It pays "costs" – in full.', None),
        ("It pays the costs. It files a report.", "It pays the costs and files a report.", [(". It", "and")]),
        ("甲方应当在三十日内付款。", "甲方应当在六十日内付款。", [("三", "六")]),
    ],
)
def test_small_differences(old, new, words):
    assert changes(old, new) == ([("changed", words)] if words else [])


@pytest.mark.parametrize("seed", range(25))
def test_every_changed_word_is_found_and_no_other(seed):
    draw = random.Random(seed)
    vocabulary = [
        f"{first}{second}" for first in ("pay", "hold", "keep", "send") for second in "abcdefghijklm"
    ]
    old = [draw.choices(vocabulary, k=draw.randint(8, 20)) for _ in range(30)]
    new = [list(words) for words in old]
    edited, removed, *moved = draw.sample(range(5, 25), 4)
    new[edited][draw.randrange(8)] = "walrus"
    order = [*moved, *(at for at in range(30) if at not in (removed, *moved))]
    was, now = ([f"It may {' '.join(words)}." for words in each] for each in (old, [new[at] for at in order]))
    found = changes(numbered(was), numbered(now))
    assert sorted(kind for kind, _ in found) == ["changed", "moved", "moved", "removed"]
    assert {new for _, words in found for _, new in words} == {"walrus", ""}


def test_a_docx_and_its_pdf_do_not_differ(tmp_path):
    body = "".join(
        map(paragraph, ["1. Supplier shall not assign the non-exclusive licence.", "2. It pays 30 euros."])
    )
    printed = ["1. Supplier shall not as-", "sign the non-", "exclusive licence.", "2. It pays 30 euros."]
    docx = write_docx(tmp_path / "a.docx", body)
    assert not lexsmith.compare(docx, write_pdf(tmp_path / "a.pdf", lines(*printed))).changes
    edited = write_pdf(tmp_path / "b.pdf", lines(*printed[:-1], "2. It pays 80 euros."))
    assert [each.record()["words"] for each in lexsmith.compare(docx, edited).changes] == [
        [{"old": "30", "new": "80"}]
    ]


ROWS = [["Service", "Price"], ["Hosting of the infrastructure", "$30"], ["Support by telephone", "$60"]]


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        ("Hosting of the $30|infrastr|ucture|Support by $6|telephone 0", ["", ""]),
        ("Hosting of the $45|infrastr|ucture|Support by $60|telephone", ["30", "45"]),
        ("Hosting of the $30|infrastr|ucture|Support $60|telephone", ["by", ""]),
        ("Hosting of the infrastructure $60|Support by telephone $30", ["30 60", "60 30"]),
        ("Hosting of the infrastructure $60|Support by telephone $90", ["30 60", "60 90"]),
    ],
)
def test_a_printed_table_differs_only_by_its_words(tmp_path, printed, words):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in ROWS)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    docx = write_docx(
        tmp_path / "a.docx", f"{paragraph(CLAUSES[0])}<w:tbl>{table}</w:tbl>{paragraph(CLAUSES[1])}"
    )
    pdf = write_pdf(tmp_path / "a.pdf", lines(CLAUSES[0], "Service Price", *printed.split("|"), CLAUSES[1]))
    was, now = read_document(docx), read_document(pdf)
    for pairs, sides in ((differences(was, now), ("old", "new")), (differences(now, was), ("new", "old"))):
        told = (" ".join(getattr(each, side) for pair in pairs for each in pair.words) for side in sides)
        assert [" ".join(each.replace("$", "").split()) for each in told] == words


def test_a_figure_in_a_table_is_no_page_number(tmp_path):
    cells = [text_at(72, 500, "Seats for the"), text_at(72, 487, "support desk"), text_at(300, 500, "7")]
    cells += [text_at(72, 460, "Seats for the"), text_at(72, 447, "sales floor"), text_at(300, 460, "8")]
    page = lines(*CLAUSES[:2]) + "".join(cells)
    assert {"7", "8"} <= set(read_document(write_pdf(tmp_path / "a.pdf", page)).text.split())


def test_whom_a_change_helps_and_the_values_that_moved(tmp_path):
    new = numbered([*CLAUSES, "Supplier shall hold cyber insurance."]).replace("thirty (30)", "sixty (60)")
    new = new.replace("$100,000", "$50,000").replace("Either party", "Supplier").replace("Ohio", "Texas")
    result = compared(tmp_path, new, party="Quill").to_json()
    assert [each["favours"] for each in result["changes"]] == [
        "Customer",
        "Supplier",
        "Supplier",
        None,
        "Customer",
    ]
    assert result["changes"][0]["words"] == [{"old": "thirty (30)", "new": "sixty (60)"}]
    moved = {
        each["field"]: (each["old"]["value"], each["new"]["value"]) for each in result["summary_changes"]
    }
    assert moved["payment_period"] == ("P30D", "P60D") and moved["governing_law"] == ("Ohio", "Texas")
    assert json.dumps(result)


def test_a_flag_is_raised_one_way_and_settled_the_other(tmp_path):
    harsh = "Customer may terminate this Agreement at any time, for any reason and without notice."
    result = compared(tmp_path, numbered([*CLAUSES[:3], harsh, *CLAUSES[4:]]))
    assert [flag.text for flag in result.flags_raised] == [harsh] and not result.flags_settled
    back = lexsmith.compare(tmp_path / "new.txt", tmp_path / "old.txt")
    assert [flag.text for flag in back.flags_settled] == [harsh]


def test_a_change_that_was_not_tracked_is_pointed_out(tmp_path):
    def version(name, days, law, pending):
        struck = '<w:del w:id="1" w:author="A"><w:r><w:delText>30</w:delText></w:r></w:del>'
        inserted = f'<w:ins w:id="2" w:author="A">{run(days)}</w:ins>'
        payment = (
            run("Customer shall pay within ") + (struck + inserted if pending else run(days)) + run(" days.")
        )
        return write_docx(
            tmp_path / name, paragraph(payment) + paragraph(f"The laws of {law} govern this deal.")
        )

    new = version("new.docx", "60", "Texas", pending=True)
    for old in (version("clean.docx", "30", "Ohio", False), version("pending.docx", "45", "Ohio", True)):
        assert [change.tracked for change in lexsmith.compare(old, new).changes] == [True, False]


def test_outputs_show_the_words_as_text(tmp_path):
    new = numbered(CLAUSES[1:]).replace("Ohio", "<script>").replace("Section 2", "Section 1")
    compared(tmp_path, new, out=tmp_path / "changes.html")
    page = LexborHTMLParser((tmp_path / "changes.html").read_text())
    assert [each.text() for each in page.css("del, ins")] == [CLAUSES[0], "Ohio", "<script>"]
    assert page.css_first(".paper").text().split() == new.split()
    compared(tmp_path, new, out=tmp_path / "changes.xlsx")
    assert "[-Ohio-][+<script>+]" in str(
        list(openpyxl.load_workbook(tmp_path / "changes.xlsx").active.values)
    )


def test_bad_input_is_refused_by_name(tmp_path):
    with pytest.raises(lexsmith.InputError, match='no party is called "Nobody"'):
        compared(tmp_path, numbered(CLAUSES), party="Nobody")
    with pytest.raises(lexsmith.InputError, match=r"gone\.txt: no such file"):
        lexsmith.compare(tmp_path / "old.txt", tmp_path / "gone.txt")
    with pytest.raises(lexsmith.InputError, match=r"Use \.html"):
        compared(tmp_path, numbered(CLAUSES), out=tmp_path / "changes.docx")
