"""A torch network as a learner: its model, its loss, and its batches and schedule for the one loop."""

import copy
import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from onnx import ModelProto
from peft import PeftModel
from safetensors.torch import save_file
from torch.nn import functional

from lexsmith.core.metrics import count
from lexsmith.core.predictions import Floats, Integers
from lexsmith.core.progress import log
from lexsmith.core.task import Task
from lexsmith.learners.integer_products import integer_products
from lexsmith.learners.learner import Fitted, Rows, Targets, rarity
from lexsmith.learners.loop import Check, Schedule, best_device, run_training
from lexsmith.learners.tracing import round_to_half, traced_graph
from lexsmith.runtime.network import BaseWeights
from lexsmith.runtime.tokens import Reader, Windows, deciding_windows
from lexsmith.tables.fingerprints import fingerprints

_BATCHES_PER_BUCKET = 25
_TOKENS_PER_BATCH = 4096
_MOST_STEPS_UNCHECKED = 5000


@dataclass
class NeuralModel(Fitted):
    network: torch.nn.Module
    half_precision: bool

    def forward(self, windows: Windows, batch: Integers) -> torch.Tensor:
        device = next(self.network.parameters()).device
        return self.network(*(torch.from_numpy(array).to(device) for array in windows.padded(batch))).float()

    def score_batch(self, windows: Windows, batch: Integers) -> Floats:
        with torch.no_grad():
            return self.forward(windows, batch).cpu().numpy()

    def graph(self, base: BaseWeights | None = None) -> ModelProto:
        network = copy.deepcopy(self.network)
        if base is None and isinstance(getattr(network, "encoder", None), PeftModel):
            network.encoder = network.encoder.merge_and_unload()
        return traced_graph(network, self.reader, self.task.width, base)

    def weight_bytes(self) -> int:
        return (2 if self.half_precision else 4) * sum(value.numel() for value in self.network.parameters())

    def save_adapter(self, folder: Path) -> None:
        if isinstance(getattr(self.network, "encoder", None), PeftModel):
            self.network.encoder.save_pretrained(folder, save_embedding_layers=False)
            (folder / "README.md").unlink(missing_ok=True)
            save_file(self.network.heads.state_dict(), folder / "heads.safetensors")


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
