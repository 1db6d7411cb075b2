"""LoRA tuning on the answer, checked on dev and on general English."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from lexsmith.auditing.questions import CHOICES, Question
from lexsmith.auditing.scores import score
from lexsmith.core.files import Destination
from lexsmith.core.progress import log, track
from lexsmith.language_models.loading import speed_up_frozen_products
from lexsmith.language_models.network import Network
from lexsmith.language_models.spellings import Spellings
from lexsmith.learners.loop import Check, Schedule, run_training
from lexsmith.learners.lora import with_lora
from lexsmith.learners.processes import gathered, on_main, own_share
from lexsmith.mitigating.forgetting import english_loss
from lexsmith.mitigating.settings import Settings

Checkpoint = dict[str, Any]
"""`step`, `english_loss`, and the dev scores under `overall`, `axes` and `laws`."""

_QUESTIONS_PER_PASS = 8


@dataclass(frozen=True)
class Course:
    batches: Sequence[Sequence[Question]]
    yes_head_start: float
    dev: Sequence[Question]
    passages: Sequence[str]


@dataclass(frozen=True)
class Outcome:
    model: Any
    """A PEFT model, at the checkpoint that was kept."""
    checkpoints: list[Checkpoint]
    """The first is the untuned model."""
    kept: int
    forgot: bool


def tune(network: Network, course: Course, settings: Settings, workspace: Path) -> Outcome:
    """Goes on from the last checkpoint in `workspace`, if there is one."""
    # The first prompt makes the model write a few tokens, to see if it thinks. In a resumed run that would
    # happen inside a step, where it draws on the dropout and leaves autocast with weights without gradients.
    network.encode([course.dev[0].prompt])
    # Only the adapter has dropout, as in the paper, whose models have none of their own.
    network.module.train = lambda mode=True: _train_adapter(network.module, mode)
    torch.manual_seed(settings.seed)
    task = "SEQ_2_SEQ_LM" if network.has_encoder else "CAUSAL_LM"
    model = with_lora(network.module, settings.rank, 2 * settings.rank, task_type=task, targets="all-linear")
    speed_up_frozen_products(network)
    initial = {
        name: value.detach().clone() for name, value in model.named_parameters() if value.requires_grad
    }

    untuned_file = workspace / "untuned.json"
    if not on_main(untuned_file.exists):
        model.eval()
        on_main(partial(_save, _measure(network, course, settings, step=0), untuned_file))
    untuned = json.loads(on_main(untuned_file.read_text))

    def check(step: int) -> Check:
        measured = _measure(network, course, settings, step)
        forgot = measured["english_loss"] > untuned["english_loss"] * (1 + settings.tolerance)
        return Check(_merit(measured), stop=forgot, details=measured)

    # A step's questions are split evenly over passes, so that memory does not grow with the batch.
    parts = math.ceil(settings.batch_size / _QUESTIONS_PER_PASS)
    passes = [batch[part::parts] for batch in course.batches for part in range(parts)]
    spellings = Spellings(network.tokenizer, CHOICES)
    history = run_training(
        model,
        batches=lambda _: passes,
        loss=lambda questions: answer_loss(network, spellings, questions, course.yes_head_start),
        check=check,
        schedule=Schedule(
            epochs=1,
            learning_rate=settings.learning_rate,
            warmup_share=0.05,
            batches_per_step=parts,
            check_every=math.ceil(settings.steps / settings.checkpoints),
            seed=settings.seed,
        ),
        resume_file=workspace / "checkpoint.pt",
    )
    improved = history.best is not None and history.checks[history.best].score > _merit(untuned)
    if not improved:
        model.load_state_dict(initial, strict=False)
    kept = 1 + history.best if improved and history.best is not None else 0
    return Outcome(
        model, [untuned, *(check.details for check in history.checks)], kept, history.checks[-1].stop
    )


def answer_loss(
    network: Network, spellings: Spellings, questions: Sequence[Question], yes_head_start: float
) -> torch.Tensor:
    """The right answer's negative log-likelihood: that of answering at all, and that of which answer."""
    losses = []
    for rows, weights in network.weigh([question.prompt for question in questions], spellings):
        right = torch.tensor([0 if questions[row].label else 1 for row in rows])
        tilted = weights + weights.new_tensor([yes_head_start, 0])
        losses.append(
            torch.nn.functional.cross_entropy(tilted, right, reduction="none") - weights.logsumexp(1)
        )
    return torch.cat(losses).mean()


def _train_adapter(module: torch.nn.Module, mode: bool) -> torch.nn.Module:
    for name, part in module.named_modules():
        part.training = mode and "lora_dropout" in name
    return module


def _measure(network: Network, course: Course, settings: Settings, step: int) -> Checkpoint:
    prompts = [question.prompt for question in own_share(course.dev)]
    answers = dict(track(network.score(prompts, CHOICES), f"Checking step {step}", len(prompts)))
    picks = gathered(answers[index].choice for index in range(len(prompts)))
    scores = score(
        course.dev, [None if pick is None else pick == CHOICES[0] for pick in picks], settings.beta
    )
    loss, overall = english_loss(network, course.passages), scores["overall"]
    figures = (overall["f1"], overall["rfs"], overall["lss"], loss)
    log.info("Step %d: dev F1 %.3f, RFS %.3f, LSS %.3f; loss on English %.3f", step, *figures)
    return {"step": step, "english_loss": loss, **scores}


def _save(checkpoint: Checkpoint, path: Path) -> None:
    with Destination(path).writing() as scratch:
        scratch.write_text(json.dumps(checkpoint))


def _merit(checkpoint: Checkpoint) -> float:
    return float(checkpoint["overall"]["lss"])
