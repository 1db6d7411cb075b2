import zipfile

import pytest
from document_files import paragraph, write_docx

from lexsmith.core.errors import InputError
from lexsmith.documents import limits
from lexsmith.documents.folders import OUTPUT_MARK
from lexsmith.documents.read import find_sources, read_document, read_documents

TEXT = "1. Fees\n\nThe “Buyer” shall pay €5 – no more.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    path = tmp_path / "CONTRACT.TXT"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_document(path).text == TEXT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "holds no text"),
        ("a.html", b"<img src='scan.png'>", "holds no text"),
        ("a.txt", bytes(range(256)) * 3, "not text"),
        ("a.pdf", b"%PDF-1.7 cut short", "damaged"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as DOCX"),
        ("a.odt", b"PK\x03\x04", ".odt files are not read"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_of_the_folder_is_read(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "b.txt").write_text(TEXT, encoding="utf-8")
    failures = []
    assert [document.text for document in read_documents([tmp_path], failures)] == [TEXT]
    (failure,) = failures
    assert failure.startswith(str(tmp_path / name))
    assert cause in failure


def test_folders_are_searched_in_order_without_lock_files(tmp_path):
    for name in ("b.PDF", "~$a.docx", ".hidden/c.txt", "sub/a.md", "list.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_sources([tmp_path, tmp_path / "b.PDF"])
    assert [source.path for source in found] == [tmp_path / "b.PDF", tmp_path / "sub/a.md"]


def test_missing_files_and_empty_folders_are_failures(tmp_path):
    failures = []
    assert not list(read_documents([tmp_path, tmp_path / "absent.txt"], failures))
    assert "files in this folder" in failures[0]
    assert "no such file" in failures[1]


def test_the_unzipped_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNZIPPED_BYTES", limits.MB)
    path = write_docx(tmp_path / "a.docx", paragraph("Buyer shall pay."))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/blank.bmp", bytes(2 * limits.MB))
    with pytest.raises(InputError, match=r"unzipped size is 2\.0 MB, over the limit of 1 MB"):
        read_document(path)


def test_the_length_is_limited(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("pay " * (limits.CHARACTERS // 4 + 1))
    with pytest.raises(InputError, match="5,000,000 characters"):
        read_document(path)


def test_every_sample_contract_is_read(shared_data):
    failures = []
    documents = list(read_documents([shared_data / "contracts"], failures))
    assert documents
    assert not failures
    for document in documents:
        assert all(document.text[s.start : s.end] == s.text for s in document.sentences)
        assert not any("Source: " in s.text or "\ufffd" in s.text for s in document.sentences)


@pytest.mark.parametrize("name", ["a.eml", "a.MSG", "a.heic", "a.zip", "a.png"])
def test_a_document_that_cannot_be_read_is_named_in_a_folder(tmp_path, name):
    (tmp_path / name).write_bytes(b"Buyer shall pay.")
    (tmp_path / "b.txt").write_text(TEXT, encoding="utf-8")
    failures = []
    assert len(list(read_documents([tmp_path], failures))) == 1
    assert [failure.split(": ")[0] for failure in failures] == [str(tmp_path / name)]


def test_our_own_output_is_read_only_if_it_is_named(tmp_path):
    (tmp_path / "a.html").write_text('<meta name="generator" content="lexsmith"><p>Buyer shall pay.')
    for name in ("ours.docx", "theirs.docx"):
        write_docx(tmp_path / name, paragraph("Buyer shall pay."))
    with zipfile.ZipFile(tmp_path / "ours.docx", "a") as archive:
        archive.comment = OUTPUT_MARK
    for name in ("a.csv", "a.xlsx", "a.json"):
        (tmp_path / name).write_text("Buyer shall pay.")
    assert [source.path.name for source in find_sources([tmp_path])] == ["theirs.docx"]
    assert len(list(read_documents([tmp_path / "a.html", tmp_path / "ours.docx"], []))) == 2


def test_the_pictures_of_a_saved_web_page_are_passed_over(tmp_path):
    for name in ("terms.html", "terms_files/logo.png", "scanned_files/page.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [source.path.name for source in find_sources([tmp_path])] == ["page.png", "terms.html"]


def test_a_document_shows_itself_in_brief_and_as_a_frame(tmp_path):
    (path := tmp_path / "terms.txt").write_text("Buyer shall pay. Vendor may leave.")
    document = read_document(path)
    assert repr(document) == f"<Document: {path}, 2 sentences>"
    assert document.to_frame()["text"].to_list() == ["Buyer shall pay.", "Vendor may leave."]
