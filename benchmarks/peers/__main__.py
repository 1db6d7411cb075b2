"""Each speed as a ratio to its peer's, in one run, with quality beside it.

pip install -c constraints.txt -r benchmarks/peers/requirements.txt
python -m benchmarks.peers [classifiers] [linear] [audit] [substitution] [lora]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.peers import audit, classifiers, linear, lora, substitution
from benchmarks.peers.comparison import HEADER

PARTS = {
    "classifiers": classifiers,
    "linear": linear,
    "audit": audit,
    "substitution": substitution,
    "lora": lora,
}

if __name__ == "__main__":
    rows = []
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            own = [comparison.row() for comparison in PARTS[part].compare(Path(scratch))]
        print(*own, sep="\n", file=sys.stderr)
        rows += own
    print(HEADER, *rows, sep="\n")
