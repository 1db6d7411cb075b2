"""Rebuild the built-in contract reader from the data in LEXSMITH_DATA and the labels in scripts/data."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from markdown_it import MarkdownIt

from lexsmith.core.files import Destination
from lexsmith.reviewing.contracts.reader.reader import CONCERNS, SCREEN, SIDES, WEIGHING, ContractReader
from lexsmith.runtime.decisions import Rule
from lexsmith.runtime.manifest import FINGERPRINTS, MANIFEST, NETWORK, TOKENIZER, Manifest, write_manifest
from lexsmith.runtime.model import BUILT_IN, REPORT_PAGE, SavedModel
from lexsmith.tables.fingerprints import fingerprints
from scripts.contract_reader import encoder, export, weighing
from scripts.contract_reader.base_model import BASE_MODEL, small_tokenizer
from scripts.contract_reader.labels import LABELS, reader_task
from scripts.contract_reader.other_contracts import training_ndas, written_contracts
from scripts.contract_reader.rows import (
    cuad_rows,
    excerpt_rows,
    other_rows,
    terms_of_service_rows,
    written_rows,
)
from scripts.contract_reader.screening import fit_concerns, fit_screen, fit_sides
from scripts.cuad import read_contracts

_REVISION, _NEWS = 0.55, 2.0
"""How often, in the last round, old rows and new ones are shown."""
_WRITTEN = ("twins", "drafted", "redrafted", "whole")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="lexsmith"><title>contracts</title>
<style>body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif; }
th, td { padding: 2px 16px 2px 0; text-align: left; }</style>
"""


def write_folder(folder, network, tokenizer, screen, train, dev, fitted):
    folder.mkdir(exist_ok=True)
    export.write_network(network, tokenizer, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / SCREEN).write_bytes(screen.to_bytes())
    (folder / SIDES).write_bytes(fit_sides(train).to_bytes())
    (folder / CONCERNS).write_bytes(fit_concerns(train).to_bytes())
    seen = {"train": [row.plain for row in train], "dev": [row.plain for row in dev], "unlabeled": []}
    np.savez(folder / FINGERPRINTS, **{role: np.unique(fingerprints(texts)) for role, texts in seen.items()})
    card = (LABELS / "CARD.md").read_bytes()
    (folder / "README.md").write_bytes(card)
    page = _PAGE + MarkdownIt().enable("table").render(card.decode())
    (folder / REPORT_PAGE).write_bytes(page.encode())
    origins = ("generated" if row.source in _WRITTEN else "labelled" for row in train)
    manifest = Manifest(
        reader_task(),
        {head.name: _rule(head, dev) for head in reader_task().heads},
        export.windowing(tokenizer),
        "contract reader",
        BASE_MODEL,
        rows_by_origin=dict(Counter(origins)),
    )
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
    parser.add_argument("--without-dev", action="store_true", help="Keep dev fit to judge a change on.")
    arguments = parser.parse_args()

    def checkpoint(name):
        return arguments.checkpoints and arguments.checkpoints / f"{name}.pt"

    train = [*cuad_rows("train"), *excerpt_rows(), *terms_of_service_rows(), *written_rows()]
    dev, screen = cuad_rows("dev"), fit_screen(train)
    chances = encoder.chances_of(train, screen)
    tokenizer = small_tokenizer([row.passage.text for row in train])
    network = encoder.start(tokenizer, train, chances)
    checked = encoder.worth_checking(dev, screen)
    encoder.tune(network, tokenizer, train, chances, checked, encoder.FIRST_ROUND, checkpoint("first"))
    with Destination(arguments.out, overwrite=True).writing() as folder:
        reader = write_folder(
            folder, network, tokenizer, screen, train, dev, weighing.first_weighing(screen, dev)
        )
        samples = [weighing.contract_sample(reader, contract) for contract in read_contracts("dev")]
        samples += [*weighing.written_samples(reader), *weighing.extract_samples(reader)]
        fitted = weighing.fit_weighing(reader.weighing.gates, samples)
        if not arguments.without_dev:
            # Whole contracts are scarce, so once the contract-level step is fitted, they are all learnt from.
            news = [
                *dev,
                *other_rows(written_contracts(), "whole"),
                *other_rows(training_ndas(), "contracts"),
            ]
            chances = np.concatenate([_REVISION * chances, _NEWS * encoder.chances_of(news, screen)])
            train = [*train, *news]
            encoder.tune(network, tokenizer, train, chances, [], encoder.LAST_ROUND, checkpoint("last"))
            screen = fit_screen(train)
        write_folder(folder, network, tokenizer, screen, train, dev, fitted)


if __name__ == "__main__":
    main()
