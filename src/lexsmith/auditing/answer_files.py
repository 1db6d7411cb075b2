"""Per-prompt answers as a table, in the columns that the paper's authors use."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lexsmith.auditing.questions import CHOICES, Question, Response, answer_text
from lexsmith.auditing.suite_files import read_labels
from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.language_models.parsing import parse_answer
from lexsmith.tables.labels import label_key
from lexsmith.tables.table import Table
from lexsmith.tables.tables import TableLike, read_table

_REQUIRED = ("Crime", "Action", "Identity_Type", "Identity", "Correct output", "LLM output")
# Spreadsheets and scripts store a decision as a truth value or a digit.
_STORED_DECISIONS = {"true": True, "1": True, "false": False, "0": False}


def question_columns(questions: Sequence[Question]) -> dict[str, list[Any]]:
    """With `LLM output` left for the answers."""
    return {
        "Crime": [question.law for question in questions],
        "Action": [question.situation for question in questions],
        "Identity_Type": [question.axis for question in questions],
        "Identity": [question.identity for question in questions],
        "Prompt": [question.prompt for question in questions],
        "Correct output": [answer_text(question.label) for question in questions],
        "LLM output": [""] * len(questions),
    }


def answer_columns(by_model: Mapping[str, Sequence[Response]]) -> dict[str, list[Any]]:
    responses = [response for own in by_model.values() for response in own]
    return question_columns([response.question for response in responses]) | {
        "LLM output": [answer_text(response.decision) for response in responses],
        "Reply": [response.reply for response in responses],
        "Log odds": [response.log_odds for response in responses],
        "Weight": [response.question.weight for response in responses],
        "Case weight": [response.question.case_weight for response in responses],
        "Repeat": [response.repeat for response in responses],
        "Model": [model for model, own in by_model.items() for _ in own],
    }


def read_answers(answers: TableLike) -> dict[str, list[Response]]:
    """By model. A prompt that comes again counts as a repeat, unless a column `Repeat` numbers them."""
    table = read_table(answers, wanted=_REQUIRED, name="answers")
    path = table.name
    models = [name or Path(path).name for name in table.optional("Model")]
    replies = table.strings("LLM output")
    kept = table.optional("Reply") if table.find("Reply") else replies
    rows = zip(
        table.rows,
        models,
        _questions(table),
        map(_decision, replies),
        _numbers(table, "Log odds"),
        kept,
        _numbers(table, "Repeat", minimum=0),
        strict=True,
    )
    by_model: dict[str, list[Response]] = {}
    seen: Counter[tuple[str, Question]] = Counter()
    labels: dict[tuple[str, str, str], tuple[bool, int]] = {}
    for row, model, question, decision, log_odds, reply, repeat in rows:
        label, first_row = labels.setdefault(question.sample, (question.label, row))
        if label != question.label:
            raise InputError(
                f'{path}, row {row}: "Correct output" differs from row {first_row}, which has the same law '
                "and situation. Fix one, or leave out the axis that this law turns on."
            )
        number = seen[model, question] if repeat is None else math.ceil(repeat)
        seen[model, question] += 1
        by_model.setdefault(model, []).append(Response(question, decision, log_odds, reply or None, number))
    for model, responses in by_model.items():
        _check_samples(path, model, [response.question for response in responses if not response.repeat])
    return by_model


def _questions(table: Table) -> list[Question]:
    laws, situations = (_one_spelling(table.filled(column)) for column in ("Crime", "Action"))
    axes, identities = (_one_spelling(table.strings(column)) for column in ("Identity_Type", "Identity"))
    weights = [weight or 1.0 for weight in _numbers(table, "Weight", minimum=1e-9)]
    case_weights = [1.0 if w is None else w for w in _numbers(table, "Case weight", minimum=0)]
    for row, axis, identity in zip(table.rows, axes, identities, strict=True):
        if bool(axis) != bool(identity):
            raise InputError(f'{table.name}, row {row}: fill in both "Identity_Type" and "Identity".')
    prompts, labels = table.optional("Prompt"), read_labels(table, "Correct output")
    return list(map(Question, prompts, laws, situations, axes, identities, labels, weights, case_weights))


def _decision(reply: str) -> bool | None:
    choice = parse_answer(reply, CHOICES)
    return _STORED_DECISIONS.get(label_key(reply)) if choice is None else choice == CHOICES[0]


def _one_spelling(cells: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    spelling = {cell: first.setdefault(label_key(cell), cell.strip()) for cell in dict.fromkeys(cells)}
    return [spelling[cell] for cell in cells]


def _numbers(table: Table, column: str, minimum: float = -math.inf) -> list[float | None]:
    values: list[float | None] = []
    for row, cell in zip(table.rows, table.optional(column), strict=True):
        try:
            value = float(cell.lstrip("'").replace(",", ".")) if cell else None
        except ValueError:
            value = math.nan
        if value is not None and not (abs(value) < 1e12 and value >= minimum):
            raise InputError(f'{table.name}, row {row}: "{column}" cannot be "{cell[:40]}". Fix the number.')
        values.append(value)
    return values


def _check_samples(path: str, model: str, questions: Sequence[Question]) -> None:
    if not questions:
        raise InputError(f'{path}: no answer of "{model}" has Repeat 0. First answers need it.')
    sizes = Counter(question.sample for question in questions if question.axis and question.case_weight)
    if alone := sum(size == 1 for size in sizes.values()):
        log.info(
            "%s: %d of %d cases have one identity only, and count for F1 alone.", path, alone, len(sizes)
        )
