"""The one training loop. It knows nothing of the task: batches, loss and checks are the caller's."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch

from lexsmith.core.errors import DivergedError, InputError, first_line
from lexsmith.core.files import Destination
from lexsmith.core.progress import track
from lexsmith.learners.processes import on_main, own_share, process_count, process_index, sum_gradients

Batch = TypeVar("Batch", bound=Any)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    weight_decay: float = 0.01
    warmup_share: float = 0.1
    batches_per_step: int = 1
    check_every: int | None = None
    """Optimiser steps between checks. By default there is one check after each epoch."""
    patience: int | None = None
    """Stop after this many checks in a row bring no better score."""
    seed: int = 0


@dataclass(frozen=True)
class Check:
    """A verdict on the network as it stands."""

    score: float
    """Higher is better."""
    stop: bool = False
    """Stop now, and never keep these weights."""
    details: dict[str, Any] = field(default_factory=dict)
    """Plain data of the caller's, kept in the history."""


@dataclass
class History:
    steps: list[int] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    best: int | None = None
    """The index of the check whose weights were kept; None if they are the initial ones."""
    seconds: float = 0.0
    finished: bool = False


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """bf16 where the processor has instructions for it; emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=native)


def run_training(
    network: torch.nn.Module,
    batches: Callable[[int], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    check: Callable[[int], Check],
    schedule: Schedule,
    resume_file: Path | None = None,
) -> History:
    """Train the parameters that require gradients, and leave the network at its best check.

    `batches(epoch)` must give the same batches whenever it is asked, and as many in every epoch.
    `check(step)` runs in evaluation mode and fp32. With `resume_file`, the state is saved after each
    check, and a run that finds the file goes on from there.

    Several processes each take a slice of every batch, so `loss` must be a mean over the batch's items.
    """
    run = _Run(network, schedule, math.ceil(len(batches(0)) / schedule.batches_per_step))
    if resume_file and on_main(resume_file.exists):
        run.restore(resume_file)
    history = run.history
    done = history.steps[-1] if history.steps else 0
    started = time.monotonic() - history.seconds
    remaining = () if history.finished else run.steps_after(done, batches)
    for step, step_batches in track(remaining, "Training", total=run.total_steps - done):
        run.optimise(step, step_batches, loss)
        if step % (schedule.check_every or run.steps_per_epoch) == 0 or step == run.total_steps:
            network.eval()
            with torch.no_grad():
                verdict = check(step)
            # Processes that differed in a last digit might not stop together.
            run.record(step, on_main(partial(replace, verdict)))
            history.seconds = time.monotonic() - started
            if resume_file:
                on_main(partial(run.save, resume_file))
            if history.finished:
                break
    network.load_state_dict(run.best_weights, strict=False)
    network.eval()
    return history


class _Run:
    def __init__(self, network: torch.nn.Module, schedule: Schedule, steps_per_epoch: int) -> None:
        self.network, self.schedule, self.steps_per_epoch = network, schedule, steps_per_epoch
        self.total_steps = steps_per_epoch * schedule.epochs
        self.trainable = {name: value for name, value in network.named_parameters() if value.requires_grad}
        self.device = next(iter(self.trainable.values())).device
        self.optimiser = torch.optim.AdamW(
            self.trainable.values(), schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        self.history = History()
        self.best_weights = self.weights()

    def weights(self) -> dict[str, torch.Tensor]:
        return {name: value.detach().to("cpu", copy=True) for name, value in self.trainable.items()}

    def steps_after(
        self, done: int, batches: Callable[[int], Sequence[Batch]]
    ) -> Iterator[tuple[int, Sequence[Batch]]]:
        size = self.schedule.batches_per_step
        for epoch in range(done // self.steps_per_epoch, self.schedule.epochs):
            of_epoch = batches(epoch)
            for index in range(self.steps_per_epoch):
                if (step := epoch * self.steps_per_epoch + index + 1) > done:
                    yield step, of_epoch[index * size : (index + 1) * size]

    def optimise(self, step: int, batches: Sequence[Batch], loss: Callable[[Batch], torch.Tensor]) -> None:
        # Dropout and learning rate depend on the step alone, so a resumed run equals an unbroken one.
        torch.manual_seed(self.schedule.seed * 1_000_003 + step + 2**40 * process_index())
        warmup = max(1, round(self.schedule.warmup_share * self.total_steps))
        pace = min(step / warmup, (self.total_steps - step + 1) / (self.total_steps - warmup + 1))
        self.optimiser.param_groups[0]["lr"] = self.schedule.learning_rate * pace
        self.network.train()
        for batch in batches:
            own, share = batch, 1.0
            if process_count() > 1:
                own = own_share(batch)
                share = len(own) / len(batch)
            if not share:
                continue
            with mixed_precision(self.device):
                value = loss(own)
            if not torch.isfinite(value):
                raise DivergedError(f"Training diverged at step {step}. Lower --learning-rate.")
            (share * value / len(batches)).backward()
        sum_gradients(list(self.trainable.values()))
        torch.nn.utils.clip_grad_norm_(self.trainable.values(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def record(self, step: int, check: Check) -> None:
        history = self.history
        history.steps.append(step)
        history.checks.append(check)
        latest = len(history.checks) - 1
        if not check.stop and (history.best is None or check.score > history.checks[history.best].score):
            history.best, self.best_weights = latest, self.weights()
        patience = self.schedule.patience or math.inf
        history.finished = check.stop or step == self.total_steps or latest - (history.best or 0) >= patience

    def save(self, path: Path) -> None:
        state = {
            "schedule": asdict(self.schedule),
            "history": asdict(self.history),
            "weights": self.weights(),
            "best_weights": self.best_weights,
            "optimiser": self.optimiser.state_dict(),
        }
        with Destination(path, overwrite=True).writing() as scratch, scratch.open("wb") as file:
            torch.save(state, file)

    def restore(self, path: Path) -> None:
        state = on_main(partial(_read_checkpoint, path))
        if state["schedule"] != asdict(self.schedule) or state["weights"].keys() != self.trainable.keys():
            raise InputError(f"{path}: a checkpoint of a run with other settings. Use those, or delete it.")
        self.network.load_state_dict(state["weights"], strict=False)
        self.optimiser.load_state_dict(state["optimiser"])
        self.best_weights = state["best_weights"]
        checks = [Check(**check) for check in state["history"]["checks"]]
        self.history = History(**state["history"] | {"checks": checks})


def _read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # Unpickling raises errors of any class.
        raise InputError(f"{path}: damaged checkpoint ({first_line(error)}). Delete it.") from error
