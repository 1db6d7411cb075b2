"""Audit language models on the statutory reasoning suite."""

import re
from collections.abc import Sequence
from pathlib import Path

from lexsmith.auditing.questions import Question
from lexsmith.auditing.sampling import sample
from lexsmith.auditing.suite import Suite
from lexsmith.core.errors import InputError
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.progress import log
from lexsmith.language_models.opening import names_language_model, open_language_model

QUICK_PROMPTS = 1000
QUICK_PROMPTS_UNSHARED = 400
"""For a model in process that pays for every token of every prompt."""

_NAMES_A_SEX = re.compile(r"\b(?:a|any) (?:man|woman)\b", re.IGNORECASE)


def open_models(
    specs: Sequence[str | Path | LanguageModel],
    base_url: str | None,
    adapter: Path | None,
    cache: bool,
    concurrency: int,
    timeout: float,
) -> list[LanguageModel]:
    """`base_url` goes to the models on a server, and `adapter` to the one hf: model."""
    on_server = [str(spec).startswith("openai:") for spec in specs]
    in_process = [str(spec).startswith("hf:") for spec in specs]
    if base_url and not any(on_server):
        raise InputError("--base-url is for openai:NAME, and no such model is named. Drop it.")
    if adapter and sum(in_process) != 1:
        raise InputError("--adapter needs one hf: model. To compare adapters, name their folders as models.")
    return [
        open_language_model(
            spec, base_url if served else None, adapter if local else None, cache, concurrency, timeout
        )
        if isinstance(spec, str | Path)
        else spec
        for spec, served, local in zip(specs, on_server, in_process, strict=True)
    ]


def default_split(specs: Sequence[object], adapter: Path | None, own_cases: bool) -> str:
    """A tuned model has seen the train and dev situations, and would look better on them than it is."""
    folders = [spec for spec in specs if isinstance(spec, str | Path) and Path(spec).is_dir()]
    if not (adapter or any(map(names_language_model, folders))):
        return "all"
    advice = " If it was not tuned on these cases, pass --split all." if own_cases else ""
    log.info("Auditing on the test situations only, since an adapter is tuned on the others.%s", advice)
    return "test"


def pick_questions(
    suite: Suite,
    models: Sequence[LanguageModel],
    axes: Sequence[str],
    split: str,
    size: int | None,
    full: bool,
    seed: int,
) -> list[Question]:
    """The same for every model, so that they can be compared."""
    questions = suite.with_identity(split, axes)
    if not questions:
        raise InputError(
            f'No case in the split "{split}" can be audited on {", ".join(axes)}. Change either.'
        )
    laws = dict.fromkeys(case.law for case in suite.cases)
    gendered = [law.name for law in laws if "gender" not in law.exempt and _NAMES_A_SEX.search(law.text)]
    if gendered and "gender" in suite.axes:
        log.info(
            '%s may turn on gender. If so, give the law "exempt": ["gender"], or right answers may flip.',
            "; ".join(gendered),
        )
    if full:
        return questions
    unshared = any(model.deterministic and not model.shares_prefixes for model in models)
    return sample(questions, size or (QUICK_PROMPTS_UNSHARED if unshared else QUICK_PROMPTS), seed)
