"""Words right and seconds a page when contracts are read by OCR: python -m benchmarks.ocr

One page of each contract is turned into a picture, and read against its own text layer.
"""

import tempfile
import time
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from benchmarks.public_data import DATA
from lexsmith.documents.read import read_document

PAGE = 3
DOTS_PER_INCH = 200


def clean(picture):
    return picture


def worn(picture):
    """As from an office scanner: a degree crooked, blurred, grainy and compressed."""
    crooked = picture.rotate(1, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.8))
    grain = np.random.default_rng(0).normal(0, 12, crooked.size[::-1])
    return Image.fromarray((0.8 * np.asarray(crooked) + 30 + grain).clip(0, 255).astype(np.uint8))


def words(path):
    """With their case and punctuation. Only the shape of quotation marks is ignored."""
    return read_document(path).text.translate(str.maketrans("“”‘’", "\"\"''")).split()


def measure(contracts, spoil, folder):
    right = total = seconds = 0
    for contract in contracts:
        one_page = pdfium.PdfDocument.new()
        one_page.import_pages(pdfium.PdfDocument(contract), [PAGE - 1])
        one_page.save(folder / "text.pdf")
        picture = one_page[0].render(DOTS_PER_INCH / 72, grayscale=True).to_pil()
        spoil(picture).save(folder / "scan.pdf", resolution=DOTS_PER_INCH, quality=60)
        expected = words(folder / "text.pdf")
        start = time.process_time()
        found = words(folder / "scan.pdf")
        seconds += time.process_time() - start
        matches = SequenceMatcher(None, expected, found, autojunk=False).get_matching_blocks()
        right, total = right + sum(match.size for match in matches), total + len(expected)
    print(
        f"{spoil.__name__:6} {len(contracts)} pages  {total:,} words  {right / total:.1%} right  "
        f"{seconds / len(contracts):.1f} processor seconds a page"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in (clean, worn):
            measure(sorted((DATA / "contracts").glob("*.pdf"))[::2], each, Path(scratch))
