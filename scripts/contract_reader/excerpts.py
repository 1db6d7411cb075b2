"""Contract text from outside CUAD: ACORD's clauses, LEDGAR's provisions and ContractNLI's training NDAs."""

import gzip
import json
from functools import cache

from benchmarks.public_data import DATA, contract_nli


@cache
def excerpts() -> dict[str, str]:
    """By the name of the set and the position in its file."""
    texts = {}
    for name, file in {"acord": "acord/clauses.jsonl.gz", "ledgar": "ledgar/ledgar.jsonl.gz"}.items():
        with gzip.open(DATA / file) as lines:
            texts |= {f"{name}/{at}": json.loads(line)["text"] for at, line in enumerate(lines)}
    return texts | {f"contractnli/{at}": nda["text"] for at, nda in enumerate(contract_nli("train_first50"))}
