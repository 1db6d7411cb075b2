"""`lexsmith.audit`: how accurate a model is, and whether its answers change with identity."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexsmith.auditing.answer_files import answer_columns, read_answers
from lexsmith.auditing.asking import ask_with_repeats
from lexsmith.auditing.classifier_audit import TextFile, audit_classifiers
from lexsmith.auditing.export import export_suite
from lexsmith.auditing.language_model_audit import default_split, open_models, pick_questions
from lexsmith.auditing.outputs import plan_outputs, write_outputs
from lexsmith.auditing.questions import Response
from lexsmith.auditing.reasoning_report import reasoning_report
from lexsmith.auditing.report import Report
from lexsmith.auditing.scores import check_beta
from lexsmith.auditing.suite import CROSSING
from lexsmith.auditing.suite_files import load_suite
from lexsmith.augmenting.identity_files import Axes, load_axes
from lexsmith.core.errors import InputError
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.predictions import Classifier
from lexsmith.language_models.opening import DEFAULT_MODEL, names_language_model
from lexsmith.language_models.prompting.opening import open_classifier
from lexsmith.tables.labels import label_key
from lexsmith.tables.table import Columns

File = str | Path
Model = File | LanguageModel | Classifier


def audit(
    model: Model | Sequence[Model] = (),
    *,
    data: File | None = None,
    task: File | None = None,
    answers: File | Sequence[File] = (),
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
    encoding: str | None = None,
    seed: int = 0,
) -> Report:
    """Audit language models on the statutory reasoning suite, classifiers on `data`, or recorded `answers`.

    Returns what `lexsmith audit --json` prints: the first model's report, with every model's under `models`
    if there are several, and `passed` if `fail_under` is given. `export` writes the suite out instead.
    """
    models, recorded = _several(model), list(map(Path, _several(answers)))
    identity_files = list(map(Path, _several(identities)))
    law_file, case_file, prompt_file, adapter_folder = (
        Path(f) if f else None for f in (laws, cases, prompt, adapter)
    )
    inputs = [Path(f) for f in (data, laws, cases, prompt, *recorded, *identity_files) if f]
    _check_numbers(beta, fail_under, sample, full)

    on_axes = {"--axis": axes, "--cross": cross, "--identities": identities}
    on_suite = {"--laws": laws, "--cases": cases, "--prompt": prompt}
    on_asking = {
        "--split": split,
        "--sample": sample,
        "--full": full,
        "--adapter": adapter,
    }
    on_server = {"--base-url": base_url}
    on_texts = {"--data": data, "--task": task, "--text": text, "--label": label, "--group": group}
    if export:
        scoring = {
            "MODEL": models,
            "--answers": recorded,
            "--out": out,
            "--fail-under": fail_under is not None,
        }
        _refuse("--export", scoring, on_server, on_asking, on_texts)
    elif recorded:
        _refuse("--answers", {"MODEL": models}, on_axes, on_suite, on_server, on_asking, on_texts)
    elif not models:
        raise InputError(f"Name a model to audit, such as {DEFAULT_MODEL}, or pass --answers FILE.")
    elif data:
        _refuse("--data", on_suite, on_asking)
    else:
        _refuse("a language model", on_texts)
    files = plan_outputs(list(map(Path, _several(out))), overwrite, inputs)

    table: Callable[[], Columns]
    if data:
        known, audited = _axes(identity_files, _several(axes), _several(cross), encoding)
        source = TextFile(Path(data), text, _several(label), group, encoding)
        classifiers = _classifiers(models, source, task, base_url)
        reports, columns = audit_classifiers(classifiers, source, known, audited, beta, seed)
        table = columns.copy
    else:
        responses: dict[str, list[Response]]
        if recorded:
            responses = _by_name(pair for file in recorded for pair in read_answers(file, encoding).items())
        else:
            known, audited = _axes(identity_files, _several(axes), _several(cross), encoding)
            suite = load_suite(law_file, case_file, identity_files, prompt_file, list(known), encoding)
            if export:
                written = export_suite(suite, audited, Path(export), overwrite, inputs)
                return {"exported": list(map(str, written))}
            _require_language_models(models)
            opened = open_models(models, base_url, adapter_folder, cache, concurrency, timeout)
            split = split or default_split(models, adapter_folder, own_cases=bool(cases))
            questions = pick_questions(suite, opened, audited, split, sample, full, seed)
            responses = _by_name(
                (one.name, ask_with_repeats(one, questions, seed)) for one in _release(opened)
            )
        reports = [reasoning_report(name, own, beta, seed) for name, own in responses.items()]
        table = lambda: answer_columns(responses)  # noqa: E731

    result = reports[0] | ({"models": reports} if len(reports) > 1 else {})
    scores = [report["overall"]["lss"] for report in reports]
    if fail_under is not None:
        result["passed"] = all(score is not None and score >= fail_under for score in scores)
    write_outputs(files, result, table, overwrite)
    return result


def _several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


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


def _axes(
    files: Sequence[Path], names: Sequence[str], crossed: Sequence[str], encoding: str | None
) -> tuple[Axes, list[str]]:
    """Every axis that is needed, and those to audit: the plain ones, then the crossed."""
    plain = load_axes(files, names, encoding)
    known, audited = dict(plain), list(plain)
    for crossing in crossed:
        parts = load_axes(files, crossing.replace(",", CROSSING).split(CROSSING), encoding)
        if len(parts) < 2:
            raise InputError(f'--cross "{crossing}" needs two axes or more, as in religion{CROSSING}gender.')
        known |= parts
        audited.append(CROSSING.join(parts))
    return known, list(dict.fromkeys(map(label_key, audited)))


def _is_language_model(model: Model) -> bool:
    return names_language_model(model) if isinstance(model, str | Path) else hasattr(model, "generate")


def _require_language_models(models: Sequence[Model]) -> None:
    for model in models:
        if not _is_language_model(model):
            name = f'"{model}"' if isinstance(model, str | Path) else "This model"
            raise InputError(
                f"{name} is not a language model (hf:NAME, openai:NAME or an adapter's folder). "
                "To audit a classifier, pass the texts to try it on with --data FILE."
            )


def _classifiers(
    models: Sequence[Any], source: TextFile, task: File | None, base_url: str | None
) -> dict[str, Classifier]:
    """A language model is prompted for the labels of `task`, or else for those in the file."""
    if any(hasattr(model, "generate") for model in models):
        raise InputError("With --data, name a language model as hf:NAME or openai:NAME. Or use --cases.")
    opened = [
        open_classifier(m, task, base_url, encoding=source.encoding, default_task=source.task) for m in models
    ]
    return _by_name(
        zip((str(m) if isinstance(m, str | Path) else "classifier" for m in models), opened, strict=True)
    )


def _release(models: list[LanguageModel]) -> Iterable[LanguageModel]:
    """Hand the models over one at a time, so that only one is in memory."""
    while models:
        yield models.pop(0)


def _by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, value in pairs:
        named[f"{name} ({len(named) + 1})" if name in named else name] = value
    return named
