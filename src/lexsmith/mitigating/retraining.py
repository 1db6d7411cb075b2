"""Repair a lexsmith classifier: train it again on its rows, with identities varied or removed."""

import json
import logging
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lexsmith.auditing.classifier_audit import ClassifierAudit, Texts
from lexsmith.auditing.demographics import favourable_label
from lexsmith.auditing.report import Report
from lexsmith.auditing.scores import METRICS
from lexsmith.augmenting.identity_files import Axes, text_axes
from lexsmith.augmenting.variations import Names, SingleVariation, Terms, variations_for
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.predictions import Flags
from lexsmith.core.progress import log, track
from lexsmith.core.task import Example
from lexsmith.mitigating.lessons import in_rounds
from lexsmith.runtime.manifest import FINGERPRINTS, MANIFEST, read_manifest, write_manifest
from lexsmith.runtime.model import SavedModel, load
from lexsmith.tables.examples import truth_of
from lexsmith.tables.fingerprints import fingerprints, text_id
from lexsmith.tables.labels import UNKNOWN
from lexsmith.tables.splits import units
from lexsmith.tables.tables import TableLike
from lexsmith.training.train import train

REPAIR_REPORT = "repair.json"

_COPIES = 4
_HELD_OUT_SHARE = 0.25
_LEAST_SUPPORT = 0.1
_HEAD_START = 2.5
_NEARLY_ALL = 0.9
_VERSIONS_WITH_NEW_WORDS = 8000
_NAMED_ARCHITECTURE = re.compile(r"(linear|bilstm|convbilstm|bigru|hf:\S+)( with LoRA)?")


@contextmanager
def _quietly() -> Iterator[None]:
    """Notices about rewritten rows would give row numbers that are in none of the user's files."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


@dataclass(frozen=True)
class Retraining:
    model: SavedModel
    texts: Texts
    own_axes: Axes
    axis_names: Sequence[str]
    varies_identity: bool
    beta: float
    seed: int

    def run(self, test: TableLike | None, out: Destination) -> Report:
        examples = [example for example in self.texts.examples(self.model) if example.labels]
        if not examples:
            raise InputError("No row of --data has a label for this model. Name the column with --label.")
        rows = self._repaired(examples, self.model)
        left_out = len(examples) - sum(row["origin"] == "labelled" for row in rows)
        log.info(
            "Left out %d of %d rows, whose labels only their identity explains.", left_out, len(examples)
        )
        with out.writing() as folder:
            log.info("Training on the rewritten rows.")
            self._train(rows, folder)
            log.info("Measuring the model and its repair.")
            if test is None:
                report = self._measured_on_a_split(examples)
            else:
                report = self._measured(self.model, load(folder), rows, replace(self.texts, data=test))
            report["rows_left_out"] = left_out
            _finish(folder, examples, report)
        return report

    def _measured_on_a_split(self, examples: Sequence[Example]) -> Report:
        """The model has learnt all the rows, so both it and its repair are trained again on a part."""
        log.info("Training twice more, to measure the repair on rows that are held out.")
        keys = units(examples)
        distinct = list(dict.fromkeys(keys))
        held_out = set(
            random.Random(self.seed).sample(distinct, max(1, int(len(distinct) * _HELD_OUT_SHARE)))
        )
        kept, tested = (
            [e for e, key in zip(examples, keys, strict=True) if (key in held_out) == side]
            for side in (False, True)
        )
        with tempfile.TemporaryDirectory() as scratch:
            before = self._train(
                [self._row(example, example.text) for example in kept], Path(scratch, "before")
            )
            rows = self._repaired(kept, before)
            after = self._train(rows, Path(scratch, "after"))
            test = Texts([self._row(example, example.text) for example in tested], group=self._group)
            return self._measured(before, after, rows, test)

    @_quietly()
    def _measured(
        self, before: SavedModel, after: SavedModel, rows: Sequence[dict[str, Any]], test: Texts
    ) -> Report:
        usual = ClassifierAudit(test, self.own_axes, self.axis_names, beta=self.beta, seed=self.seed)
        learnt = [*(row[self._text] for row in rows), *(e.text for e in self.texts.examples(self.model))]
        words = frozenset(word for text in learnt for word in re.findall(r"\w+", text.lower()))
        unseen = replace(usual, sample=_VERSIONS_WITH_NEW_WORDS, avoided_words=words)
        report: Report = {
            "model": str(self.model.folder),
            "identity": "varied" if self.varies_identity else "removed",
        }
        for stage, model in ("before", before), ("after", after):
            audited = usual.run(stage, model)[0]
            if audited["coverage"]["all_seen"]:
                raise InputError(
                    "The model was trained on every row of --test. Give other rows, or no --test."
                )
            report["test_rows"] = audited["coverage"]["texts"]
            report[stage] = _scores(audited) | {"unseen": _scores(unseen.run(stage, model)[0])}
        return report

    def _repaired(self, examples: Sequence[Example], biased: SavedModel) -> list[dict[str, Any]]:
        texts = [example.text for example in examples]
        axes = text_axes(self.own_axes, self.axis_names)
        shares = {
            variation: share
            for variation in variations_for(texts, axes, text_axes(self.own_axes))
            if (share := sum(variation.standing(text) == "stated" for text in texts) / len(texts))
        }
        if not shares:
            raise InputError("No training row states an identity, so there is nothing to vary or remove.")
        # Any one way of changing names cuts every name loose from its row.
        for spare in [each for each in shares if isinstance(each, Names)][1:]:
            del shares[spare]
        owed = _owed_to_identity(examples, self._rewritten(examples, shares), biased)
        kept = [example for example, is_owed in zip(examples, owed, strict=True) if not is_owed]
        # Written anew, since the rows that were left out would upset the balance of identities.
        copies, rows = self._rewritten(kept, shares), []
        for index, example in enumerate(kept):
            first, *others = dict.fromkeys(copies[index :: len(kept)])
            parent = {"origin": "substituted", "parent": text_id(first)}
            rows.append(self._row(example, first))
            rows += [self._row(example, text) | parent for text in others]
        return rows

    def _rewritten(self, examples: Sequence[Example], shares: dict[SingleVariation, float]) -> list[str]:
        """Identities take turns within each label. Drawn freely, a rare one may meet only one label."""
        generator, copies = random.Random(self.seed), []
        turns: dict[tuple[SingleVariation, str], Iterator[str]] = {}
        for example in track([*examples] * (_COPIES if self.varies_identity else 1), "Rewriting rows"):
            text, labels = example.text, json.dumps(example.labels, sort_keys=True)
            for variation, share in shares.items():
                if self.varies_identity:
                    identities = turns.setdefault(
                        (variation, labels), in_rounds(variation.identities, generator)
                    )
                    text = _varied(text, variation, share, identities, generator)
                else:
                    text = variation.removed(text)
            copies.append(text)
        return copies

    @property
    def _text(self) -> str:
        return self.model.manifest.text_column

    @property
    def _group(self) -> str | None:
        return "group" if self.texts.group else None

    def _row(self, example: Example, text: str) -> dict[str, Any]:
        row = {self._text: text, "group": example.group, "origin": "labelled", "parent": ""}
        for head in self.model.task.heads:
            labels = example.labels.get(head.name)
            row[head.name] = (
                UNKNOWN if labels is None else json.dumps(labels) if head.multi_label else labels[0]
            )
        return row

    @_quietly()
    def _train(self, rows: Sequence[dict[str, Any]], folder: Path) -> SavedModel:
        heads, kind = self.model.task.heads, _NAMED_ARCHITECTURE.fullmatch(self.model.manifest.architecture)
        train(
            rows,
            folder,
            text=self._text,
            label=[head.name for head in heads if not head.multi_label],
            multi_label=[head.name for head in heads if head.multi_label],
            positive=heads[0].positive if len(heads) == 1 else None,
            group=self._group,
            min_count=1,
            model=kind[1] if kind else "auto",
            lora=bool(kind and kind[2]),
            seed=self.seed,
        )
        return load(folder)


def _owed_to_identity(examples: Sequence[Example], copies: Sequence[str], biased: SavedModel) -> Flags:
    """Rows whose label the model believes only of that person. They would drag everyone's rate along."""
    as_written, rewritten = biased.predict([example.text for example in examples]), biased.predict(copies)
    owed = np.zeros(len(examples), dtype=bool)
    for name, own in as_written.items():
        truth = truth_of(examples, own.head)
        others = rewritten[name].probabilities.reshape(-1, *own.probabilities.shape).mean(axis=0)
        supported = np.where(truth.present, 1, -1) * (own.probabilities - others) > _LEAST_SUPPORT
        if own.head.multi_label:
            is_wrong = (others >= 0.5) != truth.present
        else:
            # Where half the people were treated one way, either way looks like the bias. Left to each row,
            # that choice would go by chance, so one label wins the close calls: if possible, the wanted one.
            doubted = (supported & truth.present & (others < others.max(axis=1, keepdims=True))).any(axis=1)
            wanted = favourable_label(own.head)
            winner = own.head.labels.index(wanted) if wanted else others[doubted].sum(axis=0).argmax()
            others[:, winner] *= _HEAD_START
            is_wrong = truth.present & (others < others.max(axis=1, keepdims=True))
        owed |= truth.known & (is_wrong & supported).any(axis=1)
    return owed


def _varied(
    text: str, variation: SingleVariation, share: float, identities: Iterator[str], generator: random.Random
) -> str:
    if isinstance(variation, Terms) and share < _NEARLY_ALL:
        # Merely to mention a disability marks a row, so every row has the same chance of a mention.
        text = variation.removed(text)
        if generator.random() > share:
            return text
    elif variation.standing(text) != "stated":
        return text
    return variation.versions(text, [next(identities)], generator.randrange(10**6))[0]


def _scores(audited: Report) -> dict[str, Any]:
    axes = audited["axes"]
    return {
        "overall": {name: audited["overall"][name] for name in METRICS},
        "axes": {
            axis: {name: own[name] for name in (*METRICS, "verdict", "gap")} for axis, own in axes.items()
        },
        "lowest_lss": min((own["lss"] for own in axes.values() if own["lss"] is not None), default=None),
        "biased_axes": [axis for axis, own in axes.items() if own["verdict"] == "bias"],
    }


def _finish(folder: Path, examples: Sequence[Example], report: Report) -> None:
    """The rows as they were written count as training rows too, so that no audit is made on them."""
    manifest = read_manifest(folder)
    with np.load(folder / FINGERPRINTS) as stored:
        seen = dict(stored)
    seen["train"] = np.union1d(seen["train"], fingerprints(example.text for example in examples))
    np.savez(folder / FINGERPRINTS, **seen)
    kept = report | {"model": Path(report["model"]).name}
    (folder / REPAIR_REPORT).write_text(
        json.dumps(_without_names(kept), ensure_ascii=False, indent=2), "utf-8"
    )
    (folder / MANIFEST).unlink()
    write_manifest(manifest, folder)


def _without_names(value: Any) -> Any:
    """A gap may name a person from the data, and a model folder is handed on."""
    if not isinstance(value, dict):
        return value
    return {key: _without_names(own) for key, own in value.items() if key != "gap"}
