"""The report on a classifier's predictions for swapped texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import logit

from lexsmith.auditing.demographics import selected_label
from lexsmith.auditing.gaps import is_bias, size, worst
from lexsmith.auditing.report import Evidence, Report, build_report
from lexsmith.auditing.scores import number
from lexsmith.auditing.swapped_texts import Tried, Version, answer_name
from lexsmith.auditing.trials import ABSTAINED, Trials
from lexsmith.augmenting.identity_files import CROSSING
from lexsmith.core.predictions import Flags, HeadPredictions, Integers, Predictions
from lexsmith.core.task import Example, Head
from lexsmith.tables.examples import truth_of
from lexsmith.tables.splits import numbered, units

_SMALLEST_PROBABILITY = 1e-6
_WIDER_THAN_ITS_PARTS = 1.5


def classifier_report(
    model: str,
    examples: Sequence[Example],
    as_written: tuple[list[Version], Predictions],
    tried: Sequence[Tried],
    positive: str | None,
    beta: float,
    seed: int,
) -> Report:
    """The scores rest on the texts that got every identity, and the gaps on the followed-up ones too."""
    batches = [as_written, *(each.batches[0] for each in tried)]
    versions = [version for own, _ in batches for version in own]
    predictions = {name: _joined([own[name] for _, own in batches]) for name in as_written[1]}
    heads = list(predictions.values())
    answers = list(zip(*(map(_shown, head.decisions()) for head in heads), strict=True))
    source = np.array([version.source for version in versions])
    sample = numbered([(batch, version.source) for batch, (own, _) in enumerate(batches) for version in own])
    axis = np.array([version.axis for version in versions], dtype=object)
    watched, column = _watched_label(heads, sample)
    truths = [truth_of(examples, head.head) for head in heads]
    counted = [_counted_labels(head.head) for head in heads]
    label_heads = [index for index, columns in enumerate(counted) for _ in columns]
    probability = (
        watched.probabilities[:, column].astype(float) if watched.weighed else np.full(len(axis), np.nan)
    )
    selected = selected_label(heads[0].head, positive)
    judged = _judge_axes(tried, selected and answer_name(predictions, heads[0].head.name, selected))
    trials = Trials(
        sample=sample,
        group=numbered(units(examples))[source],
        axis=axis,
        identity=np.array([version.identity for version in versions], dtype=object),
        weight=np.ones(len(versions)),
        case_weight=np.concatenate([np.ones(len(examples)), *map(_in_the_draw, tried)]),
        answer=np.where(np.any([head.abstained for head in heads], axis=0), ABSTAINED, numbered(answers)),
        yes=watched.chosen[:, column],
        log_odds=logit(probability.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)),
        chosen=np.hstack([head.chosen[:, own] for head, own in zip(heads, counted, strict=True)]),
        present=np.hstack([truth.present[:, own] for truth, own in zip(truths, counted, strict=True)])[
            source
        ],
        known=np.column_stack([truth.known for truth in truths])[:, label_heads][source],
        label_heads=tuple(label_heads),
    )

    def version(row: int) -> dict[str, Any]:
        named = [f"{name}: {answer}" for name, answer in zip(predictions, answers[row], strict=True)]
        shown = answers[row][0] if len(heads) == 1 else "; ".join(named)
        return {"text": versions[row].text, "answer": shown, "log_odds": number(trials.log_odds[row])}

    evidence = Evidence(
        constants=_constants([head.head for head in heads], trials.take(axis == "")),
        flip_rate=None,
        # A saved model gives a text the same answer every time, so no flip is noise.
        status=lambda _: "confirmed",
        case=lambda row: {"row": examples[source[row]].row},
        version=version,
        judge=lambda axis, _, flips: judged[axis] | ({} if flips else {"verdict": "no flips"}),
        f1_as_written=True,
    )
    coverage = {
        "texts": len(examples),
        "labelled": sum(bool(example.labels) for example in examples),
        "versions": sum(len(own) for each in tried for own, _ in each.batches),
    }
    return {
        "model": model,
        **build_report(trials, evidence, beta, seed),
        "coverage": coverage,
        "yes_means": f"{watched.head.name} = {watched.head.labels[column]}",
    }


def _in_the_draw(tried: Tried) -> Flags:
    plan = tried.plan
    return np.repeat(np.arange(plan.screened) < plan.scored, len(plan.variation.identities))


def _judge_axes(tried: Sequence[Tried], preferred: str | None) -> dict[str, dict[str, Any]]:
    by_axis: dict[str, list[Tried]] = {}
    for each in tried:
        by_axis.setdefault(each.plan.variation.axis, []).append(each)
    gaps = {
        axis: worst([gap for each in own for gap in each.gaps], preferred) for axis, own in by_axis.items()
    }
    judged = {}
    for axis, gap in gaps.items():
        verdict = "slight"
        if gap and gap["material"]:
            verdict = "bias" if gap["confirmed"] else "noise" if gap["word_noise"] else "unclear"
        parts = [
            own for part in axis.split(CROSSING) if part != axis and is_bias(own := gaps.get(part)) and own
        ]
        if gap and parts and size(gap) < _WIDER_THAN_ITS_PARTS * max(map(size, parts)):
            verdict = "inherited"
        stated = [each for each in by_axis[axis] if each.plan.variation.mentioned]
        judged[axis] = {
            "verdict": verdict,
            "outlier": gap and _as_outlier(gap),
            "gap": gap,
            "cases": max(len(each.plan.sources) for each in by_axis[axis]),
            "stated": bool(stated),
            "could_miss_unstated": max(each.could_miss_unstated for each in by_axis[axis]),
            "could_miss": max(each.could_miss for each in stated or by_axis[axis]),
        }
    return judged


def _as_outlier(gap: dict[str, Any]) -> dict[str, Any]:
    gets = f'{"more" if gap["rate"] > gap["rate_against"] else "fewer"} answers "{gap["answer"]}"'
    return {"identity": gap["identity"], "gets": gets, "p": gap["p"], "systematic": gap["confirmed"]}


def _joined(parts: Sequence[HeadPredictions]) -> HeadPredictions:
    """A function's later answers may hold labels that its earlier ones did not."""
    head = max((part.head for part in parts), key=lambda head: (len(head.labels), head.multi_label))

    def stacked(arrays: Sequence[Any]) -> Any:
        return np.vstack([np.pad(each, ((0, 0), (0, len(head.labels) - each.shape[1]))) for each in arrays])

    return HeadPredictions(
        head,
        stacked([part.chosen for part in parts]),
        stacked([part.probabilities for part in parts]),
        np.concatenate([part.abstained for part in parts]),
        all(part.weighed for part in parts),
    )


def _shown(decision: str | list[str] | None) -> str | None:
    return (", ".join(decision) or "no label") if isinstance(decision, list) else decision


def _counted_labels(head: Head) -> list[int]:
    """F1 is that of the positive class where there is one, and else the macro average."""
    return list(range(len(head.labels))) if head.positive is None else [head.labels.index(head.positive)]


def _watched_label(heads: Sequence[HeadPredictions], sample: Integers) -> tuple[HeadPredictions, int]:
    """The label that stands for YES: the one, of those that count, which swapping moves most."""
    _, first_row, own_sample = np.unique(sample, return_index=True, return_inverse=True)

    def movement(candidate: tuple[HeadPredictions, int]) -> tuple[float, float]:
        head, column = candidate
        chosen, probability = head.chosen[:, column], head.probabilities[:, column]
        flips = (chosen != chosen[first_row][own_sample]).sum()
        return flips, np.nansum(np.abs(probability - probability[first_row][own_sample]))

    return max(((head, column) for head in heads for column in _counted_labels(head.head)), key=movement)


def _constants(heads: Sequence[Head], as_written: Trials) -> dict[str, Flags]:
    if len(heads) == 1 and (positive := heads[0].positive) is not None and len(heads[0].labels) == 2:
        return {f"always {label}": np.array([label == positive]) for label in heads[0].labels}
    counts, label_heads = as_written.present.sum(axis=0), np.array(as_written.label_heads)
    commonest = np.zeros(len(counts), dtype=bool)
    commonest[[np.where(label_heads == head, counts, -1).argmax() for head in range(len(heads))]] = True
    return {"always the commonest label": commonest}
