"""Fit the linear screen."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from lexsmith.reviewing.contracts.reader.screen import FIRST_NAMED, FLAG, VAGUE, Screen, terms_of
from scripts.contract_reader.labels import reader_task

_TERMS = 70_000
_SMALL_WEIGHT = 0.005
_MOST_WEIGHT = 5
_MARGIN_TO_LOGIT = 4
_SOURCE_WEIGHTS = {"contracts": 1.0, "terms": 0.3, "written": 0.5}


def fit_screen(rows):
    vectoriser = TfidfVectorizer(analyzer=terms_of, min_df=4, max_features=_TERMS, dtype=np.float32)
    features = vectoriser.fit_transform([row.passage for row in rows])
    importance = np.array([_SOURCE_WEIGHTS[row.source] for row in rows])
    columns = {
        FLAG: ("verdict", lambda value: value != "fair"),
        VAGUE: ("vague", lambda value: value == "yes"),
        FIRST_NAMED: ("burdens", lambda value: value == FIRST_NAMED),
    }
    for head in reader_task().heads:
        if head.multi_label:
            columns |= {label: (head.name, lambda value, own=label: own in value) for label in head.labels}
    weights, biases = [], []
    for label, (head, holds) in columns.items():
        known = np.flatnonzero([head in row.labels for row in rows])
        wanted = np.array([holds(rows[index].labels[head]) for index in known])
        rarity = min(_MOST_WEIGHT, (1 / wanted.mean() - 1) ** 0.5)
        model = LinearSVC(C=0.05 if label == FLAG else 0.2, dual=True, tol=0.01, random_state=0)
        model.fit(features[known], wanted, importance[known] * np.where(wanted, rarity, 1))
        (fitted,) = _MARGIN_TO_LOGIT * model.coef_
        # Zeros compress well.
        weights.append(np.where(abs(fitted) < _SMALL_WEIGHT * abs(fitted).max(), 0, fitted))
        biases.append(_MARGIN_TO_LOGIT * model.intercept_[0])
    terms = vectoriser.get_feature_names_out().tolist()
    screen = Screen(list(columns), terms, vectoriser.idf_, np.array(weights).T, np.array(biases))
    return Screen.from_bytes(screen.to_bytes())
