"""Fit a network to a task: its batches, schedule and checks, for the one training loop."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from lexsmith.core.predictions import Integers
from lexsmith.core.progress import log
from lexsmith.core.task import Task
from lexsmith.learners.integer_products import integer_products
from lexsmith.learners.learner import Rows
from lexsmith.learners.loop import Check, Schedule, best_device, run_training
from lexsmith.learners.neural_model import NeuralModel
from lexsmith.learners.objective import Objective
from lexsmith.learners.rounding import round_to_half
from lexsmith.runtime.tokens import Reader
from lexsmith.tables.fingerprints import fingerprints

_BATCHES_PER_BUCKET = 25
_TOKENS_PER_BATCH = 4096
_MOST_STEPS_UNCHECKED = 5000


@dataclass
class NeuralLearner:
    name: str
    task: Task
    reader: Reader
    seed: int
    build: Callable[[], torch.nn.Module]
    learning_rate: float
    batch_size: int
    epochs: int | None = None
    base_model: str | None = None
    checkpoints: Path | None = None
    """A folder in which a fit keeps its state, and from which the same fit goes on."""
    on_check: Callable[[float], None] | None = None
    """Is told each dev score, in place of the log. It may end the fit by raising."""
    needs_dev: bool = True

    def untrained(self) -> NeuralModel:
        torch.manual_seed(self.seed)
        network = self.build().to(best_device()).eval()
        return NeuralModel(self.task, self.reader, network, half_precision=self.base_model is None)

    def fit(self, train: Rows, dev: Rows | None) -> NeuralModel:
        if dev is None:
            raise ValueError("a network needs dev rows to stop on")
        model = self.untrained()
        objective = Objective(model, train)
        lengths = objective.windows.lengths[objective.windows.first[:-1]]
        size = min(self.batch_size, max(4, _TOKENS_PER_BATCH // int(np.median(lengths))))
        steps_per_epoch = math.ceil(len(lengths) / size)
        schedule = self._schedule(steps_per_epoch)

        def check(step: int) -> Check:
            f1, loss = objective.judge(dev)
            # Among epochs that few dev rows cannot tell apart by F1, the loss decides.
            score = f1 - 0.05 * loss
            if self.on_check:
                self.on_check(score)
            else:
                log.info("Epoch %.3g: dev macro F1 %.3f, loss %.3f", step / steps_per_epoch, f1, loss)
            return Check(score, details={"macro_f1": f1, "loss": loss})

        def batches(epoch: int) -> list[Integers]:
            return length_buckets(lengths, size, np.random.default_rng([self.seed, epoch]))

        resume_file = self._resume_file(train, dev, schedule)
        with integer_products(model.network):
            history = run_training(model.network, batches, objective.loss, check, schedule, resume_file)
        epochs = history.steps[-1] / steps_per_epoch
        if model.half_precision:
            round_to_half(model.network)
        parameters = list(model.network.parameters())
        model.details = {
            "epochs": epochs,
            "best_epoch": history.steps[history.best or 0] / steps_per_epoch,
            "seconds_per_epoch": history.seconds / epochs,
            "parameters": sum(value.numel() for value in parameters),
            "trained_parameters": sum(value.numel() for value in parameters if value.requires_grad),
        }
        return model

    def _schedule(self, steps_per_epoch: int) -> Schedule:
        """Few rows make short epochs, so they get more of them, and more patience."""
        fewest, most, steps = (3, 12, 150) if self.base_model else (20, 60, 300)
        epochs = self.epochs or min(most, max(fewest, math.ceil(steps / steps_per_epoch)))
        patience = max(3, math.ceil(steps / 3 / steps_per_epoch))
        check_every = min(steps_per_epoch, _MOST_STEPS_UNCHECKED)
        return Schedule(
            epochs, self.learning_rate, check_every=check_every, patience=patience, seed=self.seed
        )

    def _resume_file(self, train: Rows, dev: Rows, schedule: Schedule) -> Path | None:
        """Named for all that the fit depends on, so that no other fit can pick it up."""
        if self.checkpoints is None:
            return None
        shape = getattr(self.build, "shape", None)
        digest = hashlib.sha256(repr((self.name, shape, self.task, self.reader.windowing, schedule)).encode())
        digest.update(self.reader.tokenizer.to_str().encode())
        for rows in (train, dev):
            for part in (fingerprints(rows.texts), rows.targets, rows.weights):
                digest.update(np.ascontiguousarray(part).data)
        self.checkpoints.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.checkpoints / f"{digest.hexdigest()[:32]}.pt"
        if path.exists():
            log.info("Resuming from the last checkpoint")
        return path


def length_buckets(lengths: Integers, size: int, random: np.random.Generator) -> list[Integers]:
    """Shuffled batches of rows of like length."""
    order, bucket = random.permutation(len(lengths)), size * _BATCHES_PER_BUCKET
    order = order[np.lexsort((lengths[order], np.arange(len(order)) // bucket))]
    return [order[start : start + size] for start in random.permutation(np.arange(0, len(order), size))]
