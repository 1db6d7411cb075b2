"""How well `lexsmith review` reads whole contracts: flags, sides, clause types, and short probes.

    python -m benchmarks.contracts_model [--part PART] [--model FOLDER | --model openai:NAME --base-url URL]

Judge a change on `--part dev`, with a reader that was built `--without-dev`.
The test part, the probes and the contracts from outside CUAD (`others`) are for reporting.
"""

import argparse
import csv
from collections import Counter

import numpy as np

from benchmarks.public_data import DATA
from lexsmith.documents.read import document_from_text
from lexsmith.evaluation.bootstrap import Bootstrap, estimate
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.parties import match_party
from lexsmith.reviewing.contracts.reviewer import Reviewer
from scripts.contract_reader.labels import EVERYDAY_TYPES, clause_type, flagged_contracts
from scripts.contract_reader.other_contracts import unlike_cuad
from scripts.cuad import coincide, read_contracts

PREAMBLE = 'This Agreement is between Alder Ltd ("Supplier") and Birch Ltd ("Customer").\n\n'
RATIOS = {
    "precision": ("right", "flags"),
    "recall": ("found", "labels"),
    "serious ones found": ("serious found", "serious"),
    "first five right": ("first right", "first"),
    "burdened party right": ("side right", "sides"),
    "side left unsure": ("side unsure", "sides"),
    "topic right": ("topic right", "right"),
}


def flag_counts(review, labelled):
    """A flag is right if it coincides with a label. A side that is left unsure counts as wrong."""
    flags = [finding for finding in review.listed() if finding.is_flag]
    matches = [next((label for label in labelled.flags if coincide(label, flag)), None) for flag in flags]
    found = [label for label in labelled.flags if any(coincide(label, flag) for flag in flags)]
    pairs = [(flag, label) for flag, label in zip(flags, matches, strict=True) if label]
    sides = [
        (flag.burdens, match_party(label.burdens, review.parties)) for flag, label in pairs if label.burdens
    ]
    return {
        **{"flags": len(flags), "right": len(pairs), "labels": len(labelled.flags), "found": len(found)},
        "serious": sum(label.serious for label in labelled.flags),
        "serious found": sum(label.serious for label in found),
        "first": len(matches[:5]),
        "first right": sum(map(bool, matches[:5])),
        "sides": len(sides),
        "side right": sum(bool(party) and name == party.name for name, party in sides),
        "side unsure": sum(name is None for name, _ in sides),
        "topic right": sum(flag.topic == label.topic for flag, label in pairs),
    }


def type_counts(review, contract):
    counts = Counter(dict.fromkeys(("flags", "right", "labels", "found"), 0))
    for sentence in (each for each in contract.document.sentences if not each.is_heading):
        truth = set(map(clause_type, contract.categories(sentence)))
        given = {each.type for each in review.clauses if coincide(each, sentence)} - set(EVERYDAY_TYPES)
        counts.update(flags=len(given), right=len(given & truth), labels=len(truth), found=len(given & truth))
    return counts


def print_figures(title, rows):
    """With 95% intervals from resampling contracts."""
    sums = Bootstrap(range(len(rows))).sums(np.array([list(row.values()) for row in rows]))
    totals = dict(zip(rows[0], sums.T, strict=True))
    figures = {name: totals[a] / np.maximum(totals[b], 1) for name, (a, b) in RATIOS.items() if a in totals}
    figures["F1"] = 2 / (1 / figures["precision"] + 1 / figures["recall"])
    print(f"{title}: {len(rows)} contracts, {totals['labels'][0]:.0f} labels, {totals['flags'][0]:.0f} given")
    for name, samples in figures.items():
        each = estimate(samples)
        print(f"  {name}: {each.value:.3f} ({each.low:.2f} to {each.high:.2f})")


def print_probes(reviewer):
    with (DATA / "probes" / "clauses.tsv").open(encoding="utf-8", newline="") as file:
        probes = list(csv.DictReader(file, delimiter="\t"))
    right = sides = 0
    for probe in probes:
        review = reviewer.review(document_from_text(PREAMBLE + probe["text"]), [])
        flags = [finding for finding in review.listed() if finding.is_flag]
        right += bool(flags) == (probe["expect"] == "flag")
        sides += bool(flags) and flags[0].burdens == probe["burdens"]
    flagged = sum(probe["expect"] == "flag" for probe in probes)
    print(f"Probes: {right} of {len(probes)} right; {sides} of {flagged} flagged with the right side")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--part", choices=("dev", "test", "others"), default="test")
    parser.add_argument("--model", default="contracts")
    parser.add_argument("--base-url")
    arguments = parser.parse_args()
    reviewer = Reviewer(ModelReference(arguments.model, base_url=arguments.base_url))
    labelled, failures = flagged_contracts(), []
    contracts = unlike_cuad() if arguments.part == "others" else read_contracts(arguments.part)
    contracts = [each for each in contracts if each.name in labelled or not reviewer.reads_whole]
    reviews = [(reviewer.review(contract.document, failures), contract) for contract in contracts]
    print_figures("Flags", [flag_counts(r, labelled[c.name]) for r, c in reviews if c.name in labelled])
    if arguments.part != "others":
        print_figures("CUAD's clause types, by sentence", [type_counts(*each) for each in reviews])
    if arguments.part == "test":
        print_probes(reviewer)
    print(*failures, sep="\n")


if __name__ == "__main__":
    main()
