"""How often the built-in playbooks are right: python -m benchmarks.playbooks [rules|dev|nda|examples]"""

import gzip
import json
import random
import sys
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.public_data import DATA, contract_nli
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.deal.summary import summarise
from lexsmith.reviewing.contracts.parties import find_parties, match_party, party_as_written
from lexsmith.reviewing.contracts.playbooks.checking import check_playbook
from lexsmith.reviewing.contracts.playbooks.nda import built_in_nda, is_nda
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook
from lexsmith.reviewing.contracts.playbooks.taught import ALIKE, MAYBE_ALIKE, likeness
from lexsmith.reviewing.contracts.reader.reader import built_in_reader
from scripts.cuad import read_contracts

CHOICES = {"NotMentioned": "silent", "Entailment": "yes", "Contradiction": "no"}


def rules(part="test"):
    labels = tomllib.loads(Path(__file__).with_name("playbook_labels.toml").read_text("utf-8"))
    pairs, overlooked = defaultdict(Counter), Counter()
    for document in (each.document for each in read_contracts(part) if each.name in labels):
        parties = find_parties(document)
        contract = built_in_reader().read(document, parties)
        summary = summarise(document, parties, contract.clauses)
        for name, own in labels[document.file].items():
            us = match_party(own["party"], parties) or party_as_written(own["party"], document)
            for check in check_playbook(open_playbook(name), contract, summary, us):
                label = next(
                    (each for each in ("broken", "missing", "unclear") if check.id in own.get(each, ())),
                    "met",
                )
                pairs[name][label, check.status] += 1
                overlooked[check.id] += (label, check.status) == ("broken", "met")
    for name, counts in {**pairs, "both": sum(pairs.values(), Counter())}.items():
        right = sum(count for (label, status), count in counts.items() if label == status)
        unclear = sum(count for (_, status), count in counts.items() if status == "unclear")
        print(f"{name}: {right / counts.total():.1%} of {counts.total()} right, {unclear} unclear")
        for wrong in ("broken", "missing"):
            total = sum(count for (label, _), count in counts.items() if label == wrong)
            print(f"  {wrong} but shown as met: {counts[wrong, 'met']} of {total}")
    print({f"{label} as {status}": count for (label, status), count in sorted(counts.items())})
    print("broken but shown as met, by rule:", dict(+overlooked))


def nda():
    ndas = contract_nli("dev")
    right, sure, cited, known = [], [], [], []
    for record in ndas:
        document = document_from_text(record["text"], record["file_name"])
        known.append(is_nda(document, summarise(document)))
        for point, answered in built_in_nda().answers(document).items():
            label = record["annotation_sets"][0]["annotations"][point]
            right.append(answered.answer == CHOICES[label["choice"]])
            sure.append(answered.is_sure)
            if right[-1] and answered.evidence:
                spans, first = (record["spans"][each] for each in label["spans"]), answered.evidence[0]
                cited.append(any(start < first.end and first.start < end for start, end in spans))
    right, sure = np.array(right), np.array(sure)
    error = right.reshape(len(ndas), -1).mean(axis=1).std(ddof=1) * 1.96 / len(ndas) ** 0.5
    print(f"accuracy {right.mean():.3f} ± {error:.3f} on {len(ndas)} NDAs, {sum(known)} recognised")
    print(
        f"unclear {1 - sure.mean():.1%}; others {right[sure].mean():.3f}; first evidence {np.mean(cited):.3f}"
    )
    others = [each.document for each in read_contracts("test")]
    print(f"called NDAs: {sum(is_nda(each, summarise(each)) for each in others)} of {len(others)} others")


def examples():
    """Three provisions under a LEDGAR heading teach a rule. It is tried on more of them, and on 50 others."""
    with gzip.open(DATA / "ledgar" / "ledgar.jsonl.gz") as lines:
        rows = [row for row in map(json.loads, lines) if len(row["text"].split()) <= 70]
    draw, found = random.Random(0), defaultdict(list)
    # The method was chosen on the headings that this leaves out.
    for heading in sorted({row["label"] for row in rows})[1::2]:
        own = [row["text"] for row in rows if row["label"] == heading]
        others = draw.sample([row["text"] for row in rows if row["label"] != heading], 50)
        if len(own) >= 8:
            draw.shuffle(own)
            scores = likeness(own[:3], own[3:8] + others)
            found["present"] += scores[:5].tolist()
            found["absent"].append(scores[5:].max())
    for name, scores in found.items():
        alike, maybe = (np.mean(np.array(scores) >= bar) for bar in (ALIKE, MAYBE_ALIKE))
        print(f"{name}: found {alike:.0%}, unclear {maybe - alike:.0%}, not found {1 - maybe:.0%}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("rules", "nda", "examples"):
        {"rules": rules, "dev": lambda: rules("dev"), "nda": nda, "examples": examples}[part]()
