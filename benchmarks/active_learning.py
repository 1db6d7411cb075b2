"""Chosen labels against random ones, and suggested labels: python -m benchmarks.active_learning [TASK...]

The public labels of each training file stand in for the person. Each set of labels is given to the hybrid,
calibrated as `train` does it, with no unlabelled text. The workbench chooses anew after each label; this
does so after every ten.
"""

import argparse
import random

import numpy as np

from benchmarks import tasks
from lexsmith.core.metrics import count
from lexsmith.core.task import Example, Head, Task
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.validation import plan_validation
from lexsmith.tables.examples import truth_of
from lexsmith.workbench.adviser import FEW_LABELS, Adviser
from lexsmith.workbench.choosing import Pool
from lexsmith.workbench.tasks import HEAD

BETWEEN_REFITS = 10
COLUMNS = ("n chosen", "n random", "2n random", "Suggested at first", f"After {FEW_LABELS} labels")


def chosen_from(rows, task, budget):
    pool, is_open, chosen = Pool([row.text for row in rows]), np.ones(len(rows), bool), []
    while len(chosen) < budget:
        positions, _ = pool.choose(task, chosen, is_open, BETWEEN_REFITS)
        is_open[positions] = False
        chosen += [rows[position] for position in positions]
    return chosen


def measure(source, budget, seeds):
    """Macro F1 on the test file: seeds by `COLUMNS`."""
    head = Head(HEAD, tuple(sorted(source.descriptions())), descriptions=source.descriptions())
    rows, test = (
        [Example(row["text"], {HEAD: (row["label"],)}) for row in part]
        for part in (source.train(), source.test())
    )
    task, texts, truth = Task((head,)), [row.text for row in test], truth_of(test, head).present
    random.Random(0).shuffle(rows)
    adviser = Adviser([row.text for row in rows])

    def trained(labelled):
        validation = plan_validation(labelled, [], task, seed=0, can_refit=True)
        candidate = Candidate("hybrid", adviser.learner(task, labelled), validation)
        return candidate.predict(candidate.final, texts)[HEAD].chosen

    def suggested(labelled):
        return np.array(adviser.suggester(task, labelled).suggest(texts)) == np.array(head.labels)

    at_first = suggested([])
    if adviser.lacks_encoder:
        raise SystemExit("The encoder could not be downloaded.")
    for seed in range(seeds):
        random.Random(seed).shuffle(rows)
        chosen = chosen_from(rows, task, budget)
        answers = [*map(trained, (chosen, rows[:budget], rows[: 2 * budget]))]
        answers += [at_first, suggested(chosen[:FEW_LABELS])]
        yield [float(count(truth, each).macro().f1) for each in answers]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=tasks.NINE)
    parser.add_argument("--seeds", type=int, default=3)
    options, means = parser.parse_args(), []

    def show(*cells):
        print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)

    show("Task", "n", *COLUMNS)
    show(*["---"] * (2 + len(COLUMNS)))
    for name in options.tasks:
        # Nine in ten of its rows have one label.
        budget = 300 if name == "terms_of_service" else 100
        means.append(np.mean(list(measure(tasks.Task(name), budget, options.seeds)), axis=0))
        show(name, budget, *means[-1])
    show("Mean", "", *np.mean(means, axis=0))


if __name__ == "__main__":
    main()
