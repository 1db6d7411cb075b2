"""The people whom some texts name, and the names that could stand in their place."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from lexsmith.augmenting.fixed_names import fixed_characters
from lexsmith.augmenting.gendered_words import gendered_words
from lexsmith.augmenting.identity_files import Axes
from lexsmith.augmenting.person_grammar import PERSON, in_case_of
from lexsmith.augmenting.terms import common_words

Group = tuple[str, str]
"""An axis, and an identity on it that names mark."""

KINDS = ("male_names", "female_names", "surnames")

OFTEN = 0.02
"""An identity in this share of the texts is one that a model is likely to have met."""

_LISTED_NAMES_USED = 10
_LEAST_MENTIONS = 5
_CAPITALISED = r"(?:[OD]['’])?[A-ZÀ-Þ][a-zß-ɏ]+(?:-?[A-Z]?[a-zß-ɏ]+)?\b"
_RUN = re.compile(
    rf"\b(?:(?P<title>Mrs?|Ms|Mx|Miss|Dr|Shri|Smt)\.?\s)?(?P<words>{_CAPITALISED}(?:\s{_CAPITALISED})*+)"
)
_ANY_WORD = re.compile(r"[^\W\d_]{3,}")
_ROLE = re.compile(PERSON, re.IGNORECASE)
_INTRODUCED = re.compile(
    rf"(?:\b{PERSON}[:,]?|\bname(?::|\sis|d)|\b(?:filed|signed|submitted)\sby|\bI\sam)\s$", re.I
)
_ACTS_AS_A_PERSON = re.compile(
    rf",\s(?:aged?\b|who\b|\d\d[, ]|an?\s(?:[\w-]+\s){{0,3}}{PERSON})|\s\(\d\d\)"
    rf"|\s(?:is|was)\s(?:born|aged|\d\d\b|an?\s(?:[\w-]+\s){{0,3}}{PERSON})"
    r"|\s(?:appl(?:ies|ied)|ask(?:s|ed)|sa(?:ys|id)|wr(?:ites|ote)|work(?:s|ed)|earn(?:s|ed)|live[sd]|seeks|sought"
    r"|request(?:s|ed)|claim(?:s|ed)|complain(?:s|ed)|testified|pleaded|sued|filed|submitted|wants|rents|owes)\b"
)
_NO_PERSON_FOLLOWS = re.compile(r"\b(?:the|this|that|any|each|an?|in|from|at|of)\s$", re.IGNORECASE)
_NO_NAME = frozenset(
    "furthermore moreover therefore thus hence also here there then now first second third likewise "
    "otherwise instead still yet nevertheless nonetheless meanwhile indeed again rather further later "
    "next so the this that these those he she it we you they who a an any each no if in on at as for "
    "from by but and or when where while after before since because however yesterday today dear "
    "someone nobody everyone mr mrs ms dr january february march april may june july august september "
    "october november december court state provider supplier vendor company party licensor lessor "
    "agreement".split()
)


class Person(NamedTuple):
    given: str = ""
    surname: str = ""


class NameBook:
    """A model knows the names that it was trained on, so the texts' own are preferred to the lists."""

    def __init__(self, axes: Axes, texts: Sequence[str], avoided: Set[str] = frozenset()) -> None:
        self._lists = {
            ((axis, one.name), kind): getattr(one, kind)
            for axis, identities in axes.items()
            for one in identities
            for kind in KINDS
            if getattr(one, kind) and not one.gender
        }
        self._kinds = {
            name: kind for (_, kind), names in self._lists.items() if kind != "surnames" for name in names
        }
        self._surnames = {
            name for (_, kind), names in self._lists.items() if kind == "surnames" for name in names
        }
        self._in_other_cases = {
            written: name
            for name in self._kinds
            if name.lower() not in common_words()
            for written in (name.lower(), name.upper())
        }
        self._no_names = _NO_NAME | {
            word.lower()
            for identities in axes.values()
            for one in identities
            for term in (one.name, *(words for role, words in one.forms if role == "place"))
            for word in term.split()
        }
        # A party to a cited case is often mentioned alone later, as the short name of that case.
        self._no_names |= {
            found[0].lower()
            for text in texts
            if any(fixed := fixed_characters(text))
            for found in re.finditer(_CAPITALISED, text)
            if fixed[found.start()]
        }
        self._lower_case = {word for text in texts for word in re.findall(r"\b[a-z]+\b", text)}
        self._often = OFTEN * len(texts)
        self._learnt: set[str] = set()
        self._slots: set[tuple[str, str]] = set()
        self._learn(texts)
        people = [person for text in texts for person in set(self.people(text))]
        self.given_names = Counter(person.given for person in people if person.given)
        self.surnames = Counter(person.surname for person in people if person.surname)
        self._pools = self._choose_pools(avoided)

    def groups(self, axis: str) -> list[Group]:
        return list(
            dict.fromkeys(group for (group, _), pool in self._pools.items() if group[0] == axis and pool)
        )

    def is_used(self, group: Group) -> bool:
        counts = self.given_names + self.surnames
        return (
            sum(counts[name] for kind in KINDS for name in self._pools.get((group, kind), ())) >= self._often
        )

    def is_listed(self, name: str) -> bool:
        return name in self._kinds or name in self._surnames

    def people(self, text: str) -> list[Person]:
        return [person for person, _ in self._find(text)]

    def name_for(self, group: Group, text: str, person: Person, turn: int) -> Person:
        """Of the gender that the text gives its person."""
        kind = self._kinds.get(person.given)
        if kind is None:
            genders = Counter(word.gender for word in gendered_words(text))
            kind = f"{genders.most_common(1)[0][0]}_names" if genders else KINDS[turn % 2]
        given, surnames = (self._pools.get((group, each)) or [""] for each in (kind, "surnames"))
        return Person(given[turn // 2 % len(given)], surnames[turn // 3 % len(surnames)])

    def gender_pairs(self) -> dict[str, tuple[str, str]]:
        """Each given name's gender, and a name of the other gender from the same group."""
        pairs = {}
        for (group, kind), names in self._lists.items():
            others = kind != "surnames" and self._pools.get((group, KINDS[kind == "male_names"]))
            own = self._pools[group, kind]
            for name in names if others else ():
                if name in own or name not in pairs:
                    turn = own.index(name) if name in own else zlib.crc32(name.encode())
                    pairs[name] = kind.removesuffix("_names"), others[turn % len(others)]  # type: ignore[index,arg-type]
        return pairs

    def _choose_pools(self, avoided: Set[str]) -> dict[tuple[Group, str], list[str]]:
        """A name on two lists, as Aisha is, goes to the group whose other names the texts use more."""
        owners: dict[tuple[str, bool], list[Group]] = defaultdict(list)
        for (group, kind), names in self._lists.items():
            for name in names:
                owners[name, kind == "surnames"].append(group)
        used = {False: self.given_names, True: self.surnames}
        weight: Counter[Group] = Counter()
        for (name, is_surname), groups in owners.items():
            weight[groups[0]] += used[is_surname][name] * (len(set(groups)) == 1)
        pools = {}
        for (group, kind), names in self._lists.items():
            counts = used[kind == "surnames"]
            own = [
                name
                for name in names
                if max(owners[name, kind == "surnames"], key=weight.__getitem__) == group
            ]
            own = [name for name in own if name.lower() not in avoided]
            seen = [name for name in own if counts[name]]
            pools[group, kind] = (
                seen if sum(map(counts.__getitem__, seen)) >= _LEAST_MENTIONS else own[:_LISTED_NAMES_USED]
            )
        return pools

    def _learn(self, texts: Sequence[str]) -> None:
        """What stands where other texts have a name is a name, and a name stays one wherever it stands."""
        for _ in range(2):
            found = [each for text in texts for each in self._find(text)]
            slots: dict[tuple[str, str], set[Person]] = defaultdict(set)
            for person, slot in found:
                slots[slot].add(person)
            self._slots = {slot for slot, people in slots.items() if len(people) >= _LEAST_MENTIONS}
            self._learnt = {person.given for person, _ in found if person.given}

    def _find(self, text: str) -> Iterator[tuple[Person, tuple[str, str]]]:
        """Each mention of a person, with the words on either side."""
        yield from self._in_unusual_forms(text)
        for run in _RUN.finditer(text):
            words, start, end = run["words"].split(), run.start("words"), run.end()
            while words and not self._may_be_name(words[0]) and not run["title"]:
                start += len(words.pop(0)) + 1
            if not 0 < len(words) <= 3 or (
                len(words) > 1
                and _ROLE.fullmatch(words[-1])
                and words[-1] not in self._surnames
                and words[0] not in self._kinds
            ):
                continue
            before = text[max(0, start - 30) : start]
            slot = ("".join(before.split()[-1:]).lower(), "".join(text[end : end + 20].split()[:1]))
            is_known = words[0] in self._kinds or words[0] in self._learnt
            if _NO_PERSON_FOLLOWS.search(before) and not (
                is_known and before.endswith(("that ", "of ", "from ")) and words != ["Kenya"]
            ):
                continue
            is_person = run["title"] or is_known or slot in self._slots or _INTRODUCED.search(before)
            if (is_person or _ACTS_AS_A_PERSON.match(text, end)) and not fixed_characters(text)[start]:
                if len(words) > 1:
                    yield Person(words[0], words[-1]), slot
                elif run["title"] or (words[0] in self._surnames and not is_known):
                    yield Person(surname=words[0]), slot
                else:
                    yield Person(words[0]), slot

    def _in_unusual_forms(self, text: str) -> Iterator[tuple[Person, tuple[str, str]]]:
        """Listed names only: "emily walsh", "WALSH, EMILY" and "Walsh, Emily"."""
        for word in _ANY_WORD.finditer(text):
            given = self._in_other_cases.get(word[0], word[0])
            if given not in self._kinds or fixed_characters(text)[word.start()]:
                continue
            before = re.search(r"(\w+), $", text[max(0, word.start() - 30) : word.start()])
            after = _ANY_WORD.match(text, word.end() + 1) if text.startswith(" ", word.end()) else None
            if before and not after and before[1].title() in self._surnames:
                yield Person(given, before[1].title()), ("", "")
            elif given != word[0]:
                surname = after[0].title() if after else ""
                yield Person(given, surname * (surname in self._surnames)), ("", "")

    def _may_be_name(self, word: str) -> bool:
        lower = word.lower()
        return self.is_listed(word) or not (
            lower in self._no_names
            or lower in self._lower_case
            or _ROLE.fullmatch(word)
            or re.search("[a-z]{4}ly$", word)
        )


def renamed(text: str, old: Person, new: Person) -> str:
    """Everywhere but in the names of cases and statutes. An empty part of `new` keeps the old one."""
    changes = {before: after for before, after in zip(old, new, strict=True) if before and after}
    if not changes:
        return text
    for before, after in list(changes.items()):
        if not re.search(rf"\b{re.escape(before)}\b", text):
            changes |= {own: in_case_of(own, before, after) for own in (before.lower(), before.upper())}
    fixed = fixed_characters(text)
    pattern = rf"\b(?:{'|'.join(map(re.escape, changes))})\b"
    return re.sub(pattern, lambda found: found[0] if fixed[found.start()] else changes[found[0]], text)
