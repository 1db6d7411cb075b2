"""Fit the linear models: the screen, and those for sides and concerns."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from lexsmith.reviewing.contracts.reader.screen import FLAG, VAGUE, Screen, terms_of
from lexsmith.reviewing.contracts.reader.sides import screen_terms, terms_around
from scripts.contract_reader.labels import reader_task

_TERMS, _CONCERN_TERMS = 90_000, 30_000
_SMALL_WEIGHT = 0.005
_MOST_WEIGHT = 5
_MARGIN_TO_LOGIT = 4
# Written sentences turn on things that a bag of words cannot see, so they only blur the screen.
_SCREEN_WEIGHTS = {
    "contracts": 1.0,
    "excerpts": 0.5,
    "whole": 0.5,
    "redrafted": 0.4,
    "drafted": 0.05,
    "terms": 0.1,
    "twins": 0.1,
}
_SOURCE_WEIGHTS = {
    "contracts": 1.0,
    "excerpts": 1.0,
    "whole": 0.8,
    "redrafted": 0.8,
    "drafted": 0.6,
    "terms": 0.3,
    "twins": 0.5,
}


def fit_screen(rows):
    vectoriser = TfidfVectorizer(analyzer=screen_terms, min_df=4, max_features=_TERMS, dtype=np.float32)
    features = vectoriser.fit_transform([row.passage for row in rows])
    importance = np.array([_SCREEN_WEIGHTS[row.source] for row in rows])
    columns = {
        FLAG: ("verdict", lambda value: value != "fair"),
        VAGUE: ("vague", lambda value: value == "yes"),
    }
    for head in reader_task().heads:
        if head.multi_label:
            columns |= {label: (head.name, lambda value, own=label: own in value) for label in head.labels}
    weights, biases = [], []
    for label, (head, holds) in columns.items():
        known = np.flatnonzero([head in row.labels for row in rows])
        wanted = np.array([holds(rows[index].labels[head]) for index in known])
        rarity = min(_MOST_WEIGHT, (1 / wanted.mean() - 1) ** 0.5)
        model = LinearSVC(C=0.06 if label == FLAG else 0.3, dual=True, tol=0.01, random_state=0)
        model.fit(features[known], wanted, importance[known] * np.where(wanted, rarity, 1))
        (fitted,) = _MARGIN_TO_LOGIT * model.coef_
        # Zeros compress well.
        weights.append(np.where(abs(fitted) < _SMALL_WEIGHT * abs(fitted).max(), 0, fitted))
        biases.append(_MARGIN_TO_LOGIT * model.intercept_[0])
    terms = vectoriser.get_feature_names_out().tolist()
    screen = Screen(list(columns), terms, vectoriser.idf_, np.array(weights).T, np.array(biases))
    return Screen.from_bytes(screen.to_bytes())


def fit_concerns(rows):
    rows = [row for row in rows if "concern" in row.labels]
    vectoriser = TfidfVectorizer(analyzer=terms_of, min_df=3, max_features=_CONCERN_TERMS)
    model = LinearSVC(C=0.4, dual=True, tol=0.02, random_state=0).fit(
        vectoriser.fit_transform([row.passage for row in rows]),
        [row.labels["concern"] for row in rows],
        [_SOURCE_WEIGHTS[row.source] for row in rows],
    )
    weights = _MARGIN_TO_LOGIT * model.coef_.T
    weights[abs(weights) < 3 * _SMALL_WEIGHT * abs(weights).max(axis=0)] = 0
    terms = vectoriser.get_feature_names_out().tolist()
    return Screen(
        model.classes_.tolist(), terms, vectoriser.idf_, weights, _MARGIN_TO_LOGIT * model.intercept_
    )


def fit_sides(rows):
    rows = [row for row in rows if row.labels.get("burdens") in ("first_named", "other")]
    vectoriser = TfidfVectorizer(analyzer=list, min_df=2, use_idf=False)
    both = vectoriser.fit_transform([terms_around(row.passage, party) for party in (0, 1) for row in rows])
    model = LogisticRegression(C=10, solver="liblinear", fit_intercept=False).fit(
        both[: len(rows)] - both[len(rows) :],
        [row.labels["burdens"] == "first_named" for row in rows],
        [_SOURCE_WEIGHTS[row.source] for row in rows],
    )
    terms = vectoriser.get_feature_names_out().tolist()
    return Screen(["burdened"], terms, np.ones(len(terms)), model.coef_.T, np.zeros(1))
