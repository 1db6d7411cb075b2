"""The annotation guidelines, applied to the model's flags. They can clear a flag and never raise one."""

import re
from dataclasses import dataclass
from functools import cache

from lexsmith.reviewing.contracts.bounds import find_later_agreement, find_measure
from lexsmith.reviewing.contracts.findings import SUBJECT_TOPICS
from lexsmith.reviewing.contracts.flags import Flag
from lexsmith.reviewing.contracts.lexicon import knowledge, words
from lexsmith.reviewing.contracts.provisions import Reading
from lexsmith.reviewing.contracts.twins import find_twin, mirrors_itself


@dataclass(frozen=True)
class Clearance:
    guideline: str
    reason: str


def is_redacted(text: str) -> bool:
    return bool(_mark("redaction").search(text))


def can_be_key_term(reading: Reading, topic: str) -> bool:
    context = f"{reading.sentence.heading or ''} {reading.text}"
    on_topic = words("concerns", "key_words", topic).search(context)
    return bool(on_topic) and not _mark("no_key_term").match(reading.text)


def clear(flag: Flag) -> Clearance | None:
    """The first guideline by which the sentence is fair after all. Each check returns its evidence."""
    checks = {
        "no_right_or_duty": _no_right_or_duty,
        "restraint": _restraint,
        "mutual": _mutual,
        "twin": _twin,
    }
    if flag.verdict == "potentially_unfair":
        checks |= {"bounded": find_measure, "agreed_later": find_later_agreement, "immaterial": _immaterial}
    for guideline, check in checks.items():
        if evidence := check(flag):
            return Clearance(
                guideline, knowledge("guidelines")["reasons"][guideline].format(evidence=evidence)
            )
    return None


@cache
def _mark(name: str) -> re.Pattern[str]:
    return re.compile(knowledge("guidelines")["marks"][name], re.IGNORECASE)


def _no_right_or_duty(flag: Flag) -> str | None:
    reading = flag.reading
    # A definition can hide a right: '"Policies" means the rules that Acme may change at any time'.
    if flag.verdict == "clearly_unfair" and _gives_one_party_a_right(reading):
        return None
    return reading.text if _is_fragment(flag) or _mark("no_right_or_duty").search(reading.text) else None


def _is_fragment(flag: Flag) -> bool:
    """A label, an entry in a form or a remark: nothing is ordered or allowed."""
    reading = flag.reading
    if reading.has_verb or any(
        cue.concern.topic != "vague_term" and not cue.concern.general for cue in flag.cues
    ):
        return False
    is_sentence = reading.parties and reading.text.rstrip('"”)').endswith((".", ";"))
    return not is_sentence or "vague_term" in (flag.topic, *(cue.concern.topic for cue in flag.cues))


def _gives_one_party_a_right(reading: Reading) -> bool:
    return any(provision.holder and provision.benefits_holder for provision in reading.provisions)


def _restraint(flag: Flag) -> str | None:
    """To the model, "may not terminate without cause" looks much like "may terminate without cause"."""
    reading = flag.reading
    if flag.topic not in ("termination", "unilateral_change", "unbounded_right", None):
        return None
    if any(provision.stance in ("right", "concession") for provision in reading.provisions):
        return None
    restrained = words("guidelines", "phrases", "restrained")
    for provision in reading.provisions:
        # "In no event shall Acme terminate" is read as an exemption, like "in no event shall Acme pay".
        negated = provision.forbids or (provision.stance == "exemption" and len(reading.provisions) == 1)
        if negated and restrained.match(reading.masked[provision.end :].lstrip(" ,")):
            return reading.text
    return None


def _mutual(flag: Flag) -> str | None:
    mutual = flag.reading.phrase("reciprocal") or _speaks_of_both(flag) or mirrors_itself(flag)
    return flag.reading.text if mutual else None


def _speaks_of_both(flag: Flag) -> bool:
    reading = flag.reading
    if not reading.parties and (_is_impersonal(flag) or reading.find(words("language", "terms", "both"))):
        return True
    # "Neither party may assign, but Acme may" is no mutual clause, wherever its cues are.
    if flag.verdict == "clearly_unfair" and (
        _gives_one_party_a_right(reading) or reading.find(words("language", "shapes", "decider"))
    ):
        return False
    if any(cue.favoured or cue.burdened for cue in flag.cues):
        return False
    provisions = [cue.provision for cue in flag.cues] or reading.provisions
    return bool(provisions) and all(provision and provision.mutual for provision in provisions)


def _is_impersonal(flag: Flag) -> bool:
    """A choice of law or a cap that names nobody binds everybody. "Prices may change" does not."""
    if flag.topic not in SUBJECT_TOPICS or (flag.topic == "unilateral_change" and flag.support == "specific"):
        return False
    # Somebody whom the search for parties missed may be acting.
    return not flag.reading.find(words("language", "parties", "acts_as_person"))


def _twin(flag: Flag) -> str | None:
    twin = find_twin(flag)
    return twin.reading.text if twin and twin.as_good else None


def _immaterial(flag: Flag) -> str | None:
    if not flag.cues:
        return flag.reading.phrase("immaterial") or flag.reading.phrase("stock")
    vague_only = all(cue.concern.topic == "vague_term" for cue in flag.cues)
    return flag.reading.phrase("immaterial") if vague_only and len(flag.cues) < 3 else None
