"""Fit the contract-level step, on contracts and written sentences that nothing else has learnt from."""

import random
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.parties import find_parties, match_party
from lexsmith.reviewing.contracts.reader.passages import AFTERTHOUGHT
from lexsmith.reviewing.contracts.reader.screen import FLAG, VAGUE
from lexsmith.reviewing.contracts.reader.sides import screen_terms
from lexsmith.reviewing.contracts.reader.weighing import (
    Evidence,
    Logistic,
    Weighing,
    flag_features,
    probability,
    side_features,
    sides_of,
    type_features,
)
from scripts.contract_reader.labels import flagged_contracts, reader_task
from scripts.contract_reader.other_contracts import written_contracts
from scripts.contract_reader.rows import NAMES, contract_rows, vagueness, written_lines
from scripts.cuad import coincide

_ENCODED_SHARES = {FLAG: 0.25, VAGUE: 0.05, "cuad_type": 0.15}
_EXTRACT_WEIGHT, _WRITTEN_WEIGHT = 0.5, 0.3


@dataclass(frozen=True)
class Sample:
    """One document: what the reader made of it, and each sentence's labels by head."""

    evidence: Evidence
    labels: list[dict]
    weight: float = 1.0

    def known(self, head):
        return np.array([head in each for each in self.labels])


def first_weighing(screen, rows):
    """Only the gates, set so that a fixed share of sentences goes to the encoder."""
    logits = dict(
        zip(screen.labels, screen.weigh([screen_terms(row.passage) for row in rows]).T, strict=True)
    )
    gates = {label: np.quantile(logits[label], 1 - _ENCODED_SHARES[label]) for label in (FLAG, VAGUE)}
    types = next(head.labels for head in reader_task().heads if head.name == "cuad_type")
    gate = np.quantile(np.max([logits[label] for label in types], axis=0), 1 - _ENCODED_SHARES["cuad_type"])
    nothing = Logistic({}, 0)
    return Weighing(gates | dict.fromkeys(types, gate), nothing, nothing, {}, {})


def contract_sample(reader, contract, weight=1.0):
    parties = find_parties(contract.document)
    evidence = reader.evidence(contract.document, parties)
    labels = [row.labels for row in contract_rows(contract)]
    for position, vague in vagueness("dev")[contract.name].items():
        labels[position]["vague"] = vague
    flagged = flagged_contracts().get(contract.name)
    for own, sentence in zip(labels, contract.document.sentences, strict=True):
        flag = next((flag for flag in flagged.flags if coincide(flag, sentence)), None) if flagged else None
        if flag and flag.burdens:
            own["party"] = match_party(flag.burdens, parties)
    return Sample(evidence, labels, weight)


def written_samples(reader):
    """Their faults are plainer than real ones, so they count for less, and set no threshold."""
    return [contract_sample(reader, contract, _WRITTEN_WEIGHT) for contract in written_contracts()]


def extract_samples(reader):
    """People also paste in a clause or two, with no contract around them."""
    draw = random.Random(0)
    for line in written_lines(held_out=True):
        names = draw.choice(NAMES)
        document = document_from_text(line.named(names).replace(AFTERTHOUGHT, " "))
        parties = find_parties(document)
        labels = [{} for _ in document.sentences]
        labels[0]["verdict"] = "fair" if line.code in "FV" else "potentially_unfair"
        if line.burdens in ("A", "B") and "{" in line.text:
            labels[0]["party"] = match_party(names["AB".index(line.burdens)], parties)
        yield Sample(reader.evidence(document, parties), labels, _EXTRACT_WEIGHT)


def fit_weighing(gates, samples):
    flag = _fit(*flag_table(samples), strength=0.3)
    side = _fit(*side_table(samples, flag), strength=1, has_bias=False)
    contracts = [sample for sample in samples if sample.weight == 1]
    types, chances, truths = {}, [], []
    for head in (head for head in reader_task().heads if head.multi_label):
        tables = {label: type_table(contracts, head.name, label) for label in head.labels}
        types |= _fit_together(tables)
        if head.name == "cuad_type":
            chances = np.concatenate([probability(types[label].logits(tables[label][0])) for label in tables])
            truths = np.concatenate([table[1] for table in tables.values()])
    features, wanted, _ = flag_table(contracts)
    vague = _table(contracts, "vague", lambda each: {VAGUE: each.heads["vague"]["yes"]}, lambda v: v == "yes")
    thresholds = {
        FLAG: best_threshold(wanted, probability(flag.logits(features))),
        "clause": best_threshold(truths, chances),
        VAGUE: best_threshold(vague[1], vague[0][VAGUE]),
    }
    return Weighing(gates, flag, side, types, thresholds)


def flag_table(samples):
    features, wanted, weights = _table(
        samples,
        "verdict",
        lambda each: flag_features(each) | {"encoded": each.encoded},
        lambda verdict: verdict != "fair",
    )
    encoded = features.pop("encoded")
    return {name: values[encoded] for name, values in features.items()}, wanted[encoded], weights[encoded]


def side_table(samples, flag):
    rows, wanted, weights = [], [], []
    for sample in (each for each in samples if each.known("party").any()):
        evidence = sample.evidence
        features = side_features(
            evidence, evidence.encoded * probability(flag.logits(flag_features(evidence)))
        )
        for index in np.flatnonzero(sample.known("party") & evidence.encoded):
            first, _ = sides_of(evidence.passages[index], evidence.parties)
            if first and sample.labels[index]["party"]:
                rows.append({name: values[index] for name, values in features.items()})
                wanted.append(sample.labels[index]["party"] == first)
                weights.append(sample.weight)
    return (
        {name: np.array([row[name] for row in rows]) for name in rows[0]},
        np.array(wanted),
        np.array(weights),
    )


def type_table(samples, head, label):
    return _table(samples, head, lambda each: type_features(each, head, label), lambda types: label in types)


def best_threshold(wanted, chances):
    """The middle of the range in which F1 is within a point of its best: steadier than the peak."""
    precision, recall, thresholds = precision_recall_curve(wanted, chances)
    f1 = (2 * precision * recall / (precision + recall + 1e-9))[:-1]
    near = thresholds[f1 >= f1.max() - 0.01]
    return round(float(near.min() + near.max()) / 2, 3)


def _table(samples, head, features_of, holds):
    samples = [sample for sample in samples if sample.known(head).any()]
    parts = [(features_of(sample.evidence), sample.known(head)) for sample in samples]
    features = {name: np.concatenate([own[name][known] for own, known in parts]) for name in parts[0][0]}
    labelled = [(each[head], sample.weight) for sample in samples for each in sample.labels if head in each]
    return (
        features,
        np.array([holds(value) for value, _ in labelled]),
        np.array([each for _, each in labelled]),
    )


def _fit(features, wanted, weights, strength, has_bias=True):
    model = LogisticRegression(C=strength, fit_intercept=has_bias, solver="newton-cholesky")
    model.fit(np.array(list(features.values())).T, wanted, weights)
    fitted = {name: round(float(weight), 4) for name, weight in zip(features, model.coef_[0], strict=True)}
    return Logistic(fitted, round(float(np.ravel(model.intercept_)[0]), 4))


def _fit_together(tables):
    """Most types are rare, so they share their weights and differ only in their bias."""
    # Leaving out the sentences that nothing speaks for keeps the table small.
    kept = {label: table[0]["screen"] > -4.2 for label, table in tables.items()}
    shared = list(next(iter(tables.values()))[0])
    features = {
        name: np.concatenate([table[0][name][kept[label]] for label, table in tables.items()])
        for name in shared
    }
    owners = np.concatenate([np.full(kept[label].sum(), label) for label in tables])
    wanted = np.concatenate([table[1][kept[label]] for label, table in tables.items()])
    model = _fit(features | {label: 0.7 * (owners == label) for label in tables}, wanted, None, strength=1)
    weights = {name: model.weights[name] for name in shared}
    return {label: Logistic(weights, round(model.bias + 0.7 * model.weights[label], 4)) for label in tables}
