"""The linear fit."""

import numpy as np
from sklearn.metrics import roc_auc_score

from lexsmith.core.task import Example, Head, Task
from lexsmith.learners import linear
from lexsmith.learners.learner import Rows
from lexsmith.learners.vocabulary import word_reader

TASK = Task((Head("label", ("found", "other")),))


def scores_and_truth(words_each):
    """A third of the texts hold a phrase, among numbers that are as unevenly common as words are."""
    random, found = np.random.default_rng(0), [n % 3 == 0 for n in range(260)]
    texts = [" ".join(map(str, random.zipf(1.2, words_each) % 9000)) + " not liable" * own for own in found]
    examples = [Example(text, {"label": ("found" if "liable" in text else "other",)}) for text in texts]
    model = linear.LinearLearner("linear", TASK, word_reader(texts), 0).fit(Rows.of(examples[:60], TASK))
    return model.scores(texts[60:])[:, 0], found[60:]


def test_the_focus_finds_a_phrase_in_few_long_texts_and_leaves_short_ones_alone(monkeypatch):
    (long, truth), (short, _) = scores_and_truth(900), scores_and_truth(60)
    monkeypatch.setattr(linear, "_NGRAMS_IF_LONG", np.inf)
    assert roc_auc_score(truth, long) > max(0.9, roc_auc_score(truth, scores_and_truth(900)[0]))
    assert np.array_equal(short, scores_and_truth(60)[0])
