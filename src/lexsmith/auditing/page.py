"""The audit as one HTML page."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from lexsmith.auditing.findings import (
    axis_sentence,
    coverage_sentences,
    demographic_sentence,
    points,
    shown,
    shown_interval,
)
from lexsmith.auditing.plots import beta_curves, heat_maps
from lexsmith.auditing.report import Report
from lexsmith.evaluation.page import render_page
from lexsmith.evaluation.plots import to_svg

Pieces = list[tuple[str, bool]]
"""Stretches of a text, and whether each differs from the other text."""

_TOKEN = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\s+|.", re.DOTALL)
_CONTEXT_CHARACTERS = 90
_LONGEST_COMPARED = 4000


def audit_page(reports: Sequence[Report]) -> str:
    with_laws = {report["model"]: report for report in reports if report["axes"] and "laws" in report}
    scored = {report["model"]: report for report in reports if report["overall"]["lss"] is not None}
    return render_page(
        "lexsmith.auditing",
        "audit.html",
        reports=reports,
        axes=list(dict.fromkeys(axis for report in reports for axis in report["axes"])),
        heat_map=to_svg(heat_maps(with_laws)) if with_laws else None,
        beta_curves=to_svg(beta_curves(scored)) if scored else None,
        axis_sentence=axis_sentence,
        coverage_sentences=coverage_sentences,
        demographic_sentence=demographic_sentence,
        points=points,
        differences=differences,
        shown=shown,
        shown_interval=shown_interval,
    )


def differences(one: str, other: str) -> tuple[Pieces, Pieces]:
    """Both texts with their differing words marked, and long stretches that they share cut short."""
    left, right = _TOKEN.findall(one), _TOKEN.findall(other)
    pieces: tuple[Pieces, Pieces] = ([], [])
    for differs, old, new in _stretches(left, right):
        if not differs and len(old) > 3 * _CONTEXT_CHARACTERS:
            opening = old[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] if pieces[0] else ""
            old = new = f"{opening} … {old[-_CONTEXT_CHARACTERS:].split(' ', 1)[-1]}"
        pieces[0].append((old, differs))
        pieces[1].append((new, differs))
    return pieces


def _stretches(left: list[str], right: list[str]) -> list[tuple[bool, str, str]]:
    stretches = []
    # Matching takes quadratic time, so long texts are compared a part at a time.
    while left or right:
        codes = SequenceMatcher(None, left[:_LONGEST_COMPARED], right[:_LONGEST_COMPARED]).get_opcodes()
        if max(len(left), len(right)) > _LONGEST_COMPARED and len(codes) > 1:
            codes = codes[:-1]
        stretches += [(tag != "equal", "".join(left[a:b]), "".join(right[c:d])) for tag, a, b, c, d in codes]
        left, right = left[codes[-1][2] :], right[codes[-1][4] :]
    return stretches
