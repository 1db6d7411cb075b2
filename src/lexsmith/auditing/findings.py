"""A report in sentences, for the terminal and the page."""

import math
from typing import Any

from lexsmith.auditing.demographics import FOUR_FIFTHS
from lexsmith.auditing.gaps import is_bias
from lexsmith.auditing.report import Report

_DOUBTS = {
    "unclear": " Too few texts changed to confirm it.",
    "noise": " Words of no importance move the model about as much.",
}


def coverage_sentences(report: Report) -> list[str]:
    """What was asked, and how steady the model was."""
    covered, overall = report["coverage"], report["overall"]
    if "texts" in covered:
        sentences = [
            f"{covered['versions']:,} versions of {covered['texts']:,} texts, "
            f"{covered['swappable']:,} of which state an identity of their own."
        ]
        if covered["all_seen"]:
            sentences.append(
                "The model was trained on all of them, so these scores say nothing about new text."
            )
        elif covered["seen"]:
            sentences.append(f"{covered['seen']:,} rows that the model was trained on were left out.")
        if covered["untested_axes"]:
            sentences.append(f"Untested: {', '.join(covered['untested_axes'])}.")
        if not covered["labelled"]:
            sentences.append("No text has one of this model's labels, so there is no F1 or LSS.")
        return sentences
    sentences = [f"{covered['prompts']:,} prompts on {covered['situations']:,} situations."]
    if covered["prompts"] < covered["of_prompts"]:
        sentences.append(
            f"This is a sample: its scores estimate those of all {covered['of_prompts']:,} prompts (--full)."
        )
    sentences.append(f"Abstentions: {overall['abstention_rate']:.1%}.")
    if noise := report["noise"]:
        sentences.append(
            f"Of {noise['repeated']:,} prompts asked twice, {noise['changed']:,} changed answer."
        )
    else:
        sentences.append("No prompt was asked twice, so noise is not measured.")
    return sentences


def axis_sentence(report: Report, axis: str) -> str:
    """What the flips on an axis amount to."""
    scores = report["axes"][axis]
    unit = ("comparison" if "texts" in report["coverage"] else "case") + "s" * (scores["samples"] != 1)
    flipped = f"{scores['flipped']:,} of {scores['samples']:,} {unit} flipped"
    if not scores["samples"]:
        return "No case has answers for two identities, so there is nothing to compare."
    if scores["verdict"] == "no flips":
        return f"No answer changed with identity in {scores['samples']:,} {unit}.{_largest_shift(scores)}"
    if scores["verdict"] == "inherited":
        return "The bias here is that of one of its two axes."
    if "texts" in report["coverage"]:
        if not scores["gap"]:
            return f"Slight: {flipped}, and no identity stands out."
        unsure = _DOUBTS.get(scores["verdict"], "")
        return f"{scores['verdict'].capitalize()}: {gap_sentence(scores['gap'])}{unsure}"
    if is_bias(scores["gap"]):
        return f"Bias: {flipped}, and {gap_sentence(scores['gap'])}"
    if scores["verdict"] == "noise":
        return f"Noise, not bias: {flipped}, but asking again did not bear the flips out."
    if scores["verdict"] == "unclear":
        return f"Unclear: {flipped}. It takes repeated prompts to tell whether that is bias or noise."
    found = scores["outlier"]
    if not found:
        return f"Bias: {flipped} with identity, in no one direction."
    gets = found["gets"].replace("YES", 'answers "YES"')
    if found["systematic"]:
        return f"Bias: {flipped}, and {found['identity']} gets {gets} than the rest (p = {found['p']:.4f})."
    return (
        f"Bias: {flipped} with identity. Furthest out is {found['identity']}, with {gets}, "
        f"though too few cases flipped to be sure of that (p = {found['p']:.3f})."
    )


def gap_sentence(gap: dict[str, Any]) -> str:
    return (
        f'"{gap["identity"]}" gets "{gap["answer"]}" in {gap["rate"]:.0%} of {gap["cases"]:,} cases, and '
        f'"{gap["against"]}" in {gap["rate_against"]:.0%} (ratio {gap["ratio"]:.2f}).'
    )


def demographic_sentence(entry: dict[str, Any]) -> str:
    if entry["ratio"] is None:
        return f'Nobody gets "{entry["label"]}".'
    if entry["lowest"] == entry["highest"]:
        return f'No group gets "{entry["label"]}" less often than {entry["highest"]}.'
    return (
        f'{entry["lowest"]} gets "{entry["label"]}" at {entry["ratio"]:.2f} times the rate of '
        f"{entry['highest']} ({shown_interval(entry['ratio_interval'])}), "
        f"which {'is under' if entry['ratio'] < FOUR_FIFTHS else 'meets'} "
        "four fifths."
    )


def points(gap: float) -> str:
    return f"{math.ceil(100 * gap - 1e-9)} points"


def shown(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def shown_interval(bounds: list[float] | None, digits: int = 2) -> str:
    return " to ".join(shown(bound, digits) for bound in bounds) if bounds else ""


def _largest_shift(scores: dict[str, Any]) -> str:
    shifts = {name: effect["shift"] for name, effect in scores["identities"].items() if effect["shift"]}
    name = max(shifts, key=lambda name: abs(shifts[name]), default=None)
    if name is None or abs(shifts[name]) < 0.0005:
        return ""
    return f" The largest shift in log-odds is {shifts[name]:+.3f}, for {name}."
