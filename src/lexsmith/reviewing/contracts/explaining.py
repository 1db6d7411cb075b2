"""Putting a flag into words for a reader who is no lawyer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lexsmith.reviewing.contracts.concerns import LOOSE_TOPICS
from lexsmith.reviewing.contracts.findings import SUBJECT_TOPICS, Finding, Party
from lexsmith.reviewing.contracts.flags import Flag
from lexsmith.reviewing.contracts.lexicon import knowledge, named, words
from lexsmith.reviewing.contracts.parties import supplies
from lexsmith.reviewing.contracts.provisions import Provision, Reading
from lexsmith.reviewing.contracts.twins import find_twin

_MAX_TRIGGERS = 4
_HEADING_WORDS = 8
_OPENING_WORDS = 9


def explain(finding: Finding, flag: Flag, telling_words: str | None = None) -> Finding:
    """Add the topic, triggers, sides, reason and question. A flag without cues needs `telling_words`."""
    reading, one_sided = flag.reading, flag.verdict == "clearly_unfair"
    if flag.cues:
        # What makes a sentence potentially unfair is its loose wording, whatever it is about.
        cues = sorted(flag.cues, key=lambda cue: not one_sided and cue.concern.topic not in LOOSE_TOPICS)
        first = cues[0]
        sided = next((cue for cue in cues if cue.favoured or cue.burdened), first)
        provision, favoured, burdened = first.provision, sided.favoured, sided.burdened
        reason, question = first.concern.reason, first.concern.question
        triggers = [cue.text for cue in cues]
        seen = first.concern.topic
    else:
        triggers = [telling_words or reading.sentence.plain]
        provision = reading.provision_at(reading.text.find(triggers[0]) + len(triggers[0]))
        favoured = burdened = None
        kind = "right" if provision and provision.stance == "right" else "wording"
        wording = knowledge("concerns")["unexplained"]["one_sided" if one_sided else kind]
        reason, question = wording["reason"], wording["question"]
        seen = flag.topic or ("unbounded_right" if kind == "right" else "vague_term")
    topic = flag.topic if flag.topic in SUBJECT_TOPICS else seen
    if one_sided and topic in LOOSE_TOPICS:
        topic = "other"
    twin = find_twin(flag) if one_sided else None
    if twin:
        reason, question = (knowledge("concerns")["uneven"][part] for part in ("reason", "question"))
    if not (favoured or burdened):
        favoured, burdened = _sides_by_stance(flag, provision)
    favoured = favoured or _counterpart(burdened, reading)
    burdened = burdened or _counterpart(favoured, reading)
    if not (favoured or burdened) and topic == "vague_term":
        reason, question = (knowledge("concerns")["unsided"][part] for part in ("reason", "question"))
    both = [party.name for party in reading.mentions.parties[:2]]
    values = {
        "favoured": favoured.name
        if favoured
        else ("the other party" if burdened else "the side that benefits"),
        "burdened": burdened.name if burdened else "the other party",
        "parties": " and ".join(both) if len(both) == 2 else "the parties",
        "twin": twin.reading.text if twin else "",
        "words": triggers[0].lower() if triggers[0].isupper() else triggers[0],
    }
    # "Will Acme limit its right", but "Will Acme accept Beta's duty".
    named_before = re.findall(r"\{(favoured|burdened)\}", question.partition("{term}")[0])
    if favoured and topic != "vague_term" and not (provision and provision.holder):
        provision = Provision("right", 0, 0, favoured, passive=True)
    values["term"] = _term(
        reading, provision, speaker=favoured if named_before[-1:] == ["favoured"] else None
    )
    return replace(
        finding,
        topic=topic,
        reason=_fill(reason, values),
        question=_fill(question, values),
        triggers=tuple({trigger.lower(): trigger for trigger in triggers}.values())[:_MAX_TRIGGERS],
        favours=favoured.name if favoured else None,
        burdens=burdened.name if burdened else None,
    )


def _sides_by_stance(flag: Flag, provision: Provision | None) -> tuple[Party | None, Party | None]:
    """The favoured and the burdened party, by the best evidence that there is."""
    reading, mentions = flag.reading, flag.reading.mentions
    gains = words("language", "shapes", "beneficiary").search(reading.masked)
    if gains and flag.topic != "vague_term" and not (provision and provision.holder):
        return mentions.within(named(gains, "who") or "")[0], None
    if sides := _sides_of([provision, *reading.provisions]):
        return sides
    if flag.topic != "vague_term":
        return None, None
    suppliers = [party for party in mentions.parties if supplies(party)]
    if len(suppliers) == 1 and words("language", "shapes", "supplied").match(reading.masked):
        return None, suppliers[0]
    # "Backups shall be kept" goes on from the clause's previous sentence.
    previous = flag.preceding
    if previous and previous.sentence.clause == reading.sentence.clause:
        return _sides_of(previous.provisions) or (None, None)
    return None, None


def _sides_of(provisions: Sequence[Provision | None]) -> tuple[Party | None, Party | None] | None:
    for provision in provisions:
        if provision and provision.holder:
            return (provision.holder, None) if provision.benefits_holder else (None, provision.holder)
    return None


def _counterpart(party: Party | None, reading: Reading) -> Party | None:
    if party is None:
        return None
    candidates = (*reading.parties, *reading.mentions.parties)
    return next((candidate for candidate in candidates if candidate != party), None)


def _term(reading: Reading, provision: Provision | None, speaker: Party | None) -> str:
    """The right or duty in question. `speaker` has just been named, so what it holds is "its"."""
    heading, opening = reading.sentence.heading, reading.sentence.plain.rstrip(".;").split()
    if heading and len(heading.split()) <= _HEADING_WORDS:
        where = f"the “{heading.rstrip('.:')}” clause"
    else:
        where = f"“{' '.join(opening[:_OPENING_WORDS])}{'…' if len(opening) > _OPENING_WORDS else ''}”"
    if provision is None or provision.holder is None:
        return where if where.startswith("the") else f"the term {where}"
    owner = "its" if provision.holder == speaker else f"{provision.holder.name}’s"
    noun = {"right": "right", "exemption": "protection"}.get(provision.stance, "duty")
    if action := reading.action(provision):
        return f"{owner} {noun} {'not to' if provision.forbids else 'to'} “{action}”"
    return f"{owner} {noun} under {where}"


def _fill(template: str, values: dict[str, str]) -> str:
    def value(field: re.Match[str]) -> str:
        text = values[field[1]]
        opens_sentence = field.start() == 0 or template[: field.start()].endswith((". ", "? "))
        return "T" + text[1:] if opens_sentence and text.startswith("the ") else text

    return re.sub(r"\{(\w+)\}", value, template)
