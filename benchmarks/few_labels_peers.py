"""The peers of `train` on few labels. Each takes texts and labels, and gives a function that predicts."""

import tempfile
from functools import cache, partial
from unittest.mock import patch

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Pairs for each row. The default, every pair, takes five to ten times as long.
SETFIT_ITERATIONS, SETFIT_MOST_STEPS = 5, 100
TOKENS_PER_PASS = 300


def tfidf(texts, labels):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(words, LinearSVC(class_weight="balanced")).fit(texts, labels).predict


def setfit(texts, labels):
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(ENCODER)
    steps = min(SETFIT_MOST_STEPS, -(-2 * SETFIT_ITERATIONS * len(texts) // 16))
    with tempfile.TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            scratch, num_iterations=SETFIT_ITERATIONS, max_steps=steps, save_strategy="no", report_to="none"
        )
        trainer = Trainer(model, arguments, train_dataset=Dataset.from_dict({"text": texts, "label": labels}))
        quicker = partial(_by_length, model.model_body.forward)
        with (
            torch.autocast("cpu", torch.bfloat16, cache_enabled=False),
            patch.object(model.model_body, "forward", quicker),
        ):
            trainer.train_embeddings(texts, labels)
        trainer.train_classifier(texts, labels)
    return model.predict


def _by_length(forward, features):
    """The same embeddings in a third of the time, as texts of like length need little padding."""
    import torch

    lengths = features["attention_mask"].sum(axis=1)
    order, tensors = lengths.argsort(), {k: v for k, v in features.items() if torch.is_tensor(v)}
    parts = [
        forward(features | {key: value[rows, : lengths[rows].max()] for key, value in tensors.items()})
        for rows in order.split(max(1, TOKENS_PER_PASS // int(lengths.median())))
    ]
    return {"sentence_embedding": torch.cat([part["sentence_embedding"] for part in parts])[order.argsort()]}


def model2vec(texts, labels):
    """Its own classifier stops too early on 100 rows, and cannot split them among 20 labels."""
    from sklearn.linear_model import LogisticRegression

    encode = _distilled().encode
    regression = LogisticRegression(C=10, class_weight="balanced", max_iter=1000).fit(encode(texts), labels)
    return lambda new: regression.predict(encode(new))


@cache
def _distilled():
    from model2vec.distill import distill

    return distill(ENCODER)
