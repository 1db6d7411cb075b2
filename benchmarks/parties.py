"""How often the two sides of a contract are found, and how long that takes.

    python -m benchmarks.parties [--part dev]

Judge a change on `--part train` or `dev`. The test part, which adds the NDAs, is for reporting.
All labels are model-labelled.
"""

import argparse
import gzip
import json
import statistics
import time
import tomllib
from pathlib import Path

from benchmarks.public_data import DATA, contract_nli
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.parties import find_parties, match_party

FIFTY_PAGES = 150_000


def share(what, hits):
    print(f"{what}: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})")


def first_two(parties, names):
    """Which of the first two parties the names resolve to."""
    matched = [match_party(name, parties) for name in names]
    return {at for at, party in enumerate(parties[:2]) if party in matched}


def contracts(part):
    with gzip.open(DATA / "cuad" / f"{'test' if part == 'test' else 'train'}.jsonl.gz") as lines:
        texts = {record["doc"]: record["text"] for record in map(json.loads, lines)}
    with (DATA / "contract_flags" / "flags.jsonl").open(encoding="utf-8") as lines:
        labelled = [record for record in map(json.loads, lines) if record["part"] == part]
    both, burdens = [], []
    for record in labelled:
        parties = find_parties(document_from_text(texts[record["doc"]]))
        both.append(len(first_two(parties, record["parties"])) == 2)
        burdens += [
            bool(match_party(flag["burdens"], parties)) for flag in record["flags"] if flag["burdens"]
        ]
    share("Contracts whose first two parties are both labelled ones", both)
    share("Burdened names that resolve to a party", burdens)
    return [texts[record["doc"]] for record in labelled]


def ndas():
    sides = tomllib.loads(Path(__file__).with_name("nda_sides.toml").read_text(encoding="utf-8"))
    texts = {str(record["id"]): record["text"] for record in contract_nli("dev")}
    both = []
    for key, (one, other) in sides.items():
        parties = find_parties(document_from_text(texts[key]))
        both.append([first_two(parties, one), first_two(parties, other)] in ([{0}, {1}], [{1}, {0}]))
    share("NDAs whose first two parties are the two sides", both)


def speed(texts):
    seconds = []
    for start in range(min(5, len(texts))):
        document = document_from_text("\n\n".join(texts[start:])[:FIFTY_PAGES])
        began = time.process_time()
        find_parties(document)
        seconds.append(time.process_time() - began)
    print(f"CPU time for {FIFTY_PAGES:,} characters: {1000 * statistics.median(seconds):.0f} ms")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--part", choices=("train", "dev", "test"), default="test")
    part = parser.parse_args().part
    texts = contracts(part)
    if part == "test":
        ndas()
    speed(texts)


if __name__ == "__main__":
    main()
