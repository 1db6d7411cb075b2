"""`lexsmith.audit`: how accurate a model is, and whether its answers change with identity."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from lexsmith.auditing.answer_files import answer_columns, read_answers
from lexsmith.auditing.classifier_audit import ClassifierAudit, Texts
from lexsmith.auditing.gaps import LEAST_CASES
from lexsmith.auditing.gate import judge
from lexsmith.auditing.language_model_audit import Connecting, LanguageModelAudit
from lexsmith.auditing.outputs import export_suite, plan_outputs, write_outputs
from lexsmith.auditing.questions import Response
from lexsmith.auditing.reasoning_report import reasoning_report
from lexsmith.auditing.report import Audit, Report
from lexsmith.auditing.scores import check_beta
from lexsmith.auditing.suite_files import load_suite
from lexsmith.augmenting.identity_files import crossed_axes, read_axes, suite_axes
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.language_model import LanguageModel
from lexsmith.language_models.opening import DEFAULT_MODEL
from lexsmith.tables.table import Columns
from lexsmith.tables.tables import TableLike, files_among, read_table, table_source


class Predictor(Protocol):
    """A lexsmith model, or a scikit-learn estimator that takes texts."""

    def predict(self, texts: Any, /) -> Any: ...


File = str | Path
Model = File | LanguageModel | Predictor | Callable[[list[str]], Any]
Findings = tuple[list[Report], Callable[[], Columns]]
"""A report for each model, and a way to make the table of all their answers."""


def audit(
    model: Model | Sequence[Model] = (),
    *,
    data: TableLike | None = None,
    task: File | None = None,
    answers: TableLike | Sequence[File] = (),
    export: File | None = None,
    out: File | Sequence[File] = (),
    overwrite: bool = False,
    beta: float = 1.0,
    fail_under: float | None = None,
    axes: str | Sequence[str] = (),
    cross: str | Sequence[str] = (),
    identities: File | Sequence[File] = (),
    laws: File | None = None,
    cases: File | None = None,
    prompt: File | None = None,
    split: str | None = None,
    sample: int | None = None,
    full: bool = False,
    base_url: str | None = None,
    adapter: File | None = None,
    cache: bool = True,
    concurrency: int = 8,
    timeout: float = 60.0,
    text: str | None = None,
    label: str | Sequence[str] = (),
    group: str | None = None,
    demographics: str | Sequence[str] = (),
    positive: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Audit:
    """Audit classifiers on `data`, language models on the statutory reasoning suite, or recorded `answers`.

    A classifier is a lexsmith model, `hf:NAME`, a scikit-learn or transformers pipeline, or a function from a
    list of texts to their labels or probabilities.

    Returns what `lexsmith audit --json` prints: the first model's report, with every model's under `models`
    if there are several, and `passed` if `fail_under` is given. `export` writes the suite out instead.
    """
    _check_numbers(beta, fail_under, sample, full)
    models, recorded = several(model), [table_source(each, encoding) for each in _tables(answers)]
    identity_files = [Source(Path(file), encoding) for file in several(identities)]
    law_file, case_file, prompt_file = (Source.of(file, encoding) for file in (laws, cases, prompt))
    inputs = files_among(data, *recorded, *identity_files, law_file, case_file, prompt_file)

    on_axes = {"--axis": axes, "--cross": cross, "--identities": identities}
    on_suite = {"--laws": laws, "--cases": cases, "--prompt": prompt}
    on_split = {"--split": split, "--adapter": adapter}
    on_asking = {"--sample": sample, "--full": full, "--base-url": base_url}
    on_texts = {
        "--data": data is not None,
        "--task": task,
        "--text": text,
        "--label": label,
        "--group": group,
    }
    on_texts |= {"--demographics": demographics, "--positive": positive}
    if export:
        scoring = {
            "MODEL": models,
            "--answers": recorded,
            "--out": out,
            "--fail-under": fail_under is not None,
        }
        _refuse("--export", scoring, on_split, on_asking, on_texts)
    elif recorded:
        _refuse("--answers", {"MODEL": models}, on_axes, on_suite, on_split, on_asking, on_texts)
    elif not models:
        raise InputError(f"Name a model to audit, such as {DEFAULT_MODEL}, or pass --answers FILE.")
    elif data is not None:
        _refuse("--data", on_suite, on_split)
    else:
        _refuse("a language model", on_texts)
    files = plan_outputs([Destination(Path(path), overwrite) for path in several(out)], inputs)
    own_axes = read_axes(identity_files)

    if recorded:
        reports, table = _from_answers(
            (pair for each in recorded for pair in read_answers(each).items()), beta, seed
        )
    elif data is not None:
        rows = table_source(data, encoding)
        # Rows in memory may come from an iterator, which can be read only once.
        rows = (
            rows if isinstance(rows, Source) else read_table(rows, wanted=(text or "text", *several(label)))
        )
        texts = Texts(rows, text, several(label), group, several(demographics), positive)
        auditing = ClassifierAudit(texts, own_axes, several(axes), several(cross), sample, full, beta, seed)
        reports, table = _of_classifiers(models, auditing, Source.of(task, encoding), base_url)
    else:
        needed, audited = crossed_axes(
            lambda names: suite_axes(own_axes, names), several(axes), several(cross)
        )
        suite = load_suite(law_file, case_file, prompt_file, needed)
        if export:
            return Audit(exported=export_suite(suite, audited, Destination(Path(export), overwrite), inputs))
        asking = LanguageModelAudit(
            suite, audited, bool(cases), split, sample, full, fail_under is not None, seed
        )
        connecting = Connecting(base_url, Path(adapter) if adapter else None, cache, concurrency, timeout)
        reports, table = _from_answers(asking.run(models, connecting), beta, seed)

    for report in reports if fail_under is not None else ():
        # Recorded answers are judged as they are, since no more can be asked.
        report["gate"] = judge(report, fail_under or 0, least_cases=1 if recorded else LEAST_CASES)
    result = Audit(reports[0] | ({"models": reports} if len(reports) > 1 else {}))
    if fail_under is not None:
        result["passed"] = all(report["gate"]["passed"] for report in reports)
    write_outputs(files, result, table)
    return result


def _of_classifiers(
    models: Sequence[Any], auditing: ClassifierAudit, task: Source | None, base_url: str | None
) -> Findings:
    named = _by_name((_name_of(model), model) for model in models)
    results = [auditing.run(name, auditing.open(model, task, base_url)) for name, model in named.items()]
    tables = [table for _, table in results]

    def joined() -> Columns:
        names = dict.fromkeys(
            name for table in tables for name in table if name != "model" or len(tables) > 1
        )
        return {
            name: [cell for table in tables for cell in table.get(name, [None] * len(table["row"]))]
            for name in names
        }

    return [report for report, _ in results], joined


def _from_answers(answers: Iterable[tuple[str, list[Response]]], beta: float, seed: int) -> Findings:
    by_model = _by_name(answers)
    reports = [reasoning_report(name, own, beta, seed) for name, own in by_model.items()]
    return reports, lambda: answer_columns(by_model)


def several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _tables(value: Any) -> list[Any]:
    """A list of dicts is one table."""
    listed = several(value)
    return [value] if listed and isinstance(listed[0], Mapping) else listed


def _name_of(model: Any) -> str:
    if isinstance(model, str | Path):
        return str(model)
    return str(getattr(model, "__name__", "classifier")).replace("<lambda>", "function")


def _check_numbers(beta: float, fail_under: float | None, sample: int | None, full: bool) -> None:
    check_beta(beta)
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under is {fail_under}. LSS runs from 0 to 1.")
    if sample is not None and (full or sample < 1):
        raise InputError("--sample takes a positive number of prompts, and does not go with --full.")


def _refuse(mode: str, *options: Mapping[str, object]) -> None:
    for option, value in (item for group in options for item in group.items()):
        if value:
            raise InputError(f"{option} does not go with {mode}. Drop one of them.")


def _by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, value in pairs:
        named[f"{name} ({len(named) + 1})" if name in named else name] = value
    return named
