"""What the models see of a statement: its words by their place around the cue, and where each case stands."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, takewhile

from lexsmith.reviewing.opinions.cues import TERMS_OF_ART
from lexsmith.reviewing.opinions.statements import ONE_CASE, SEVERAL_CASES, CaseList, Opinion, Statement
from lexsmith.reviewing.opinions.voices import OF_THE_COURT

_ANSWER = re.compile(
    r"(?:\. W|(?:and|but|;) w)e (?:now |therefore |\w+ly )?(?:(?P<granted>(?:agree|do|do so|think so too"
    r"|accept(?: th\w+ \w+)?|(?:hold|conclude) that it should)(?: today)?(?:[.;]|,? and\b))"
    r"|(?:disagree|decline|refuse|do not|will not|cannot|think not|are not persuaded)\b)"
)
_WINDOW = 30
# Words that do the same work share a feature, so that what is learnt of one holds for the rest.
_KINDS = {
    "<case>": f"{ONE_CASE} {SEVERAL_CASES}",
    "<ask>": "ask asks asked asking urge urges urged urging invite invites invited invitation request "
    "requests "
    "requested argue argues argued arguing argument arguments contend contends contended contention submit "
    "submits maintain maintains insist insists assert asserts asserted claims suggest suggestion says "
    "believes advocate advocates propose proposes proposed implores seeks seek wants accuses charges "
    "position "
    "theory submission plea calls presses",
    "<not>": "not never cannot nor neither no nothing without t decline declines declined declining refuse "
    "refuses refused refusing unwilling unnecessary lack lacks powerless refraining refrains refusal "
    "unwillingness reluctance "
    "failure",
    "<if>": "if whether unless until would were could might perhaps",
    "<must>": "must should ought",
    "<be>": "is are be stands stand",
    "<was>": "was been had has have",
    "<now>": "now today hereby",
    "<thus>": "accordingly therefore thus consequently expressly explicitly specifically also likewise "
    "necessarily",
    "<hold>": "hold conclude concluded conclusion persuaded convinced satisfied believe think agree mean "
    "means",
    "<said>": "held said stated noted noting recognized recognizing holds concludes thought ruled reasoned "
    "indicated indicating observed explained believed viewed treated",
    "<precedent>": "case cases decision decisions holding holdings opinion opinions precedent precedents "
    "rule "
    "doctrine ruling rulings authority authorities dictum dicta language reasoning statement statements "
    "progeny portion part aspect rationale analysis test interpretation",
    "<step>": "objection objections motion motions demurrer demurrers exception exceptions assignment "
    "assignments point points issue issues error complaint complaints challenge ground application claim "
    "judgment verdict conviction order",
    "<standing>": "law controlling binding authoritative valid viable sound followed follow tenable "
    "persuasive "
    "regarded deemed considered precedential control controls",
    "<against>": "conflict conflicts odds reconciled squared irreconcilable differs departs",
    "<it>": "it them they both",
    "<that>": "that those these this such",
    "<court>": "court majority plurality colleagues brethren",
    "<party>": "petitioner petitioners respondent respondents appellant appellants appellee appellees "
    "plaintiff "
    "plaintiffs defendant defendants government state amici amicus counsel parties party dissent",
    "<legislature>": "congress legislature statute amendment act legislation bills",
    "<see>": "see cf accord e g citing quoting",
    "<i>": "i my me",
    "<extent>": "extent insofar far degree",
    "<earlier>": "prior earlier previous former contrary other inconsistent conflicting otherwise older",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_FILLER = frozenset(["<thus>", "<now>", '"', "the", "our", "its", "a", "an", "0"])
_SUBJECTS = frozenset("we <i> <court> <party> <legislature> <case> <it> <step> <precedent>".split())
_MOODS = frozenset("<must> <if> <be> to by for in of may can will as".split())
_TELLING_NEXT = frozenset([*_KINDS, "by", "in", "on", "to", "of", ","])
_AFTER_AN_OBJECT = frozenset(", ; : and to <extent> because by we".split())
_BREAKS = frozenset([";", ":", "but", "—"])


def act_features(opinion: Opinion, statement: Statement) -> set[str]:
    """For what is done: overruling now, reporting, refusing, asking."""
    before, word, after = _split(statement)
    family = statement.cue.family
    left, right = _kinds(reversed(before)), _kinds(after)
    shape = _shape(statement)
    features = {
        f"cue {word}",
        f"family {family}",
        f"shape {shape}",
    }
    near = {
        *(f"l{size} {' '.join(left[:size])}" for size in range(1, 5)),
        *(f"r{size} {' '.join(right[:size])}" for size in range(1, 4)),
        f"l r {' '.join(left[:1])} | {' '.join(right[:1])}",
        f"ll r {' '.join(left[:2])} | {' '.join(right[:1])}",
        *(f"close l {kind}" for kind in left[:4]),
        *(f"close r {kind}" for kind in right[:4]),
        *(f"clause {kind}" for kind in _clause(left) if kind[0] == "<" or kind == "we"),
    }
    group = "art" if family in TERMS_OF_ART else family
    features |= (
        near | {f"{group} {each}" for each in near} | {f"{_ending(statement, word)} {each}" for each in near}
    )
    features |= {f"word l {token}" for token in before[-4:]} | {f"word r {token}" for token in after[:4]}
    features |= {f"{word} {each}" for each in (f"> {' '.join(after[:1])}", f"< {' '.join(before[-1:])}")}
    for side, kinds in (("before", _clause(left)), ("after", right[:10])):
        features |= {f"{side} {kind}" for kind in kinds}
        features |= {f"{side} {one} {two}" for one, two in pairwise(kinds)}
    features |= {f"{family} after {token}" for token in after[:5]}
    features |= {f"far {kind}" for kind in left if kind[0] == "<"}
    features |= {
        f"anywhere {token}"
        for token in (*before, *after)
        if _KIND_OF.get(token) in ("<now>", "<thus>", "<extent>", "<i>")
    }
    features.add(f"opens {' '.join(_kinds(before)[:2])}")
    frame = _frame(opinion, statement)
    features |= set(frame) | {f"{one} & {two}" for one, two in combinations(frame, 2)}
    if before.count("(") > before.count(")"):
        features.add(f"in brackets {_ending(statement, word)}")
    return features


def target_features(opinion: Opinion, statement: Statement) -> Iterator[set[str]]:
    """For each candidate: whether the statement is about it."""
    before, word, after = _split(statement)
    left, right = _kinds(reversed(before)), _kinds(after)
    shape, cue = _shape(statement), statement.cue
    pointer = _pointer(left, right)
    topics = opinion.topics(statement.sentence)
    most = max(topics.values(), default=1)
    places = [_place(opinion, statement, each) for each in statement.candidates]
    inside = f"{min(places.count('left'), 2)}{min(places.count('right'), 1)}"
    for number, (cases, place) in enumerate(zip(statement.candidates, places, strict=True)):
        others = places[number + 1 :] if place in ("left", "earlier") else places[:number]
        rank = min(others.count(place), 3)
        is_inside = place in ("left", "right")
        wording = statement.wording if is_inside else opinion.wording(cases.sentence, cases.start)
        at = wording.index(cases.start)
        lead, trail = (
            _kinds(reversed(wording.tokens[max(0, at - 8) : at])),
            _kinds(wording.tokens[at + 1 : at + 7]),
        )
        share = max(topics[each] for each in cases.authorities)
        zone = "inside" if is_inside else place
        context = {
            *(f"lead {' '.join(lead[:size])}" for size in (1, 2, 3)),
            *(f"trail {' '.join(trail[:size])}" for size in (1, 2)),
            *(f"led by {kind}" for kind in lead[:4]),
            f"form {cases.mentions[0].form}",
            f"topic {round(3 * share / most)} {min(share.bit_length(), 4)}",
            f"bracketed {wording.tokens[:at].count('(') > wording.tokens[:at].count(')')}",
        }
        features = {f"{place} {each}" for each in context} | {f"{zone} {each}" for each in context}
        position = {
            place,
            f"{place} {rank}",
            f"{place} {rank} {inside}",
            f"{place} first {place not in places[:number]}",
        }
        features |= (
            position | {f"{shape} {each}" for each in position} | {f"{pointer} {each}" for each in position}
        )
        features |= {f"{cue.family} {place} {rank}", f"{shape} {pointer} {place} {rank}"}
        features.add(f"{zone} {pointer} several {len(cases.authorities) > 1}")
        if is_inside:
            origin = wording.index(cue.start)
            tokens = (
                wording.tokens[at + 1 : origin]
                if place == "left"
                else after[: max(0, at - wording.index(cue.end - 1) - 1)]
            )
            between = _kinds(tokens)
            path = {
                f"gap {min(len(between).bit_length(), 5)}",
                *(f"over {kind}" for kind in between[:_WINDOW]),
            }
            if len(between) < 5:
                path.add(f"path {' '.join(between)}")
            features |= {f"{place} {each}" for each in path} | {
                f"{place} {shape} {each}" for each in path if "over" not in each or "<" in each
            }
            features |= {f"{place} {pointer} lead {' '.join(lead[:1])}", f"{place} {word} {rank}"}
        else:
            distance = min(abs(cases.sentence - statement.sentence), 9)
            is_same = opinion.prose.paragraphs[cases.sentence] is opinion.prose.paragraphs[statement.sentence]
            is_only_cited = all(kind in ("<case>", "<see>", ",", ";", "(", "and") for kind in lead) and trail[
                :1
            ] in ([], [";"], ["("], [")"])
            away = {
                f"{place} distance {distance.bit_length()}",
                f"{place} paragraph {is_same}",
                f"{place} only cited {is_only_cited}",
                f"{place} topic {round(2 * share / most)}",
                f"{place} subject {not lead}",
            }
            features |= away | {f"{pointer} {inside != '00'} {each}" for each in away}
            features.add(f"outside {inside}")
        yield features


def _frame(opinion: Opinion, statement: Statement) -> list[str]:
    """A rough parse: who acts, in what tense and mood, and under what verb of saying."""
    before, word, after = _split(statement)
    left, right = _kinds(reversed(before)), _kinds(after)
    clause = _clause(left)
    verbs = list(takewhile(lambda kind: kind not in _SUBJECTS, clause[:6]))
    mood = next((kind for kind in verbs if kind in _MOODS), "none")
    governors = [at for at, kind in enumerate(left) if kind in ("<ask>", "<hold>", "<said>", "<if>")]
    governor = speaker = "none"
    if governors:
        outer = left[governors[0] + 1 : governors[0] + 6]
        governor = left[governors[0]] + " not" * ("<not>" in outer[:3])
        speaker = next((kind for kind in outer if kind in _SUBJECTS), "someone")
    if answer := _answer(opinion, statement):
        governor, speaker = f"a request {answer}", "anyone"
    family = statement.cue.family
    return [
        f"verb {'art' if family in TERMS_OF_ART else family} {_ending(statement, word)}",
        f"subject {next((kind for kind in clause if kind in _SUBJECTS), 'none')}",
        f"mood {mood}",
        f"past {'<was>' in verbs}",
        f"denied {'<not>' in verbs} {'<not>' in clause[:12]}",
        f"under {governor}",
        f"under {governor} by {speaker}",
        f"object {_pointer(left, right)}",
        f"then {right[0] if right and right[0] in _TELLING_NEXT else bool(right)}",
        f"standing {'<standing>' in right[:4] or 'law' in word}",
        f"court {'<court>' in left or '<court>' in right} {statement.voice in OF_THE_COURT}",
        f"aside {before.count('(') > before.count(')')}",
        f"outermost {left[governors[-1]] if governors else 'none'}",
        f"today {not {'now', 'today', 'hereby'}.isdisjoint([*before[-8:], *after[:8]])}",
        f"person {'<i>' in left} {'we' in left}",
    ]


def _answer(opinion: Opinion, statement: Statement) -> str | None:
    """`The State asks us to overrule Marsh. We agree.` is one statement."""
    starts = opinion.prose.starts
    end = starts[min(statement.sentence + 2, len(starts) - 1)]
    found = _ANSWER.search(opinion.prose.text, statement.cue.end, min(end, statement.cue.end + 300))
    if not found or found.start() > starts[statement.sentence + 1] + 1:
        return None
    return "granted" if found["granted"] else "refused"


def _split(statement: Statement) -> tuple[list[str], str, list[str]]:
    wording = statement.wording
    first, last = wording.index(statement.cue.start), bisect_right(wording.starts, statement.cue.end - 1)
    tokens = wording.tokens
    return (
        tokens[max(0, first - 2 * _WINDOW) : first],
        " ".join(tokens[first:last]),
        tokens[last : last + 2 * _WINDOW],
    )


def _kinds(tokens: Iterable[str]) -> list[str]:
    return [kind for token in tokens if (kind := _KIND_OF.get(token, token)) not in _FILLER]


def _clause(left: Sequence[str]) -> Sequence[str]:
    """Back from the cue to where its clause seems to begin."""
    for at, kind in enumerate(left[:_WINDOW]):
        if kind in _BREAKS or (kind in (",", "and") and at and left[at - 1] in ("we", "<it>")):
            return left[:at]
    return left[:_WINDOW]


def _ending(statement: Statement, word: str) -> str:
    if statement.cue.family not in (*TERMS_OF_ART, "overturn", "reject"):
        return "other"
    return next((ending for ending in ("ed", "ing", "s", "ion", "al") if word.endswith(ending)), "plain")


def _shape(statement: Statement) -> str:
    """Roughly the grammar of the cue, which says on what side its object stands."""
    before, word, after = _split(statement)
    ending = _ending(statement, word)
    if ending == "other":
        return (
            "verb"
            if re.search(r"follow$|adhere|reconsider|examin|revisit|reaffirm", " ".join([word, *after[:1]]))
            else "state"
        )
    if ending != "ed":
        return "noun" if ending in ("ion", "al") else "active"
    left = _kinds(reversed(before))
    return (
        "passive"
        if "<be>" in left[:3] or {"was", "were", "been"} & set(before[-3:]) or left[:1] in ([","], ["("])
        else "past"
    )


def _pointer(left: Sequence[str], right: Sequence[str]) -> str:
    """What stands where the object would."""
    following = list(takewhile(lambda kind: kind not in _AFTER_AN_OBJECT, right[:6]))
    for side, back in ((following, -1), (left[:5], 1)):
        for at, kind in enumerate(side):
            if kind == "<case>" and "<step>" in side[at + 1 : at + 4] and "<precedent>" not in side:
                return "<step>"
            if kind == "<precedent>":
                before = side[at + back] if 0 <= at + back < len(side) else ""
                if before in ("<that>", "following"):
                    return before
                if "<case>" in side:
                    return "<case>"
                return kind if {"<earlier>", "all", "any"}.isdisjoint(side) else "<earlier>"
            if kind in ("<case>", "<it>", "<step>"):
                return kind
    return "none"


def _place(opinion: Opinion, statement: Statement, cases: CaseList) -> str:
    starts = opinion.prose.starts
    if cases.end <= starts[statement.sentence]:
        return "earlier"
    if cases.start >= starts[statement.sentence + 1]:
        return "later"
    return "left" if cases.start < statement.cue.start else "right"
