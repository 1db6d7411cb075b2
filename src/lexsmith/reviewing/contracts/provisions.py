"""Reading a sentence into its rights and duties, and who holds each."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, get_args

from lexsmith.core.document import Sentence
from lexsmith.reviewing.contracts.findings import Party
from lexsmith.reviewing.contracts.lexicon import content_stems, expand, knowledge, named, words
from lexsmith.reviewing.contracts.parties import Mentions

Stance = Literal["exemption", "denial", "prohibition", "right", "concession", "duty"]
_STANCES: tuple[Stance, ...] = get_args(Stance)
_REACH = 450
_ACTION_WORDS = 12


@dataclass(frozen=True)
class Provision:
    """One verb such as "shall" or "may", at `start:end` of the sentence."""

    stance: Stance
    start: int
    end: int
    holder: Party | None
    mutual: bool = False
    passive: bool = False
    """The holder is not the verb's subject: "may be ended by Acme", "Acme's liability shall"."""
    relative: bool = False
    """As in "such reports as Acme may request"."""

    @property
    def forbids(self) -> bool:
        return self.stance in ("denial", "prohibition")

    @property
    def benefits_holder(self) -> bool:
        return self.stance in ("right", "exemption")


class Reading:
    """A sentence after its lead-in. `masked` is `text` with the parties overwritten, at the same offsets."""

    def __init__(self, sentence: Sentence, mentions: Mentions) -> None:
        self.sentence = sentence
        self.text = sentence.with_lead_in
        self.mentions = mentions

    @cached_property
    def masked(self) -> str:
        return self.mentions.mask(self.text)

    @cached_property
    def parties(self) -> list[Party]:
        return self.mentions.within(self.masked)

    @property
    def has_verb(self) -> bool:
        return bool(_verbs().search(self.masked))

    @cached_property
    def stems(self) -> set[str]:
        return content_stems(self.masked)

    def find(self, pattern: re.Pattern[str], start: int = 0, end: int | None = None) -> str | None:
        """The first match in `masked`, in the sentence's own words."""
        match = pattern.search(self.masked, start, len(self.masked) if end is None else end)
        return self.text[match.start() : match.end()] if match else None

    def phrase(self, name: str, start: int = 0, end: int | None = None) -> str | None:
        """The first of a list of phrases in knowledge/guidelines.toml."""
        return self.find(words("guidelines", "phrases", name), start, end)

    @cached_property
    def provisions(self) -> list[Provision]:
        """Those that somebody holds: "which may arise" is none."""
        found: list[Provision] = []
        masked = re.sub(r"\([^()]{0,300}\)", lambda aside: " " * len(aside[0]), self.masked)
        previous_end = 0
        for verb in _verbs().finditer(masked):
            stance = next(stance for stance in _STANCES if verb[stance] is not None)
            before = " ".join(masked[max(previous_end, verb.start() - _REACH) : verb.start()].split())
            after = " ".join(masked[verb.end() : verb.end() + _REACH].split()).lstrip(", ")
            if stance in ("concession", "duty") and _shape("negation").search(before):
                stance = "exemption"
            if subject := _subject(before, after, opening=not found):
                name, passive = subject
                holders = self.mentions.within(name)
                # Among three or more parties, two may well be on one side.
                mutual = not holders or (len(holders) > 1 and set(holders) >= set(self.mentions.parties[:2]))
                holder = None if mutual else holders[0]
            elif found and not found[-1].passive and _has_same_subject(before, after):
                holder, mutual, passive = found[-1].holder, found[-1].mutual, False
            else:
                continue
            relative = stance == "right" and bool(_shape("relative").search(before))
            found.append(Provision(stance, verb.start(), verb.end(), holder, mutual, passive, relative))
            if not (passive or relative):
                previous_end = verb.end()
        return found

    def provision_at(self, position: int, main_only: bool = False) -> Provision | None:
        """The provision that the words here belong to: the last to start before them, or the first."""
        candidates = [p for p in self.provisions if not (main_only and p.relative)] or self.provisions
        earlier = [provision for provision in candidates if provision.start <= position]
        later = candidates[len(earlier) :]
        # "...; provided that, in its sole discretion, Acme may" has left the earlier provision behind.
        if earlier and later:
            between = self.masked[earlier[-1].end : position]
            if re.search(r"(?i);|\bprovided\b|\bexcept that\b", between) and later[0].start - position < 80:
                return later[0]
        return earlier[-1] if earlier else next(iter(later), None)

    def action(self, provision: Provision) -> str | None:
        """What is to be done, in the contract's words: "notify the Customer of any outage"."""
        # Verbs such as "waives" are matched ahead, with no width, and have no action after them.
        if provision.passive or provision.stance == "exemption" or provision.start == provision.end:
            return None
        rest = re.sub(r" ?\([^()]*\)", "", self.text[provision.end : provision.end + _REACH])
        rest = _shape("preliminaries").sub("", rest.lstrip(",: "), count=1).lstrip(",: ")
        rest = _up_to_pause(rest)
        end = words("language", "phrases", "action_end").search(rest)
        kept = rest[: end.start() if end else None].split()
        cut = len(kept) > _ACTION_WORDS
        kept = kept[:_ACTION_WORDS]
        while kept and _shape("loose_end").fullmatch(kept[-1].strip(",")):
            kept.pop()
        action = " ".join(kept).rstrip(",") + ("…" if cut else "")
        return (action.lower() if action.isupper() else action) if kept else None


@cache
def _verbs() -> re.Pattern[str]:
    verbs = knowledge("language")["verbs"]
    return re.compile(
        rf"(?i)\b(?:{'|'.join(f'(?P<{stance}>{expand(verbs[stance])})' for stance in _STANCES)})\b"
    )


def _shape(name: str) -> re.Pattern[str]:
    return words("language", "shapes", name)


def _subject(before: str, after: str, opening: bool) -> tuple[str, bool] | None:
    """The masked words that name a verb's holder, and whether they are other than its subject."""
    if _shape("inversion").search(before) and (inverted := _shape("inverted").match(after)):
        return named(inverted, "who") or "", False
    for name in ("subject", "distant_subject"):
        subject = _shape(name).search(before)
        if subject and not _shape("preposition").search(before, 0, subject.start()):
            return named(subject, "who") or "", False
    if opening and (antecedent := _shape("antecedent").search(before)):
        return named(antecedent, "who") or "", False
    indirect = _shape("agent").match(after) or _shape("owner").search(before)
    return (named(indirect, "who") or "", True) if indirect else None


def _has_same_subject(before: str, after: str) -> bool:
    """As in "Acme shall deliver, and may invoice"; but "and may be changed" speaks of a thing."""
    joined = before[-1:] in ",;:" or _shape("same_subject").search(before)
    return bool(joined) and not _shape("passive").match(after)


def _up_to_pause(text: str) -> str:
    """A comma is no pause between the items of a list, as in "copy, modify, and use the Content"."""
    pieces = re.split(r"[;:]|\.(?: |$)", text)[0].split(", ")
    kept = pieces[:1]
    for piece in pieces[1:]:
        after_item = len(kept[-1].split()) == 1 or (len(kept) > 1 and piece.startswith(("and ", "or ")))
        if not (after_item or re.fullmatch(r"[\w-]+|[\w-]+ (?:and|or) .*", piece)):
            break
        kept.append(piece)
    return ", ".join(kept)
