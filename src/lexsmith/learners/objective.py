"""The loss of a network on a task's heads."""

import math

import numpy as np
import torch
from torch.nn import functional

from lexsmith.core.predictions import Floats, Integers
from lexsmith.evaluation.metrics import count
from lexsmith.learners.learner import Rows, Targets, rarity
from lexsmith.learners.neural_model import NeuralModel
from lexsmith.runtime.pooling import deciding_windows

_TOKENS_PER_BATCH = 4096


class Objective:
    def __init__(self, model: NeuralModel, train: Rows) -> None:
        self.model, self.train, self.task = model, train, model.task
        self.windows = model.reader.windows(train.texts)
        self.class_weights = []
        for index, (head, span) in enumerate(self.task.spans()):
            # A matrix product would first copy all targets as floats.
            positive = np.einsum("r,rl->l", train.weights[:, index], train.targets[:, span])
            total = train.weights[:, index].sum()
            weights = rarity(positive, total - positive if head.multi_label else positive.max())
            self.class_weights.append(torch.tensor(weights, dtype=torch.float32))

    def loss(self, rows: Integers) -> torch.Tensor:
        # Only the windows that decide a long text need gradients, which keeps memory level.
        deciding = self._deciding_windows(rows)
        distinct, position = np.unique(deciding, return_inverse=True)
        scores = self.model.forward(self.windows, distinct).cpu()
        pooled = scores.gather(0, torch.from_numpy(position.reshape(deciding.shape)))
        return self._cross_entropy(pooled, self.train.targets[rows], self.train.weights[rows])

    def judge(self, dev: Rows) -> tuple[float, float]:
        """Macro F1 and loss."""
        scores, f1s = self.model.scores(dev.texts), []
        for index, (head, span) in enumerate(self.task.spans()):
            known = scores[dev.weights[:, index] > 0, span]
            chosen = known > 0 if head.multi_label else known == known.max(axis=1, keepdims=True)
            f1s.append(count(dev.targets[dev.weights[:, index] > 0, span], chosen).macro().f1)
        loss = self._cross_entropy(torch.from_numpy(scores).float(), dev.targets, dev.weights)
        return float(np.mean(f1s)), float(loss)

    def _deciding_windows(self, rows: Integers) -> Integers:
        starts, ends = self.windows.first[rows], self.windows.first[rows + 1]
        own = np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])
        scores = np.zeros((len(own), self.task.width))
        contested = own[np.repeat(ends - starts > 1, ends - starts)]
        position = {window: index for index, window in enumerate(own)}
        for batch in self.windows.batches(_TOKENS_PER_BATCH, among=contested):
            # Weights cast without gradients must not stay in autocast's cache for the pass that needs them.
            scores[[position[window] for window in batch]] = self.model.score_batch(self.windows, batch)
            torch.clear_autocast_cache()
        return own[deciding_windows(scores, np.concatenate([[0], np.cumsum(ends - starts)]), self.task)]

    def _cross_entropy(self, scores: torch.Tensor, targets: Targets, weights: Floats) -> torch.Tensor:
        total = scores.new_zeros(())
        for index, (head, span) in enumerate(self.task.spans()):
            given, wanted, by_class = (
                scores[:, span],
                torch.from_numpy(targets[:, span]).float(),
                self.class_weights[index],
            )
            if head.multi_label:
                losses = functional.binary_cross_entropy_with_logits(
                    given, wanted, pos_weight=by_class, reduction="none"
                ).sum(dim=1) / math.sqrt(len(head.labels))
            else:
                losses = functional.cross_entropy(given, wanted, weight=by_class, reduction="none")
            total = total + (losses * torch.from_numpy(weights[:, index])).mean()
        return total
