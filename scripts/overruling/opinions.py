"""The models that read whole opinions, with their scores by cross-validation over opinions."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.overrulings import is_listed, labelled_opinions, other_opinions, print_pair_scores
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.features import act_features, target_features
from lexsmith.reviewing.opinions.statements import Opinion
from lexsmith.reviewing.opinions.treatment import (
    ACTS,
    EVIDENCE,
    THRESHOLD,
    Judge,
    Linear,
    weigh_evidence,
)
from scripts.overruling import casetext, written
from scripts.overruling.labels import fingerprint, read_labels

ACT_OF = dict(zip("HARWKUO", ACTS, strict=True))
FOLDS = 5
FILLINGS = 6
WRITTEN_WEIGHT, EXCERPT_WEIGHT = 0.3, 0.5
ACT_C, TARGET_C = 0.5, 0.3
CASE_PENALTY = 0.05
WRITTEN_CASE_WEIGHT = 0.05
SMALLEST_WEIGHT = 0.01
DISSENT = "\n\nAffirmed.\n\nJUSTICE AMES, dissenting.\n\n"


@dataclass
class Reading:
    """An opinion with its labelled statements, and the cases that it overrules."""

    opinion: Opinion
    fold: int | None
    weight: float
    acts: list
    targets: list
    overrules: list | None = None
    record: dict | None = None


def reading(opinion, fold, weight, label_of, **known):
    acts, targets = [], []
    for statement in opinion.statements:
        if not (label := label_of(statement)):
            continue
        act, is_target = label
        acts.append((act_features(opinion, statement), ACT_OF[act]))
        if act == "O" or not is_target:
            continue
        truth = [any(map(is_target, cases.authorities)) for cases in statement.candidates]
        # A case that stands in several places is taken to be the target in the nearest.
        places = [cases for cases, is_true in zip(statement.candidates, truth, strict=True) if is_true]
        for cases, features, is_true in zip(
            statement.candidates, target_features(opinion, statement), truth, strict=True
        ):
            rivals = [each for each in places if set(each.authorities) >= set(cases.authorities)]
            if not is_true or cases is min(rivals, key=lambda each: distance(statement, each)):
                targets.append((features, is_true))
    return Reading(opinion, fold, weight, acts, targets, **known)


def distance(statement, cases):
    away = abs(cases.sentence - statement.sentence) + (cases.sentence > statement.sentence) * 10
    return away, min(abs(cases.start - statement.cue.end), abs(statement.cue.start - cases.end))


def real_reading(opinion, fold, labels, **known):
    def label_of(statement):
        act, cases = labels.get(
            opinion.prose.in_document(statement.cue.start, statement.cue.end)[0], (None, None)
        )
        if cases is None:
            return act and (act, None)

        def is_target(authority):
            return any(fingerprint(key) in cases for key in (*authority.citations, *authority.names))

        is_found = any(
            is_target(each) for candidate in statement.candidates for each in candidate.authorities
        )
        return act, is_target if is_found or not cases else None

    return reading(opinion, fold, 1.0 if known else EXCERPT_WEIGHT, label_of, **known)


def written_reading(pattern, fold, rng):
    is_separate = (
        "#A" in pattern
        or pattern.startswith(("I ", "In my", "{court_speaks}", "{dissenting}", "<The Court's"))
        or rng.random() < 0.08
    )
    opinion, labels = written.passage(
        pattern.removeprefix("{dissenting}"), rng, DISSENT if is_separate else ""
    )

    def label_of(statement):
        start, end = opinion.prose.in_document(statement.cue.start, statement.cue.end)
        at = next((at for at in labels if start < at <= end + 32 and not later_cue(end, at)), None)
        if at is None:
            return None
        act, names = labels[at]
        return act, lambda authority: any(name in str(authority.case) for name in names)

    def later_cue(end, at):
        starts = (opinion.prose.in_document(each.cue.start, each.cue.end)[0] for each in opinion.statements)
        return any(end <= start < at for start in starts)

    deciding = "A" if is_separate else "H"
    overrules = [name for act, names in labels.values() if act == deciding for name in names]
    is_unsure = (is_separate and overrules and "overrul" not in opinion.prose.text) or (
        not overrules and "#W" in pattern
    )
    return reading(opinion, fold, WRITTEN_WEIGHT, label_of, overrules=None if is_unsure else overrules)


def all_readings():
    labels, rng = read_labels(), random.Random(0)
    records = labelled_opinions() + other_opinions()
    readings = [
        real_reading(
            Opinion(document_from_text(record["text"])),
            number % FOLDS,
            labels[record["id"]],
            record=record,
        )
        for number, record in enumerate(records)
    ]
    excerpts = casetext.excerpts([record["text"] for record in records])
    readings += [
        real_reading(opinion, None, labels[name]) for name, opinion in excerpts.items() if name in labels
    ]
    patterns = written.patterns()
    folds = [rng.randrange(FOLDS) for _ in patterns]
    return readings + [
        written_reading(pattern, fold, rng)
        for (pattern, times), fold in zip(patterns, folds, strict=True)
        for _ in range(FILLINGS * times)
    ]


def fit_linear(readings, rows_of, strength, classes):
    rows = [(features, label, each.weight) for each in readings for features, label in rows_of(each)]
    counts = Counter(feature for features, _, _ in rows for feature in features)
    names = sorted(feature for feature, count in counts.items() if count > 1)
    column = {name: at for at, name in enumerate(names)}
    cells = [sorted(column[each] for each in features if each in column) for features, _, _ in rows]
    ends = np.cumsum([0, *map(len, cells)])
    matrix = csr_matrix(
        (np.ones(ends[-1], np.float32), np.concatenate(cells), ends), shape=(len(rows), len(names))
    )
    model = LogisticRegression(C=strength, tol=1e-3, max_iter=300)
    model.fit(matrix, [classes.index(label) for _, label, _ in rows], [weight for _, _, weight in rows])
    kept = np.abs(model.coef_).max(axis=0) > SMALLEST_WEIGHT
    weights = np.vstack([model.coef_.T[kept], model.intercept_]).astype(np.float16).astype(np.float32)
    return Linear({name: at for at, name in enumerate(np.array(names)[kept].tolist())}, weights)


def fit_statements(readings):
    act = fit_linear(readings, lambda each: each.acts, ACT_C, ACTS)
    return Judge(act, fit_linear(readings, lambda each: each.targets, TARGET_C, (False, True)), np.zeros(0))


def case_rows(judge, each):
    evidence = weigh_evidence(each.opinion, judge.statements(each.opinion))
    if each.record:
        return [
            (authority, row, is_listed(authority.case, each.record)) for authority, row in evidence.items()
        ]
    return [
        (authority, row, any(name in str(authority.case) for name in each.overrules))
        for authority, row in evidence.items()
    ]


def fit_cases(weighed):
    """Logistic regression in which each weight keeps to the sign that `EVIDENCE` gives it."""
    rows = [
        (row, truth, 1 if each.record else WRITTEN_CASE_WEIGHT)
        for each, cases in weighed
        for _, row, truth in cases
    ]
    evidence, truth, weight = map(np.array, zip(*rows, strict=True))
    evidence = np.column_stack([evidence, np.ones(len(rows))])

    def loss(weights):
        scores, shrunk = evidence @ weights, np.append(weights[:-1], 0)
        value = weight @ (np.logaddexp(0, scores) - truth * scores) + CASE_PENALTY * shrunk @ shrunk
        return value, evidence.T @ (weight * (expit(scores) - truth)) + 2 * CASE_PENALTY * shrunk

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in (*EVIDENCE.values(), 0)]
    return minimize(loss, np.zeros(evidence.shape[1]), jac=True, bounds=bounds).x


def held_out_evidence(readings):
    """Each opinion's evidence comes from models that never saw it, as a new opinion's will."""
    weighed = []
    for fold in range(FOLDS):
        judge = fit_statements([each for each in readings if each.fold != fold])
        held = [
            each for each in readings if each.fold == fold and (each.record or each.overrules is not None)
        ]
        weighed += [(each, case_rows(judge, each)) for each in held]
    return weighed


def cross_validated(weighed):
    """For each real opinion: its record, and the cases weighed with their confidence."""
    results = []
    for fold in range(FOLDS):
        weights = fit_cases([pair for pair in weighed if pair[0].fold != fold])
        results += [
            (
                each.record,
                [(authority.case, expit(weights[:-1] @ row + weights[-1])) for authority, row, _ in cases],
            )
            for each, cases in weighed
            if each.fold == fold and each.record
        ]
    return results


def print_calibration(results):
    cases = [(chance, is_listed(case, record)) for record, found in results for case, chance in found]
    for low, high in ((0.1, THRESHOLD), (THRESHOLD, 0.7), (0.7, 0.9), (0.9, 1.01)):
        chances, truth = zip(*[case for case in cases if low <= case[0] < high], strict=True)
        print(
            f"confidence {low} to {min(high, 1)}: {len(truth)} cases, mean {np.mean(chances):.2f}, listed "
            f"{np.mean(truth):.2f}"
        )


def train(out):
    readings = all_readings()
    weighed = held_out_evidence(readings)
    results = [(record, found) for record, found in cross_validated(weighed) if "gold" in record]
    print_pair_scores(
        [(record, [case for case, chance in found if chance >= THRESHOLD]) for record, found in results]
    )
    print_calibration(results)
    out.parent.mkdir(parents=True, exist_ok=True)
    replace(fit_statements(readings), case=fit_cases(weighed)).save(out)
