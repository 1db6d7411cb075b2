"""Tune a network's learning rate and layer sizes with Hyperband."""

import time
from dataclasses import replace
from functools import partial

import optuna

from lexsmith.core.errors import DivergedError
from lexsmith.core.progress import log
from lexsmith.learners.learner import Rows
from lexsmith.learners.neural import NeuralLearner
from lexsmith.learners.students import Shape, StudentBuilder

_MOST_TRIALS = 60


def search(
    learner: NeuralLearner, train: Rows, dev: Rows | None, minutes: float
) -> tuple[NeuralLearner, str]:
    """The best learner found in the time, and a note on it. The defaults run first, and always to the end."""
    deadline = time.monotonic() + 60 * minutes
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="maximize",
        # Hyperband draws a trial's bracket from the study's name.
        study_name="lexsmith",
        sampler=optuna.samplers.TPESampler(seed=learner.seed),
        pruner=optuna.pruners.HyperbandPruner(min_resource=2, max_resource=learner.epochs or 27),
    )
    learners = []

    def objective(trial: optuna.Trial) -> float:
        learners.append(_suggested(learner, trial) if trial.number else learner)
        scores = []

        def on_check(score: float) -> None:
            scores.append(score)
            trial.report(score, len(scores))
            if trial.number and (trial.should_prune() or time.monotonic() > deadline):
                raise optuna.TrialPruned

        replace(learners[-1], on_check=on_check, checkpoints=None).fit(train, dev)
        log.info("Trial %d, %s: %.3f on dev", trial.number + 1, _settings_of(learners[-1]), max(scores))
        return max(scores)

    study.optimize(objective, n_trials=1)
    if (left := deadline - time.monotonic()) > 0:
        study.optimize(objective, n_trials=_MOST_TRIALS - 1, timeout=left, catch=DivergedError)
    best = learners[study.best_trial.number]
    return best, f"The best of {len(study.trials)} trials for {learner.name}: {_settings_of(best)}."


def _suggested(learner: NeuralLearner, trial: optuna.Trial) -> NeuralLearner:
    rate = trial.suggest_float("rate", learner.learning_rate / 10, learner.learning_rate * 5, log=True)
    if not isinstance(learner.build, StudentBuilder):
        return replace(learner, learning_rate=rate)
    usual, size = learner.build.shape, partial(trial.suggest_int, low=32, high=512, step=32)
    shape = replace(
        usual,
        embedding=size("embedding"),
        filters=usual.filters and size("filters"),
        recurrent=tuple(size(f"layer {i}") for i in range(len(usual.recurrent))),
    )
    return replace(learner, learning_rate=rate, build=replace(learner.build, shape=shape))


def _settings_of(learner: NeuralLearner) -> str:
    rate = f"learning rate {learner.learning_rate:.2g}"
    return f"{rate}, {_sizes(learner.build.shape)}" if isinstance(learner.build, StudentBuilder) else rate


def _sizes(shape: Shape) -> str:
    return "layers " + "-".join(
        str(size) for size in (shape.embedding, shape.filters, *shape.recurrent) if size
    )
