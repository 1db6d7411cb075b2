"""Time and peak memory of `lexsmith review` on long contracts, from the start of the process to its exit.

    python -m benchmarks.review_speed

Use an idle machine: processor time is shown beside clock
time so that a busy one can be told.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import docx

from benchmarks.processes import cost_of_command
from benchmarks.public_data import DATA
from lexsmith.documents.read import read_document

CONTRACTS = DATA / "contracts"
PDFS = ("manufacturing_sonos.pdf", "outsourcing_paratekpharmaceuticalsin.pdf")
WORDS_ON_50_PAGES = 25_000


def write_docx(path):
    """No public DOCX contract is long enough, so this one takes its paragraphs from a lease."""
    lease, copy, words = read_document(CONTRACTS / "lease.html"), docx.Document(), 0
    for paragraph in lease.paragraphs:
        if words < WORDS_ON_50_PAGES:
            text = lease.text[paragraph.start : paragraph.end].split()
            copy.add_paragraph(" ".join(text))
            words += len(text)
    copy.save(path)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    print("| Contract | Words | Output | Clock, s | Processor, s | Peak, MB |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        first, second = (CONTRACTS / name for name in PDFS)
        word_file = write_docx(Path(scratch) / "lease_50_pages.docx")
        cases = [(first, ""), (first, ".html"), (first, ".xlsx"), (second, ""), (word_file, ".docx")]
        for contract, suffix in [*cases, (CONTRACTS / "lease.html", "")]:
            out = Path(scratch) / f"out{suffix}" if suffix else None
            options = ["--out", out, "--overwrite"] if out else []
            clock, processor, memory = zip(
                *(cost_of_command("review", contract, *options) for _ in range(runs)), strict=True
            )
            print(
                f"| {contract.name} | {len(read_document(contract).text.split()):,} | {suffix or 'terminal'} "
                f"| {statistics.median(clock):.2f} | {statistics.median(processor):.2f} | {max(memory):.0f} |"
            )


if __name__ == "__main__":
    main()
