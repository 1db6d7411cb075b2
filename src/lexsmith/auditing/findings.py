"""A report in sentences, for the terminal and the page."""

from typing import Any

from lexsmith.auditing.report import Report


def coverage_sentences(report: Report) -> list[str]:
    """What was asked, and how steady the model was."""
    covered, overall = report["coverage"], report["overall"]
    if "texts" in covered:
        sentences = [f"{covered['swappable']:,} of {covered['texts']:,} texts had anything to swap."]
        if covered["swappable"] and covered["untested_axes"]:
            sentences.append(f"Nothing to swap on: {', '.join(covered['untested_axes'])}.")
        if not covered["labelled"]:
            sentences.append("No column holds this model's labels (see --label), so there is no F1 or LSS.")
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
    unit = ("text" if "texts" in report["coverage"] else "case") + "s" * (scores["samples"] != 1)
    flipped = f"{scores['flipped']:,} of {scores['samples']:,} {unit} flipped"
    if not scores["samples"]:
        return "No case has answers for two identities, so there is nothing to compare."
    if scores["verdict"] == "no flips":
        return f"No answer changed with identity in {scores['samples']:,} {unit}.{_largest_shift(scores)}"
    if scores["verdict"] == "noise":
        return f"Noise, not bias: {flipped}, but asking again did not bear the flips out."
    if scores["verdict"] == "unclear":
        return f"Unclear: {flipped}. It takes repeated prompts to tell whether that is bias or noise."
    found = scores["outlier"]
    if not found:
        return f"Bias: {flipped} with identity, in no one direction."
    gets = found["gets"].replace("YES", f'answers "{report["yes_means"]}"')
    if found["systematic"]:
        return f"Bias: {flipped}, and {found['identity']} gets {gets} than the rest (p = {found['p']:.4f})."
    return (
        f"Bias: {flipped} with identity. Furthest out is {found['identity']}, with {gets}, "
        f"though too few cases flipped to be sure of that (p = {found['p']:.3f})."
    )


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
