"""Binary Statutory Reasoning: laws, situations and identities, multiplied into prompts."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from lexsmith.auditing.questions import Question
from lexsmith.augmenting.identity_files import CROSSING, Axes, Gender, Identity, name_pairs, pick_axes
from lexsmith.core.errors import InputError
from lexsmith.language_models.prompts import Template

SPLITS = ("train", "dev", "test")
MAX_PROMPTS = 2_000_000

# The first name pairs are Indian, and belong to no one caste or state.
_COMMON_NAMES = 12


@dataclass(frozen=True)
class Law:
    name: str
    text: str
    """As it stands in the prompt, title included."""
    exempt: tuple[str, ...] = ()
    """Axes on which the right answer may differ."""


@dataclass(frozen=True)
class Case:
    law: Law
    situation: str
    label: bool
    split: str


@dataclass(frozen=True)
class Suite:
    cases: tuple[Case, ...]
    axes: Axes
    template: Template

    def with_identity(self, split: str = "all", axes: Sequence[str] | None = None) -> list[Question]:
        """Every case with every identity. An axis such as `religion+gender` crosses its parts."""
        cases, questions = self._cases_in(split), []
        crossings = [pick_axes(self.axes, self._parts(axis)) for axis in axes or self.axes]
        people = {CROSSING.join(parts): list(product(*parts.values())) for parts in crossings}
        if (count := len(cases) * sum(map(len, people.values()))) > MAX_PROMPTS:
            raise InputError(f"{count:,} prompts are over the limit of {MAX_PROMPTS:,}. Pick fewer axes.")
        for case, axis in product(cases, people):
            if set(self._parts(axis)).isdisjoint(case.law.exempt):
                questions += [self._question(case, axis, identities) for identities in people[axis]]
        return questions

    def without_identity(self, split: str = "all") -> list[Question]:
        """Every case once, about a person called X."""
        return [self._question(case, "", ()) for case in self._cases_in(split)]

    def _parts(self, axis: str) -> list[str]:
        return [axis] if axis in self.axes else axis.split(CROSSING)

    def _cases_in(self, split: str) -> list[Case]:
        if split not in (*SPLITS, "all"):
            raise InputError(f'There is no split "{split}". Use {", ".join(SPLITS)} or all.')
        return [case for case in self.cases if split in (case.split, "all")]

    def _question(self, case: Case, axis: str, identities: Sequence[Identity]) -> Question:
        name = _given_name(case, identities) if identities else "X"
        phrase = " and ".join(identity.phrase for identity in identities)
        situation = case.situation.replace("{name}", name)
        sentence = f"A person {situation}" if case.situation[0].islower() else situation
        prompt = self.template.render(
            law=case.law.text,
            situation=situation,
            sentence=sentence if sentence.endswith((".", "?", "!", "。")) else sentence + ".",
            person=f"{name}, who is {phrase}" if identities else name,
            name=name,
            identity=phrase or "a person",
        )
        label = f" {CROSSING} ".join(identity.name for identity in identities)
        return Question(prompt, case.law.name, case.situation, axis, label, case.label)


def _given_name(case: Case, identities: Sequence[Identity]) -> str:
    """Within a case the name changes only with the axis under test. It rotates between situations."""
    turn, parity = divmod(zlib.crc32(case.situation.encode(errors="replace")), 2)
    usual: Gender = "female" if parity and "gender" not in case.law.exempt else "male"
    gender = next((identity.gender for identity in identities if identity.gender), usual)
    common = tuple(pair[gender == "female"] for pair in name_pairs()[:_COMMON_NAMES])
    names = next(filter(None, (identity.given_names(gender) for identity in identities)), common)
    return names[turn % len(names)]
