import pytest
from document_files import lines, paragraph, run, text_at, write_docx, write_pdf

from lexsmith.documents.read import document_from_text, read_document
from lexsmith.reviewing.opinions.prose import Prose
from lexsmith.reviewing.opinions.voices import find_voices

MAJORITY = (
    "JUSTICE HALE delivered the opinion of the Court.\n\nThe notice was never served.[1] We reverse.\n\n"
)


def voices(text):
    prose = Prose(document_from_text(text) if isinstance(text, str) else read_document(text))
    return dict(zip(prose.sentences, find_voices(prose), strict=True))


@pytest.mark.parametrize(
    ("heading", "voice"),
    [
        ("MR. JUSTICE AMES, with whom MR. JUSTICE ORR joins, dissenting.", "dissent"),
        ("*24 Justice Ames, concurring in the judgment.", "concurrence"),
        ("AMES, Circuit Judge, concurring in part and dissenting in part:", "dissent"),
        ("Ames, P.J. (dissenting).", "dissent"),
        ("AMES, J., Concurring and Dissenting.—", "dissent"),
        ("Ames, Presiding Judge,\nconcurring specially.", "concurrence"),
        ("Judge AMES dissenting.", "dissent"),
        ("DISSENT", "dissent"),
        ("Concurring Opinion by Ames, J.", "concurrence"),
        ("MR. JUSTICE AMES.", "separate opinion"),
        ("I respectfully dissent.", "dissent"),
        ("Justice Ames, dissenting in Marsh, took another view.", "majority"),
        ("JUSTICE AMES, concurring in the result, criticized that rule.", "majority"),
        ("See Marsh v. Tull, 12 U.S. 345, 350 (Ames, J., dissenting).", "majority"),
        ("AMES and ORR, JJ., concur.", "majority"),
    ],
)
def test_headings(heading, voice):
    assert voices(f"{MAJORITY}{heading}\n\nThe rule is old.")["The rule is old."] == voice


def test_the_syllabus_and_a_plurality():
    found = voices(
        "Syllabus\n\nThe notice is held bad.\n\nJUSTICE ORR, agreeing in the result, concluded that it was "
        "late.\n\n"
        "JUSTICE HALE announced the judgment of the Court.\n\nThe notice was never served. It was lost. We "
        "reverse."
    )
    assert list(found.values())[1:5] == ["syllabus", "concurrence", "plurality", "plurality"]


def test_a_dissent_may_follow_the_majoritys_notes():
    found = voices(f"{MAJORITY}Footnotes\n\n[1] It was posted.\n\nJUSTICE AMES, dissenting.\n\nIt was read.")
    assert (found["It was posted."], found["It was read."]) == ("majority", "dissent")


def test_a_note_at_the_end_has_the_voice_that_calls_it():
    found = voices(
        f"{MAJORITY}JUSTICE AMES, dissenting.\n\nIt was served.[1]\n\nNOTES\n\n[1] It was posted.\n\n[1] It "
        f"was read."
    )
    assert (found["It was posted."], found["It was read."]) == ("majority", "dissent")


def test_footnotes_of_a_word_file_and_of_a_pdf(tmp_path):
    texts = [
        "The notice was never served on the tenant.",
        "JUSTICE AMES, dissenting.",
        "It was served in time.",
    ]
    notes = ["It was posted on the door.", "It was read by the tenant."]
    calls = ['<w:r><w:footnoteReference w:id="1"/></w:r>', "", '<w:r><w:footnoteReference w:id="2"/></w:r>']
    write_docx(
        tmp_path / "a.docx",
        "".join(paragraph(run(text) + call) for text, call in zip(texts, calls, strict=True)),
        footnotes="".join(
            f'<w:footnote w:id="{n}">{paragraph(note)}</w:footnote>' for n, note in enumerate(notes, 1)
        ),
    )
    feet = [text_at(72, 80, f"{n} {note}", size=8) for n, note in enumerate(notes, 1)]
    write_pdf(tmp_path / "a.pdf", lines(texts[0]) + feet[0], lines(*texts[1:]) + feet[1])
    for name in ("a.docx", "a.pdf"):
        found = voices(tmp_path / name)
        assert [found[note] for note in notes] == ["majority", "dissent"]
