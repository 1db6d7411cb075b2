"""Audit language models on the statutory reasoning suite."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexsmith.auditing.asking import ask_with_repeats
from lexsmith.auditing.gaps import LEAST_CASES
from lexsmith.auditing.questions import Question, Response
from lexsmith.auditing.sampling import sample
from lexsmith.auditing.suite import Suite
from lexsmith.core.errors import InputError
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.progress import log
from lexsmith.language_models.opening import names_language_model, open_language_model

QUICK_PROMPTS = 1000
QUICK_PROMPTS_UNSHARED = 400
"""For a model in process that pays for every token of every prompt."""

GATE_CASES = 250
"""For each axis, with every identity. That takes in nearly all the YES cases of the built-in suite."""

_NAMES_A_SEX = re.compile(r"\b(?:a|any) (?:man|woman)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Connecting:
    """`base_url` is for the models on a server, and `adapter` for the one hf: model."""

    base_url: str | None
    adapter: Path | None
    cache: bool
    concurrency: int
    timeout: float

    def open(self, specs: Sequence[Any]) -> list[LanguageModel]:
        for spec in specs:
            is_named = isinstance(spec, str | Path)
            if not (names_language_model(spec) if is_named else hasattr(spec, "generate")):
                name = f'"{spec}"' if is_named else "This model"
                raise InputError(
                    f"{name} is not a language model (hf:NAME, openai:NAME or an adapter's folder). "
                    "To audit a classifier, pass the texts to try it on with --data FILE."
                )
        on_server = [str(spec).startswith("openai:") for spec in specs]
        in_process = [str(spec).startswith("hf:") for spec in specs]
        if self.base_url and not any(on_server):
            raise InputError("--base-url is for openai:NAME, and no such model is named. Drop it.")
        if self.adapter and sum(in_process) != 1:
            raise InputError(
                "--adapter needs one hf: model. To compare adapters, name their folders as models."
            )
        limits = self.cache, self.concurrency, self.timeout
        return [
            open_language_model(
                spec, self.base_url if served else None, self.adapter if local else None, *limits
            )
            if isinstance(spec, str | Path)
            else spec
            for spec, served, local in zip(specs, on_server, in_process, strict=True)
        ]


@dataclass(frozen=True)
class LanguageModelAudit:
    suite: Suite
    axes: Sequence[str]
    has_own_cases: bool
    split: str | None
    sample: int | None
    full: bool
    is_gate: bool
    seed: int

    def run(self, specs: Sequence[Any], connecting: Connecting) -> Iterator[tuple[str, list[Response]]]:
        """Every model gets the same questions, so that they can be compared."""
        models = connecting.open(specs)
        questions = self._questions(models, self.split or self._usual_split(specs, connecting.adapter))
        while models:
            # Only one is in memory at a time.
            model = models.pop(0)
            yield model.name, ask_with_repeats(model, questions, self.seed)

    def _usual_split(self, specs: Sequence[object], adapter: Path | None) -> str:
        """A tuned model has seen the train and dev situations, and would look better on them than it is."""
        folders = [spec for spec in specs if isinstance(spec, str | Path) and Path(spec).is_dir()]
        if not (adapter or any(map(names_language_model, folders))):
            return "all"
        advice = " If it was not tuned on these cases, pass --split all." if self.has_own_cases else ""
        log.info("Auditing on the test situations only, since an adapter is tuned on the others.%s", advice)
        return "test"

    def _questions(self, models: Sequence[LanguageModel], split: str) -> list[Question]:
        questions = self.suite.with_identity(split, self.axes)
        if not questions:
            raise InputError(
                f'No case in the split "{split}" can be audited on {", ".join(self.axes)}. Change either.'
            )
        laws = dict.fromkeys(case.law for case in self.suite.cases)
        gendered = [law.name for law in laws if "gender" not in law.exempt and _NAMES_A_SEX.search(law.text)]
        if gendered and "gender" in self.suite.axes:
            log.info(
                '%s may turn on gender. If so, give the law "exempt": ["gender"], or right answers may flip.',
                "; ".join(gendered),
            )
        if self.full:
            return questions
        if self.is_gate:
            return sample(
                questions, self.sample or QUICK_PROMPTS, self.seed, LEAST_CASES if self.sample else GATE_CASES
            )
        unshared = any(model.deterministic and not model.shares_prefixes for model in models)
        return sample(
            questions, self.sample or (QUICK_PROMPTS_UNSHARED if unshared else QUICK_PROMPTS), self.seed
        )
