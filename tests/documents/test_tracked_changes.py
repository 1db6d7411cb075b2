import random
import re
import zipfile

import docx
import pytest
from document_files import paragraph, run
from lxml import etree
from word_markup import (
    W,
    control,
    definition,
    field,
    in_list,
    instance,
    is_ours,
    level,
    name,
    section,
    table,
    text_box,
    tracked,
    with_ours_rejected,
    write_package,
)

from lexsmith.core.files import Destination
from lexsmith.documents.comments import Comment
from lexsmith.documents.read import read_document
from lexsmith.documents.tracked_changes import Edit, NewParagraph, read_before_changes, write_tracked_changes

NUMBERING = definition(1, level(0, "decimal", "%1.")) + instance(1, 1)
BOLD = "<w:b/>"
MADE_BOLD = f'{BOLD}<w:rPrChange w:id="0" w:author="Buyer"><w:rPr/></w:rPrChange>'
INSERTED_MARK = '<w:rPr><w:ins w:id="0" w:author="Buyer"/></w:rPr>'


def body_of(path):
    return etree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))


def random_document(rng, path):
    def words():
        return (
            " ".join(rng.choices(["fees", "shall", "Buyer", "not", "rise", "30"], k=rng.randint(1, 3))) + " "
        )

    def inline(depth=0):
        kinds = [
            lambda: run(words()),
            lambda: run(words(), rng.choice([BOLD, MADE_BOLD, "<w:vanish/>"])),
            lambda: f"<w:r><w:t>{words().strip()}</w:t><w:tab/><w:t>due</w:t><w:tab/></w:r>",
            lambda: tracked("ins", run(words()) + run(words(), BOLD)),
            lambda: tracked("del", run(words())),
            lambda: field("REF clause", words()),
            lambda: field("HYPERLINK x", words()),
            lambda: f'<w:fldSimple w:instr="REF x">{run(words())}</w:fldSimple>',
            lambda: f'<w:bookmarkStart w:id="0" w:name="b"/>{run(words())}<w:bookmarkEnd w:id="0"/>',
            lambda: f'<w:hyperlink w:anchor="b">{run(words())}{tracked("ins", run(words()))}</w:hyperlink>',
            lambda: control(inline(depth + 1) + run(words())),
        ]
        return rng.choice(kinds[: 2 if depth > 1 else None])()

    def content():
        return run("Seller ") + "".join(inline() for _ in range(rng.randint(1, 5))) + run("now.")

    def block():
        properties = rng.choice(["", in_list(1), '<w:jc w:val="both"/>', INSERTED_MARK, "<w:sectPr/>"])
        plain = paragraph(content(), properties)
        return rng.choice([plain, plain, plain, control(plain), table([content(), content()])])

    body = "".join(block() for _ in range(5)) + paragraph(
        content() + '<w:r><w:footnoteReference w:id="1"/></w:r>'
    )
    numbers = iter(range(100, 10_000))
    body = re.sub(r'w:id="\d+"(?= w:author)', lambda _: f'w:id="{next(numbers)}"', body)
    note = f'<w:footnote w:id="1">{paragraph(run(" Seller ") + run("may leave now."))}</w:footnote>'
    return write_package(path, body + section(), numbering=NUMBERING, footnotes=note)


def random_edits(rng, document):
    edits = []
    for each in document.paragraphs:
        words = document.text[each.start : each.end]
        first = each.start + len(re.match(r"(?:\S+\.\s|\[\d+\]\s)?", words)[0])
        cuts = sorted(rng.randint(first, each.end) for _ in range(4))
        if rng.random() < 0.15:
            edits.append(Edit(first, each.end, "", "Delete?"))
        else:
            for start, end in (cuts[:2], cuts[2:]):
                wording = rng.choice(["", "mutual ", " <both> parties", document.text[start:end] + " too"])
                edits.append(Edit(start, rng.choice([start, end, end]), wording, rng.choice(["", "Why?"])))
        for _ in range(rng.choice([0, 0, 1, 2])):
            like = rng.choice([None, rng.choice(document.paragraphs).start])
            edits.append(NewParagraph(each.end, f"Added {len(edits)} here.", "New.", like=like))
    return edits


def intended(document, edits):
    changes = [
        (e.start, e.end, e.text) if isinstance(e, Edit) else (e.after, e.after + 0.5, f"\n{e.text}")
        for e in edits
    ]
    text, position = "", 0
    for start, end, wording in sorted(changes, key=lambda change: change[:2]):
        text, position = text + document.text[position:start] + wording, max(position, int(end))
    return text + document.text[position:]


def unnumbered(text):
    lines = (" ".join(re.sub(r"^(?:\d+\.|\[\d+\])(?: |$)", "", line).split()) for line in text.splitlines())
    return [line for line in lines if line]


@pytest.mark.parametrize("seed", range(25))
def test_rejecting_restores_the_original_and_accepting_gives_the_wording(tmp_path, seed):
    rng, out = random.Random(seed), tmp_path / "out.docx"
    source = random_document(rng, tmp_path / "in.docx")
    document = read_document(source)
    edits = list(dict.fromkeys(random_edits(rng, document)))
    notes = [Comment(s.start, s.end, "Why?") for s in document.sentences[::3]]
    refused = [each.edit for each in write_tracked_changes(source, edits, Destination(out), notes)]
    made = [edit for edit in edits if edit not in refused]
    assert made
    assert with_ours_rejected(out) == with_ours_rejected(source)
    assert unnumbered(read_document(out).text) == unnumbered(intended(document, made))
    assert read_before_changes(out).text == (read_before_changes(source) or document).text
    body = body_of(out)
    identifiers = [each.get(f"{W}id") for each in body.iter() if each.get(f"{W}author")]
    assert len(identifiers) == len(set(identifiers))
    assert not [each for each in body.iter(f"{W}t") if list(each.iterancestors(f"{W}del"))]
    assert not [
        each for each in body.iter(f"{W}ins") if is_ours(each) and name(each.getparent()) in ("ins", "del")
    ]
    assert not [each for each in body.iter(f"{W}commentReference") if any(map(is_ours, each.iterancestors()))]
    assert len(docx.Document(out).comments) == len(notes) + sum(
        bool(e.comment) or e in refused for e in edits
    )


@pytest.fixture
def redline(tmp_path):
    def write(body, make_edits, **parts):
        source, out = (
            write_package(tmp_path / "in.docx", body, numbering=NUMBERING, **parts),
            tmp_path / "out.docx",
        )
        return out, write_tracked_changes(source, make_edits(read_document(source).text), Destination(out))

    return write


def replacing(old, new):
    return lambda text: [Edit(text.index(old), text.index(old) + len(old), new, "Please.")]


def ours(path, kind):
    return [
        "".join(each.itertext()) for each in body_of(path).iter(f"{W}{kind}") if is_ours(each) and len(each)
    ]


def test_only_the_words_that_differ_are_marked(redline):
    body = paragraph(
        run("Vendor", BOLD) + run(" may end it under ") + field("REF x", "9") + run(" on 10 days' notice.")
    )
    old = "Vendor may end it under 9 on 10 days' notice."
    out, refused = redline(
        body, replacing(old, "Either party may end it under 9 on 30 days' written notice.")
    )
    assert (refused, ours(out, "del")) == ([], ["Vendor", "10"])
    assert [words.strip() for words in ours(out, "ins")] == ["Either party", "30", "written"]
    assert [each.find(f".//{W}b") is not None for each in body_of(out).iter(f"{W}ins")] == [
        True,
        False,
        False,
    ]


def test_a_new_clause_is_numbered_and_formatted_like_its_neighbour(redline):
    clause = paragraph(run("Fees.", BOLD) + run(" Buyer shall pay them."), in_list(1))
    out, _ = redline(clause * 2, lambda text: [NewParagraph(5, "Buyer may audit.", heading="Audit.")])
    assert read_document(out).text.split("\n\n")[1:] == [
        "2. Audit. Buyer may audit.",
        "3. Fees. Buyer shall pay them.",
    ]
    assert [each.find(f".//{W}b") is not None for each in body_of(out).iter(f"{W}ins") if len(each)] == [
        True,
        False,
    ]


def test_a_deleted_clause_leaves_no_number_behind(redline):
    body = "".join(paragraph(words, in_list(1)) for words in ("It renews.", "It binds.", "It ends."))
    out, _ = redline(body, replacing("It renews.\n\n2. It binds.", ""))
    assert read_document(out).text == "1. It ends."


@pytest.mark.parametrize(
    ("body", "old", "reason"),
    [
        (paragraph(run("See ") + field("REF x", "Section 9")), "9", "part of a field"),
        (paragraph(control(run("Pay 9 now."), '<w:lock w:val="sdtContentLocked"/>')), "9", "locked"),
        (paragraph(control(run("Pay 9 now."), "<w:dataBinding/>")), "9", "fills in"),
        (paragraph(run("Pay.") + text_box("Pay 9 now.")), "9", "text box"),
        (paragraph("Pay.") + section(footer1="default"), "9", "the footer"),
        (paragraph("Pay now.", in_list(1)), "1", "automatic number"),
        (paragraph("Pay now.") + paragraph("Sign it."), "now.\n\nSign", "paragraph's end"),
    ],
)
def test_an_unsafe_edit_becomes_a_comment(redline, body, old, reason):
    out, (refused,) = redline(body, replacing(old, "30"), footer1=paragraph("Buyer must pay 9."))
    assert reason in refused.reason
    assert read_before_changes(out) is None
    assert next(iter(docx.Document(out).comments)).text.endswith("Please.\nProposed wording: “30”")


def test_reading_a_file_as_it_was_before_its_changes(tmp_path):
    struck = '<w:strike/><w:rPrChange w:id="3" w:author="Buyer"><w:rPr/></w:rPrChange>'
    moved = run("Fees are final.")
    body = (
        paragraph(
            run("Vendor is ") + tracked("ins", run("not ") + tracked("del", run("ever "))), INSERTED_MARK
        )
        + paragraph(tracked("del", run("always ")) + run("fully ", struck) + run("liable."), in_list(1))
        + paragraph(tracked("ins", run("It renews.")), in_list(1) + INSERTED_MARK)
        + paragraph(tracked("moveFrom", moved), in_list(1))
        + table(["It is new."]).replace("<w:tr>", "<w:tr><w:trPr><w:ins/></w:trPr>")
        + paragraph(tracked("moveTo", moved))
    )
    before = read_before_changes(write_package(tmp_path / "a.docx", body, numbering=NUMBERING))
    assert (before.text, before.notices) == ("1. Vendor is always fully liable.\n\n2. Fees are final.", ())


def test_edits_throughout_a_real_agreement(shared_data, tmp_path):
    source, out = shared_data / "contracts" / "common_paper_pilot_agreement.docx", tmp_path / "out.docx"
    document = read_document(source)
    edits = [
        Edit(s.start, s.end, s.text.replace("Provider", "each party"), "Mutual?") for s in document.sentences
    ]
    assert write_tracked_changes(source, edits, Destination(out)) == []
    assert read_document(out).text == document.text.replace("Provider", "each party")
    assert with_ours_rejected(out) == with_ours_rejected(source)
