"""Rebuild the built-in contract reader from the data in LEXSMITH_DATA and the labels in scripts/data."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from markdown_it import MarkdownIt

from lexsmith.core.files import Destination
from lexsmith.reviewing.contracts.reader.reader import SCREEN, SIDES, WEIGHING, ContractReader
from lexsmith.runtime.decisions import Rule
from lexsmith.runtime.manifest import FINGERPRINTS, MANIFEST, NETWORK, TOKENIZER, Manifest, write_manifest
from lexsmith.runtime.model import BUILT_IN, REPORT_PAGE, SavedModel
from lexsmith.tables.fingerprints import fingerprints
from scripts.contract_reader import encoder, export, weighing
from scripts.contract_reader.labels import LABELS, reader_task
from scripts.contract_reader.rows import cuad_rows, terms_of_service_rows, written_rows
from scripts.contract_reader.screening import fit_screen, fit_sides
from scripts.cuad import read_contracts

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="lexsmith"><title>contracts</title>
<style>body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif; }
th, td { padding: 2px 16px 2px 0; text-align: left; }</style>
"""


def write_folder(folder, network, screen, train, dev):
    """All but the contract-level step, which is fitted on what this folder answers."""
    tokenizer = encoder.base_tokenizer()
    folder.mkdir(exist_ok=True)
    export.write_network(network, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / SCREEN).write_bytes(screen.to_bytes())
    (folder / SIDES).write_bytes(fit_sides(train).to_bytes())
    seen = {"train": [row.plain for row in train], "dev": [row.plain for row in dev], "unlabeled": []}
    np.savez(folder / FINGERPRINTS, **{role: np.unique(fingerprints(texts)) for role, texts in seen.items()})
    card = (LABELS / "CARD.md").read_bytes()
    (folder / "README.md").write_bytes(card)
    page = _PAGE + MarkdownIt().enable("table").render(card.decode())
    (folder / REPORT_PAGE).write_bytes(page.encode())
    manifest = Manifest(
        reader_task(),
        {head.name: _rule(head, dev) for head in reader_task().heads},
        export.windowing(tokenizer),
        "contract reader",
        encoder.BASE_MODEL,
        rows_by_origin=dict(Counter("generated" if row.source == "written" else "labelled" for row in train)),
    )
    return manifest, with_weighing(folder, manifest, weighing.first_weighing(screen, dev))


def with_weighing(folder, manifest, fitted):
    (folder / WEIGHING).write_bytes(fitted.to_bytes())
    (folder / MANIFEST).unlink(missing_ok=True)
    write_manifest(manifest, folder)
    return ContractReader(SavedModel(folder))


def _rule(head, rows):
    known = [row.labels[head.name] for row in rows if head.name in row.labels]
    counts = Counter(label for value in known for label in (value if head.multi_label else [value]))
    rates = np.array([counts[label] + 0.5 for label in head.labels])
    rates /= len(known) + 1 if head.multi_label else rates.sum()
    size = len(head.labels)
    return Rule(1.0, (0.0,) * size, (0.5,) * size, tuple(rates.tolist()), always_a_label=not head.multi_label)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=BUILT_IN / "contracts")
    parser.add_argument("--checkpoints", type=Path, help="Save progress in this folder, and go on from it.")
    arguments = parser.parse_args()

    train, dev = [*cuad_rows("train"), *terms_of_service_rows(), *written_rows()], cuad_rows("dev")
    screen = fit_screen(train)
    network = encoder.tune(train, dev, screen, arguments.checkpoints)
    with Destination(arguments.out, overwrite=True).writing() as folder:
        manifest, reader = write_folder(folder, network, screen, train, dev)
        samples = [weighing.contract_sample(reader, contract) for contract in read_contracts("dev")]
        samples += weighing.extract_samples(reader)
        with_weighing(folder, manifest, weighing.fit_weighing(reader.weighing.gates, samples))


if __name__ == "__main__":
    main()
