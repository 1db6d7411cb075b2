"""Fit the weights of the `nda` playbook to ContractNLI's training NDAs: python -m scripts.train_nda

It prints a cross-validated accuracy, and never reads the development set.
"""

import gzip
import json

import numpy as np
from scipy.sparse import csr_matrix, diags
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import LinearSVC

from benchmarks.public_data import DATA, contract_nli
from lexsmith.reviewing.contracts.playbooks.nda import (
    POINTS,
    WEIGHTS,
    NdaModel,
    best_scores,
    scale_of,
    terms_of,
)

CHOICES = ("NotMentioned", "Entailment", "Contradiction")
FOLDS = 5
FEWEST_OF_AN_ANSWER = 20
FEWEST_NDAS_WITH_A_TERM = 3
WHOLE_NDAS = 50


def read_ndas():
    """Each NDA's answers, and its passages with the answers that each is evidence for.

    Only the first 50 are whole. The others have their evidence and a sample of their other passages.
    """
    with gzip.open(DATA / "contractnli" / "train_evidence.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    answers = np.zeros((max(row["doc"] for row in rows) + 1, len(POINTS)), int)
    passages = [{} for _ in answers]
    for row in rows:
        point = POINTS.index(row["key"])
        answers[row["doc"], point] = CHOICES.index(row["choice"])
        for kind in ("distractor", "evidence"):
            for text in filter(None, map(str.strip, row[kind].split("\n"))):
                marks = passages[row["doc"]].setdefault(text, np.zeros(len(POINTS), int))
                marks[point] |= answers[row["doc"], point] * (kind == "evidence")
    for own, nda in zip(passages, contract_nli("train_first50"), strict=False):
        for start, end in nda["spans"]:
            own.setdefault(nda["text"][start:end].strip(), np.zeros(len(POINTS), int))
    return answers, passages


def fit_evidence(features, wanted, importance, answers):
    """Support vector machines, on terms that are scaled by how unevenly they fall between the classes."""
    weights = np.zeros((features.shape[1], len(POINTS), len(CHOICES)), np.float32)
    biases, present = -np.ones(weights.shape[1:]), (features > 0).astype(np.float32).T.tocsr()
    for point in range(len(POINTS)):
        has_noes = (answers[:, point] == 2).sum() >= FEWEST_OF_AN_ANSWER
        for kind in range(3 if has_noes else 1):
            own = wanted[:, point, kind]
            inside, outside = present @ own + 1, present @ ~own + 1
            scales = np.abs(np.log(inside / inside.sum() / (outside / outside.sum()))) ** 0.5
            scaled = features.copy()
            scaled.data *= scales[scaled.indices]
            model = LinearSVC(C=0.7, dual=True, tol=0.1, random_state=0)
            model.fit(scaled, own, np.ascontiguousarray(importance[:, point, kind]))
            weights[:, point, kind], biases[point, kind] = model.coef_[0] * scales, model.intercept_[0]
    return weights, biases


def held_out_scores(features, wanted, importance, answers, folds):
    scores = np.zeros(wanted.shape)
    for held in (folds == fold for fold in range(FOLDS)):
        weights, biases = fit_evidence(features[~held], wanted[~held], importance[~held], answers)
        scores[held] = (features[held] @ weights.reshape(len(weights), -1)).reshape(
            -1, *biases.shape
        ) + biases
    return scores


def main():
    answers, passages = read_ndas()
    texts = [text for own in passages for text in own]
    marks = np.array([each for own in passages for each in own.values()])
    nda_of = np.repeat(np.arange(len(passages)), [len(own) for own in passages])
    vectoriser = CountVectorizer(analyzer=terms_of, min_df=4, dtype=np.float32)
    counts = vectoriser.fit_transform(texts)
    # A term of one or two NDAs is likely to be a party's name.
    by_nda = csr_matrix((np.ones(len(texts)), (nda_of, np.arange(len(texts))))) @ counts
    is_common = (by_nda > 0).sum(axis=0).A1 >= FEWEST_NDAS_WITH_A_TERM
    counts = counts[:, is_common]
    features = (diags(scale_of(counts.sum(axis=1).A1)) @ counts).tocsr()
    folds = np.arange(len(answers)) % FOLDS
    wanted = np.stack([marks > 0, marks == 1, marks == 2], axis=2)
    # Evidence often runs over several passages, of which one decides. A first fit finds that one.
    first = held_out_scores(features, wanted, np.where(wanted, 2.0, 1), answers, folds[nda_of])
    deciders = np.full((len(answers), *first.shape[1:]), -9.0)
    np.maximum.at(deciders, nda_of, np.where(wanted, first, -9))
    nearness = np.exp(2 * np.minimum(0, first - deciders[nda_of]))
    importance = np.where(wanted, 3 * nearness + 0.05, np.where(answers[nda_of, :, None] == 0, 2, 1))
    scores = held_out_scores(features, wanted, importance, answers, folds[nda_of])
    best = np.array([best_scores(scores[nda_of == nda]) for nda in range(len(answers))])
    deciding, right = np.zeros((len(POINTS), len(CHOICES), best.shape[2] + 1)), []
    deciding[..., -1] = -50
    for point, own in enumerate(answers.T):
        model = LogisticRegression(max_iter=500)
        right.append(cross_val_predict(model, best[:, point], own, cv=PredefinedSplit(folds)) == own)
        model.fit(best[:, point], own)
        fitted = np.c_[model.coef_, model.intercept_]
        deciding[point, model.classes_] = fitted if len(fitted) > 1 else np.r_[0 * fitted, fitted]
    whole = np.mean(right, axis=0)[:WHOLE_NDAS].mean()
    print(f"cross-validated: {np.mean(right):.3f}, and {whole:.3f} on the NDAs that are whole")
    terms = vectoriser.get_feature_names_out()[is_common].tolist()
    NdaModel(terms, *fit_evidence(features, wanted, importance, answers), deciding).save(WEIGHTS)


if __name__ == "__main__":
    main()
