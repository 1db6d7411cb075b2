"""Add made-up rows to a validation plan without letting a held-out row teach."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from lexsmith.core.task import Example
from lexsmith.learners.learner import Rows
from lexsmith.tables.fingerprints import text_key
from lexsmith.training.candidates import Candidate
from lexsmith.training.doubts import doubted
from lexsmith.training.validation import Split, Validation, apart_from


def with_variants(judge: Candidate, variants: Sequence[Example]) -> Validation:
    """The judge's plan, in which each split also trains on the variants that its own judge believes."""
    plan = judge.validation
    validated = {text_key(example.text) for example in plan.examples}
    variants = [variant for variant in variants if text_key(variant.text) not in validated]

    def extended(split: Split) -> Split:
        own = apart_from(split.held_out_examples, variants)
        if not own:
            return replace(split)
        believed = ~doubted(judge.predict(split, [variant.text for variant in own]), own)
        return replace(split, train=split.train + Rows.of(list(compress(own, believed)), plan.task))

    new = {split: extended(split) for split in dict.fromkeys([*plan.splits, plan.final])}
    return replace(plan, splits=[new[split] for split in plan.splits], final=new[plan.final], augmented=True)
