"""The largest documents that are read. Larger ones are refused before the work starts."""

from lexsmith.core.errors import InputError

MB = 1_000_000
FILE_BYTES = 100 * MB
TEXT_FILE_BYTES = 25 * MB
UNZIPPED_BYTES = 200 * MB
XML_PART_BYTES = 40 * MB
PDF_PAGES = 2_000
CHARACTERS = 5_000_000


def check_size(name: str, what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name}: too large: {what} is {size / MB:,.1f} MB, over the limit of {limit // MB} MB. "
            "Split the document."
        )


def check_pages(name: str, pages: int) -> None:
    if pages > PDF_PAGES:
        raise InputError(
            f"{name}: too large: {pages:,} pages, over the limit of {PDF_PAGES:,}. Split the document."
        )


def check_length(name: str, characters: int) -> None:
    if characters > CHARACTERS:
        raise InputError(
            f"{name}: too large: over the limit of {CHARACTERS:,} characters. Split the document."
        )
