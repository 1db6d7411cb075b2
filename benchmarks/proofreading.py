"""Every slip that proofreading reports in CUAD's contracts, to be read beside its contract.

python -m benchmarks.proofreading [train|test]
"""

import sys
from collections import Counter

from benchmarks.public_data import DATA, _records
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.checks.proofreading import proofread


def main(part="test"):
    counts = Counter()
    for record in _records(DATA / "cuad" / f"{part}.jsonl.gz"):
        for slip in proofread(document_from_text(record["text"])):
            counts[slip.kind] += 1
            print(record["doc"], slip.sentence.start, slip.message, sep="\t")
    print(dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
