import sys

import numpy as np
import pypdfium2 as pdfium
import pytest
from document_files import SCAN, lines, text_at, write_pdf
from PIL import Image

from lexsmith.core.errors import InputError
from lexsmith.documents.read import read_document, read_documents

CLAUSE = ["Customer may terminate this Agreement at any time,", "for any reason and without notice."]
STAMPS = lines(*["This copy was downloaded from the contract register and is not controlled."] * 4, top=778)
PALE = SCAN.replace("ID x", "ID \xf5")
BODY = lines(*["Vendor shall provide the Services at the sites that are listed in the schedule."] * 10)


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


@pytest.fixture
def with_ocr():
    pytest.importorskip("rapidocr")


@pytest.fixture
def picture(tmp_path):
    """The clause, on a strip of paper 340 by 60 points."""
    page = pdfium.PdfDocument(write_pdf(tmp_path / "original.pdf", lines(*CLAUSE, x=20, top=35)))[0]
    return page.render(2, crop=(0, 0, 272, 732), grayscale=True).to_pil().copy()


def pasted(picture, x=72, y=300, size=(340, 60)):
    entries = f"/W {picture.width} /H {picture.height} /CS /G /BPC 8 /F /AHx"
    return f"q {size[0]} 0 0 {size[1]} {x} {y} cm BI {entries} ID {picture.tobytes().hex()}> EI Q\n"


def test_a_scanned_file_is_named_with_the_remedy(tmp_path, without_ocr):
    with pytest.raises(InputError, match=r"a\.pdf: scanned.*\[ocr\]"):
        read_document(write_pdf(tmp_path / "a.pdf", SCAN, SCAN + text_at(280, 40, "ACME-000017")))


@pytest.mark.parametrize(
    "kind", ["bare", "stamped", "stamped in the middle", "pasted", "on a background", "sideways"]
)
def test_a_scanned_page_is_named_and_the_rest_is_read(tmp_path, without_ocr, picture, kind):
    page = {
        "bare": SCAN,
        "stamped": SCAN + STAMPS,
        "stamped in the middle": SCAN + f"1 0 0 1 0 -300 cm {STAMPS}",
        "pasted": BODY + pasted(picture),
        "on a background": f"{PALE} {BODY} q 1 0 0 1 0 -150 cm {BODY} Q {pasted(picture)}",
        "sideways": BODY + pasted(picture.rotate(90, expand=True), x=200, y=100, size=(60, 340)),
    }[kind]
    failures = []
    (document,) = read_documents(
        [write_pdf(tmp_path / "a.pdf", lines("Buyer shall pay."), page, "")], failures
    )
    assert (document.sentences[0].text, document.unread_pages) == ("Buyer shall pay.", (2,))
    assert "page 2 was not read: scanned" in failures[0]


def test_a_letterhead_a_logo_and_a_background_are_no_scans(tmp_path, without_ocr, picture):
    logo = Image.fromarray(np.kron(np.eye(4), np.full((20, 20), 255)).astype(np.uint8))
    pages = (
        BODY + pasted(picture, y=10),
        BODY + pasted(logo, size=(150, 150)),
        PALE + lines(*CLAUSE, top=500),
    )
    assert read_document(write_pdf(tmp_path / "a.pdf", *pages)).unread == ()


def test_a_picture_needs_the_extra(tmp_path, without_ocr, picture):
    picture.save(tmp_path / "a.png")
    with pytest.raises(InputError, match=r"a\.png: a picture.*\[ocr\]"):
        read_document(tmp_path / "a.png")


def test_a_pasted_clause_is_recognised_in_its_place(tmp_path, with_ocr, picture):
    page = lines("Buyer shall pay.") + lines("Buyer shall insure.", top=200) + pasted(picture)
    document = read_document(write_pdf(tmp_path / "a.pdf", lines("Vendor shall ship."), page))
    assert [(s.page, s.text) for s in document.sentences[1:]] == [
        (2, "Buyer shall pay."),
        (2, " ".join(CLAUSE)),
        (2, "Buyer shall insure."),
    ]
    assert (document.ocr_pages, document.unread) == ((2,), ())
    assert document.notices == ("page 2 was read by OCR, which can misread words and figures.",)


@pytest.mark.parametrize(("name", "turn"), [("a.png", 0), ("a.JPG", 180), ("a.tif", 90), ("a.png", 272)])
def test_a_picture_is_recognised_whichever_way_up(tmp_path, with_ocr, picture, name, turn):
    picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(tmp_path / name)
    assert read_document(tmp_path / name).text == " ".join(CLAUSE)


def test_what_ocr_cannot_make_out_is_named(tmp_path, with_ocr):
    document = read_document(write_pdf(tmp_path / "a.pdf", lines("Buyer shall pay."), SCAN))
    assert (document.unread_pages, document.ocr_pages) == ((2,), ())
