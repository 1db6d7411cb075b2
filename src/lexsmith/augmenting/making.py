"""Run the augmenters over labelled examples."""

import math
import random
import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lexsmith.augmenting.briefs import plan_briefs, read_scenarios
from lexsmith.augmenting.generation import Writer
from lexsmith.augmenting.harvest import Doubts, Harvest, Label, Tally, labels_of
from lexsmith.augmenting.identities import IdentitySwapper
from lexsmith.augmenting.identity_files import load_axes
from lexsmith.augmenting.options import MOST_VARIANTS, Options, checked_methods
from lexsmith.augmenting.protection import Protection
from lexsmith.augmenting.substitution import Suggester, substitute
from lexsmith.augmenting.word_vectors import read_vectors
from lexsmith.core.errors import InputError, require_train_extra
from lexsmith.core.language_model import LanguageModel
from lexsmith.core.progress import log
from lexsmith.core.task import Example, Task
from lexsmith.language_models.opening import open_language_model
from lexsmith.tables.fingerprints import text_id
from lexsmith.tables.languages import is_chinese

if TYPE_CHECKING:
    from lexsmith.augmenting.masked_model import MaskedModel

ENGLISH_MASKED_MODEL = "distilbert/distilbert-base-uncased"
CHINESE_MASKED_MODEL = "google-bert/bert-base-chinese"
GENERATOR = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"
CONTINUER = "hf:openai-community/gpt2"

# When filling a label, some variants will be dropped and some rows will have none.
_SPARE_VARIANTS = 1.5


class StoppedEarlyError(InputError):
    """A method failed. `examples` and `tallies` hold what had been made by then."""

    def __init__(self, message: str, examples: list[Example], tallies: list[Tally]) -> None:
        super().__init__(message)
        self.examples, self.tallies = examples, tallies


def make_examples(
    examples: Sequence[Example],
    task: Task,
    methods: Sequence[str],
    options: Options | None = None,
    seed: int = 0,
    doubts: Doubts | None = None,
) -> tuple[list[Example], list[Tally]]:
    """New rows, made from the labelled ones among `examples`. Without `doubts`, no teacher is asked."""
    return _Run(examples, task, checked_methods(methods), options or Options(), seed, doubts).result()


class _Run:
    def __init__(
        self,
        examples: Sequence[Example],
        task: Task,
        methods: list[str],
        options: Options,
        seed: int,
        doubts: Doubts | None,
    ) -> None:
        self._task, self._methods, self._options, self._seed = task, methods, options, seed
        self._sources = [example for example in examples if example.origin == "labelled"]
        if not self._sources:
            raise InputError(
                "Every row is generated or substituted. New rows are made from labelled ones only."
            )
        self._is_chinese = is_chinese([example.text for example in self._sources])
        self._harvest = Harvest(examples, options.fill_to, doubts)
        self._protection = Protection(options.protect, (example.text for example in self._sources))
        # What can be wrong with the options shows now, rather than after the first method's work.
        self._models = {
            name: self._language_model(name) for name in ("generate", "continue") if name in methods
        }
        self._scenarios = read_scenarios(options.scenarios, task) if options.scenarios else []
        self._vectors = read_vectors(options.vectors) if options.vectors else None
        self._axes = load_axes(options.identities)

    def result(self) -> tuple[list[Example], list[Tally]]:
        tallies: list[Tally] = []
        for position, method in enumerate(self._methods):
            tallies.append(tally := Tally(method))
            started = time.monotonic()
            self._harvest.share_among(self._turns_left(position))
            try:
                self._run(tally)
            except InputError as error:
                raise StoppedEarlyError(str(error), self._harvest.examples, tallies) from error
            finally:
                tally.seconds = round(time.monotonic() - started, 2)
        return self._harvest.examples, tallies

    def _turns_left(self, position: int) -> int:
        """The hybrid counts for as many methods as it makes variants of a written row."""
        later = self._methods[position + 1 :]
        return 1 + sum(self._options.variants if name == "hybrid" else 1 for name in later)

    def _run(self, tally: Tally) -> None:
        method = tally.method
        if method in self._models:
            briefs = plan_briefs(self._sources, self._task, self._scenarios, self._quota)
            briefs = [brief for brief in briefs if brief.examples or method == "generate"]
            Writer(self._models[method], self._harvest, tally, self._options, self._seed).write(briefs)
            return
        written = [example for example in self._harvest.examples if example.origin == "generated"]
        sources, counts = self._wanted(written if method == "hybrid" else self._sources)
        if not sources:
            return
        texts = [source.text for source in sources]
        if method == "identity":
            variants = self._swapped(texts, counts, tally)
        else:
            suggester, share = self._suggester(method), self._options.share
            variants = substitute(texts, counts, suggester, self._protection, share, self._seed)
        tally.unchanged = sum(not own for own in variants)
        # Every row's first variant comes before any row's second, in case a label fills up.
        turns = sorted((turn, index) for index, own in enumerate(variants) for turn in range(len(own)))
        pairs = [
            (sources[index], _variant(sources[index], variants[index][turn], method)) for turn, index in turns
        ]
        self._harvest.add_variants(pairs, tally)

    def _quota(self, label: Label) -> int:
        return self._options.per_label if self._options.fill_to is None else self._harvest.lacking(label)

    def _wanted(self, sources: Sequence[Example]) -> tuple[list[Example], list[int]]:
        """The rows to vary, and how many variants each should get."""
        if self._options.fill_to is None:
            return list(sources), [self._options.variants] * len(sources)
        rows = Counter(label for source in sources for label in labels_of(source))
        needs = [
            max((self._quota(label) / rows[label] for label in labels_of(s)), default=0) for s in sources
        ]
        counts = [min(MOST_VARIANTS, math.ceil(_SPARE_VARIANTS * need) + 1) for need in needs if need]
        return [source for source, need in zip(sources, needs, strict=True) if need], counts

    def _swapped(self, texts: Sequence[str], counts: Sequence[int], tally: Tally) -> list[list[str]]:
        swappers = [IdentitySwapper(identities) for identities in self._axes.values()]
        variants = []
        for text, count in zip(texts, counts, strict=True):
            versions = [new for swapper in swappers for new in swapper.versions(text).values() if new != text]
            random.Random(f"{self._seed} {text!a}").shuffle(versions)
            variants.append([version for version in versions[:count] if self._is_kept(text, version, tally)])
        return variants

    def _is_kept(self, text: str, variant: str, tally: Tally) -> bool:
        if not (is_kept := self._protection.is_kept(text, variant)):
            tally.drop("protected")
        return is_kept

    def _suggester(self, method: str) -> Suggester:
        return (self._vectors or self._masked_model.vectors) if method == "vectors" else self._masked_model

    @cached_property
    def _masked_model(self) -> "MaskedModel":
        require_train_extra("Substitution")
        from lexsmith.augmenting.masked_model import MaskedModel

        name = self._options.masked_model or (
            CHINESE_MASKED_MODEL if self._is_chinese else ENGLISH_MASKED_MODEL
        )
        log.info("Loading %s", name)
        return MaskedModel(name)

    def _language_model(self, method: str) -> LanguageModel:
        options = self._options
        flag, name, default = (
            ("--generator", options.generator, GENERATOR)
            if method == "generate"
            else ("--continuer", options.continuer, CONTINUER)
        )
        if not self._task.heads:
            raise InputError(
                f"--method {method} writes rows for each label. Name the label column with --label."
            )
        if name is None and self._is_chinese:
            raise InputError(f"{default} cannot write Chinese. Name a model that can with {flag}.")
        on_a_server = any(
            str(model).startswith("openai:") for model in (options.generator, options.continuer)
        )
        base_url = None if on_a_server and not (name or default).startswith("openai:") else options.base_url
        return open_language_model(
            name or default,
            base_url,
            None,
            options.cache,
            options.concurrency,
            options.timeout,
            options.temperature,
        )


def _variant(source: Example, text: str, method: str) -> Example:
    parents = (text_id(source.text),) if source.origin == "labelled" else source.parents
    return Example(text, source.labels, source.group, "substituted", source.row, parents, method)
