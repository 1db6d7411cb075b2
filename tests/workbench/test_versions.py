import pytest

from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.versions import name_key

PARTIES = 'This Agreement is between {} Ltd ("Vendor") and Birch Inc. ("Customer").'
TERMS = [f"Vendor shall deliver {count} crates on Monday." for count in ("two", "three", "four", "five")]


@pytest.fixture
def add(workspace, upload):
    def add(name, terms=TERMS, vendor="Alder", **options):
        return workspace.documents.add(upload(name, "\n\n".join([PARTIES.format(vendor), *terms])), **options)

    return add


def listed(workspace):
    return [(each["folder"], each["name"], each["version"]) for each in workspace.documents.listed()]


def test_a_revision_is_the_next_version_and_keeps_what_was_decided(workspace, add):
    documents, first = workspace.documents, add("MSA.txt", side="Vendor")
    documents.correct(first, 1, Correction("clearly_unfair", "Crates", "Why two?"))
    documents.correct(first, 2, Correction("clearly_unfair"))
    documents.rename(first, "Alder deal")
    terms = ["Customer shall wait.", TERMS[0], TERMS[1].replace("three", "six"), *TERMS[2:]]
    opened = documents.open(add("MSA v2 final.txt", terms))
    assert listed(workspace) == [("", "Alder deal", 2)]
    assert opened.header["side"] == opened.annotator.reviewed.party == "Vendor"
    assert {n: (each.verdict, each.topic, each.question) for n, each in opened.corrections.items()} == {
        2: ("clearly_unfair", "Crates", "Why two?")
    }
    assert len(documents.open(first).corrections) == len(documents.verdicts_given(["contracts"])) == 2


def test_namesakes_are_told_apart(workspace, add):
    add("north/NDA.txt")
    add("south/NDA.txt")
    add("NDA.txt", vendor="Cedar")
    add("NDA.txt", vendor="Damson")
    assert listed(workspace) == [
        ("", "NDA (2).txt", 1),
        ("", "NDA.txt", 1),
        ("south", "NDA.txt", 1),
        ("north", "NDA.txt", 1),
    ]


def test_versions_can_be_joined_separated_and_deleted(workspace, add):
    documents, first = workspace.documents, add("a.txt", side="Customer")
    documents.correct(first, 1, Correction(question="Why two?"))
    second, third = add("b.txt", after=first), add("c.txt")
    documents.follow(third, first)
    assert listed(workspace) == [("", "a.txt", 3)]
    opened = documents.open(third)
    assert (opened.header["side"], opened.corrections[1].question) == ("Customer", "Why two?")
    documents.separate(first)
    assert [each["id"] for each in documents.versions(third)] == [second, third]
    workspace.delete_document(third, every_version=True)
    assert listed(workspace) == [("", "a.txt", 1)]


def test_only_marks_of_revision_are_ignored_in_a_name():
    names = ("MSA.docx", "MSA (1).docx", "msa_v2.1_FINAL.pdf", "MSA 2027-01-05 (reviewed).docx")
    assert set(map(name_key, names)) == {"msa"}
    assert name_key("NDA 1.docx") != name_key("NDA 2.docx")
