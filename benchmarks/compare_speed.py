"""`lexsmith compare` on two DOCX versions of a 50-page contract, from the start of the process to its exit.

python -m benchmarks.compare_speed
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.compare import edited, paragraphs_of, write
from benchmarks.public_data import contract_texts

WORDS = 25_000


def main():
    paragraphs = paragraphs_of(min(contract_texts(), key=lambda text: abs(len(text.split()) - WORDS)))
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old.docx"), Path(folder, "new.docx")
        write(old, paragraphs)
        write(new, edited(paragraphs, random.Random(0))[0])
        before = os.times()
        subprocess.run(
            [sys.executable, "-m", "lexsmith", "compare", old, new], check=True, capture_output=True
        )
        after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{after.elapsed - before.elapsed:.1f} s, and {processor:.1f} s of processor time")


if __name__ == "__main__":
    main()
