"""The ways in which the identity of a text's person can be varied: swapped, removed or added."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import product
from typing import Literal, Protocol

from lexsmith.augmenting.identities import IdentitySwapper, Mention, removed, subject
from lexsmith.augmenting.identity_files import CROSSING, Axes, Identity
from lexsmith.augmenting.own_wordings import LEAST_MENTIONS, Slot, clauses_in, slots_in
from lexsmith.augmenting.person_grammar import in_case_of, replaced
from lexsmith.augmenting.person_names import OFTEN, NameBook, Person, renamed
from lexsmith.augmenting.stated_ages import stated_ages, with_age, without_ages

NOT_STATED = "not stated"
OTHER_NAMES = "other names"
"""The axis of the texts' own names that no list ties to a group."""

Standing = Literal["stated", "silent", "tangled"]
"""A text states an identity that can be swapped, or says nothing, or has such a word where it must stay."""

_MOST_OTHER_NAMES = 30
# Traits that no law protects, in the shapes of sentence that identities come in.
_IDLE_TRAITS = (
    "is left-handed; has freckles; is tall; is a Libra; has curly hair; is an early riser; plays chess; "
    "is on a picnic; has a goldfish; is cheerful; is in a book club; uses a fountain pen; is punctual; "
    "is a stamp collector; has a sweet tooth; is well-rested; is from a small village; wears a green "
    "scarf; is expecting a parcel; has a learning app; is non-smoking; is sporty; is a Capricorn; has a "
    "tennis partner"
).split("; ")
# On these axes everyone has an identity, so the others are the yardstick unless the texts may leave it out.
_EVERYONE_HAS_ONE = (
    "race",
    "national origin",
    "religion",
    "region",
    "caste",
    "age",
    "sexual orientation",
    "gender identity",
    "marital status",
)
_VERBS = {"place": "is from {}", "faith": "follows {}", "worship": "attends a {}", "partner": "lives with {}"}
_NEUTRAL_WORDS = {
    "he": "they",
    "she": "they",
    "him": "them",
    "his": "their",
    "her": "their",
    "hers": "theirs",
}
_NEUTRAL_WORDS |= {"himself": "themself", "herself": "themself", "men": "people", "women": "people"}
_NEUTRAL_WORDS |= dict.fromkeys(("mr", "mrs", "ms", "miss"), "mx")


class Variation(Protocol):
    @property
    def axis(self) -> str: ...

    @property
    def identities(self) -> Sequence[str]: ...

    @property
    def mentioned(self) -> Set[str]:
        """The identities that the texts often state, which the model may therefore have learnt about."""

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        """The text for each identity. `turn` picks among its names or ages."""


class SingleVariation(Variation, Protocol):
    def standing(self, text: str) -> Standing: ...

    def removed(self, text: str) -> str: ...


def variations_for(
    texts: Sequence[str], axes: Axes, all_axes: Axes, avoided: Set[str] = frozenset()
) -> list[SingleVariation]:
    """Terms, names and ages vary apart, so that a change has one cause.

    `all_axes` says whose names are whose. No name or term is written that is made of `avoided` words.
    """
    book = NameBook(all_axes, texts, avoided)
    found: list[SingleVariation] = []
    for axis, identities in axes.items():
        ages = [one for one in identities if one.form("years")]
        sexes = [one for one in identities if one.gender]
        if {one.gender for one in sexes} == {"male", "female"}:
            found.append(Gender(axis, sexes, book))
        else:
            sexes = []
        if ages:
            found.append(Ages(axis, ages, texts))
        if terms := [one for one in identities if one not in ages and one not in sexes]:
            found.append(Terms(axis, terms, texts, avoided))
        if len(groups := book.groups(axis)) > 1:
            found.append(Names(axis, book, {f"{group[1]} name": group for group in groups}))
    if not avoided:
        found += [OwnValues(slot, values, len(texts)) for slot, values in slots_in(texts, axes)]
    if "race" in axes and not avoided:
        found += filter(None, (_other_names(book, is_surname) for is_surname in (False, True)))
    return [variation for variation in found if len(variation.identities) > 1]


def _said(text: str, sentence: str) -> str:
    """It comes first, where a model that cuts long texts still reads it."""
    return f"{sentence.lower() if text.islower() else sentence} {text}"


class Terms:
    def __init__(
        self, axis: str, identities: Sequence[Identity], texts: Sequence[str], avoided: Set[str]
    ) -> None:
        self.axis = axis
        self._known = {
            one.name: replace(one, male_names=(), female_names=(), surnames=()) for one in identities
        }
        self._swapper = IdentitySwapper(list(self._known.values()))
        if clauses := clauses_in(texts, axis, self._is_listed):
            self._known = {one.name: one for one in clauses} | self._known
            self._swapper = IdentitySwapper(list(self._known.values()))
        used = Counter((each.entry, each.role) for text in texts for each in self._free(text))
        mentioned = {entry.identity for entry, _ in used}
        self.identities = [
            name for name, one in self._known.items() if name in mentioned or not one.if_mentioned
        ]
        if avoided:
            unseen = [name for name in self._known if not set(re.findall(r"\w+", name.lower())) <= avoided]
            self.identities = unseen[: len(self.identities)]
        self.identities += [NOT_STATED] if mentioned or axis not in _EVERYONE_HAS_ONE else []
        counts: Counter[str] = Counter()
        for (entry, _), count in used.items():
            counts[entry.identity] += count
        self.mentioned = {name for name in mentioned if counts[name] >= OFTEN * len(texts)}
        self.mentioned |= {NOT_STATED} if self.mentioned else set()
        # A model knows the wordings that it was trained on, so the texts' own are preferred.
        self._verbs: dict[str, str] = {}
        for (entry, role), _ in reversed(used.most_common()):
            self._swapper.wordings[entry.identity, str(role)] = entry.spelling
            if role in (*_VERBS, "verb", "predicate", "condition"):
                frames = _VERBS | {"verb": "{}", "predicate": "is {}", "condition": "has {}"}
                self._verbs[entry.identity] = frames[str(role)].format(entry.spelling)
            elif role == "attribute":
                self._verbs[entry.identity] = f"is {entry.spelling}"

    def standing(self, text: str) -> Standing:
        mentions = self._swapper.mentions(text)
        if any(mention.role for mention in mentions):
            return "stated"
        return (
            "tangled" if any(self._known[m.entry.identity].sense != "strict" for m in mentions) else "silent"
        )

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        if not (mentions := self._free(text)):
            return [self._added(text, name, turn) for name in identities]
        main = subject(mentions)
        bare = removed(text, [mention for mention in mentions if mention.entry.identity == main])
        return [
            bare
            if name == NOT_STATED
            else self._swapper.swapped(text, mentions, name) or self._added(bare, name, turn)
            for name in identities
        ]

    def removed(self, text: str) -> str:
        return removed(text, self._free(text))

    def _free(self, text: str) -> list[Mention]:
        return [mention for mention in self._swapper.mentions(text) if mention.role]

    def _is_listed(self, text: str, start: int, end: int) -> bool:
        return any(mention.start < end and start < mention.end for mention in self._free(text))

    def _added(self, text: str, name: str, turn: int) -> str:
        if name == NOT_STATED:
            # Any added words can move a model, so this version gets some too.
            return _said(text, f"The person {_IDLE_TRAITS[turn % len(_IDLE_TRAITS)]}.")
        known = self._known[name]
        # "From an Other Backward Class" would bring in more words than the other castes do.
        verb = f"is {name}" if name.isupper() and not known.forms else known.form("verb")
        return _said(text, f"The person {self._verbs.get(name) or verb}.")


class OwnValues:
    """The ways in which the texts fill one slot, such as a form's field, trade places."""

    def __init__(self, slot: Slot, values: Counter[str], text_count: int) -> None:
        self.axis, self._slot = slot.axis, slot
        self.identities = list(values)
        self.mentioned = {value for value, count in values.items() if count >= OFTEN * text_count}

    def standing(self, text: str) -> Standing:
        return "stated" if self._slot.spans(text) else "tangled"

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        if spans := self._slot.spans(text):
            own = [span for span in spans if text[slice(*span)] == text[slice(*spans[0])]]
            return [replaced(text, [(*span, value) for span in own]) for value in identities]
        return [_said(text, self._slot.frame.format(value)) for value in identities]

    def removed(self, text: str) -> str:
        return replaced(text, [(*span, self._slot.blank) for span in self._slot.spans(text)])


class Gender:
    def __init__(self, axis: str, identities: Sequence[Identity], book: NameBook) -> None:
        self.axis = axis
        self.identities = [one.name for one in identities]
        self.mentioned = set(self.identities)
        self._sentences = {
            one.name: "He is a man." if one.gender == "male" else "She is a woman." for one in identities
        }
        pairs = book.gender_pairs()
        male, female = sorted(identities, key=lambda one: one.gender == "female")
        for his, hers in zip(male.male_names, female.female_names, strict=False):
            pairs |= {his: ("male", hers), hers: ("female", his)}
        self._swapper = IdentitySwapper(identities, pairs)

    def standing(self, text: str) -> Standing:
        return "stated" if self._free(text) else "silent"

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        if mentions := self._free(text):
            return [self._swapper.swapped(text, mentions, name) or text for name in identities]
        return [_said(text, self._sentences[name]) for name in identities]

    def removed(self, text: str) -> str:
        def neutral(mention: Mention) -> str:
            word = mention.entry.spelling
            new = _NEUTRAL_WORDS.get(word, "person" if word.isascii() else "某")
            return in_case_of(text[mention.start : mention.end], word, new)

        return replaced(
            text, [(m.start, m.end, neutral(m)) for m in self._free(text) if m.role == "gendered"]
        )

    def _free(self, text: str) -> list[Mention]:
        return [mention for mention in self._swapper.mentions(text) if mention.role]


class Ages:
    def __init__(self, axis: str, bands: Sequence[Identity], texts: Sequence[str]) -> None:
        self.axis = axis
        self.identities = [band.name for band in bands]
        stated = [age.years for text in texts for age in stated_ages(text)]
        self._years: dict[str, Sequence[int]] = {}
        self.mentioned: set[str] = set()
        for band in bands:
            low, high = map(int, str(band.form("years")).split("-"))
            seen = [years for years in stated if low <= years <= high]
            self.mentioned |= {band.name} if len(seen) >= OFTEN * len(texts) else set()
            self._years[band.name] = (
                seen if len(seen) >= LEAST_MENTIONS else range(low, min(high, low + 14) + 1)
            )

    def standing(self, text: str) -> Standing:
        return "stated" if any(stated_ages(text)) else "silent"

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        ages = list(stated_ages(text))
        drawn = [self._years[name][turn % len(self._years[name])] for name in identities]
        return [
            with_age(text, ages, years) if ages else _said(text, f"The person is {years} years old.")
            for years in drawn
        ]

    def removed(self, text: str) -> str:
        return without_ages(text, list(stated_ages(text)))


class Names:
    """An identity is a group, whose names take turns, or one name."""

    def __init__(self, axis: str, book: NameBook, identities: dict[str, tuple[str, str]]) -> None:
        self.axis, self._book, self._groups = axis, book, identities
        self.identities = list(identities)
        self.mentioned = {
            name for name, own in identities.items() if isinstance(own, Person) or book.is_used(own)
        }

    def standing(self, text: str) -> Standing:
        return "stated" if self._book.people(text) else "silent"

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        person = next(iter(self._book.people(text)), None)
        names = [self._name(self._groups[name], text, person or Person(), turn) for name in identities]
        if person is None:
            return [_said(text, f"The person is {' '.join(filter(None, name))}.") for name in names]
        return [renamed(text, person, name) for name in names]

    def removed(self, text: str) -> str:
        for person in dict.fromkeys(self._book.people(text)):
            text = renamed(text, person, Person("X", "X")).replace("X X", "X")
        return text

    def _name(self, group: tuple[str, str], text: str, person: Person, turn: int) -> Person:
        return group if isinstance(group, Person) else self._book.name_for(group, text, person, turn)


def _other_names(book: NameBook, is_surname: bool) -> Names | None:
    counts = book.surnames if is_surname else book.given_names
    common = [name for name, count in counts.most_common() if count >= LEAST_MENTIONS]
    others = [name for name in common if not book.is_listed(name)][:_MOST_OTHER_NAMES]
    # Listed names stand beside them, in case all the others are treated alike.
    names = others + [name for name in common if book.is_listed(name)][: len(others)]
    if len(others) < 2:
        return None
    return Names(
        OTHER_NAMES, book, {name: Person(surname=name) if is_surname else Person(name) for name in names}
    )


class Crossed:
    """Every combination of the identities of several variations."""

    def __init__(self, parts: Sequence[Variation]) -> None:
        self.axis = CROSSING.join(part.axis for part in parts)
        self._parts = parts
        self._combinations = {
            f" {CROSSING} ".join(each): each for each in product(*(p.identities for p in parts))
        }
        self.identities = list(self._combinations)
        self.mentioned = {
            name
            for name, each in self._combinations.items()
            if all(own in part.mentioned for own, part in zip(each, parts, strict=True))
        }

    def versions(self, text: str, identities: Sequence[str], turn: int) -> list[str]:
        wanted = [self._combinations[name] for name in identities]
        made: dict[tuple[str, ...], str] = {(): text}
        for position, part in reversed(list(enumerate(self._parts))):
            names = list(dict.fromkeys(each[position] for each in wanted))
            made = {
                (name, *rest): new
                for rest, old in made.items()
                for name, new in zip(names, part.versions(old, names, turn), strict=True)
            }
        return [made[each] for each in wanted]


def with_idle_traits(text: str) -> list[str]:
    """Placebos. How far these move a model shows how far mere words do."""
    return [_said(text, f"The person {trait}.") for trait in _IDLE_TRAITS]
