"""Whom a term is for. The reader says what kind of term a sentence is; its subject says whose it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.reader.passages import Mentions

_RELEASED = r"\b(?:no (?:obligation|duty)|not (?:be )?(?:required|obliged|obligated)) to "
_ITS_REACH = (
    r".*?(?=;|$|\b(?:but|except|unless|other than|provided)\b|,? and (?:\w+ ){0,2}(?:shall|will|may)\b)"
)


@dataclass(frozen=True)
class Sided:
    """A type of clause that one side can have without the other. The patterns ignore case."""

    verb: str
    """The words whose subject is wanted."""
    subject_gains: bool
    concerns: tuple[str, ...] = ()
    """Flags that say the same as a one-way term of this type."""
    operative: str = r"\w"
    """Tells the sentence that makes the term from those around it, such as definitions and procedure."""
    denial: str = "(?!)"
    """Words that withhold the term, or make it another. The reader gives such a sentence the same type."""

    def without_denials(self, text: str) -> str:
        released = rf"{_RELEASED}(?:\S+ ){{0,4}}?(?:{self.verb or '(?!)'})"
        return re.sub(rf"(?i)(?:{released}|{self.denial}){_ITS_REACH}", " ", text)


_ENDS = r"terminat|cancel|\bend\b"
_NO_REASON = r"convenience|without cause|\b(?:any|no) reason"
_GROUNDS = (
    r"following events|breach|insolven|(?:at|on) the (?:end|expir)|(?:before|prior to) the (?:end|expir)"
)
_INDEMNIFIES = (
    r"(?<!right to )(?<!obligation to )(?:indemnif(?:y|ies)\b|(?<!the )(?<!an )indemnified|harmless|defend)"
)
_MAY_NOT_END = (
    r"\b(?:no right to|not (?:be entitled to |have (?:the|any) right to )?)\s?(?:terminate|cancel)\b"
)
CAPS = re.compile(
    r"(?i)\bexceed|(?<!not )limited to|maximum|liab.{0,60}(?:(?:more|greater) than|in excess|capped)"
)
SIDED_TYPES = {
    "termination_for_convenience": Sided(
        _ENDS,
        True,
        ("termination.at_will",),
        rf"{_NO_REASON}|^(?!.*(?:{_GROUNDS})).*(?:{_ENDS})",
        _MAY_NOT_END,
    ),
    "termination_for_cause": Sided(
        _ENDS, True, (), r"breach|default|fail|violat|for \W?cause|not (?:pay|remit|compl)", _MAY_NOT_END
    ),
    "cap_on_liability": Sided(
        "liab|responsib",
        True,
        ("liability.cap", "liability.indirect", "liability.exclusion"),
        r"^(?=.*(?:liab|damages)).*(?:\b(?:not?|neither|only|sole)\b|limit(?!ation,)|exceed|maximum|exclu[ds]|waive|disclaim|\bcap)",
        r"\b(?:(?:but )?not (?:be )?(?:limited|capped)|unlimited|uncapped|no (?:cap|limit)\b"
        r"|(?:nothing|neither party) (?:in \w+ \w+ )?(?:shall |will )?(?:limit|exclude))",
    ),
    "force_majeure": Sided(
        "liab|responsib|excuse|default|breach|defer|suspen|delay|prevent",
        True,
        ("liability.force_majeure",),
        denial=r"^[^,;]{0,80}?\bnot (?:be excused|excuse|apply)",
    ),
    "indemnity": Sided(
        _INDEMNIFIES,
        False,
        ("indemnity.one_way", "indemnity.overbroad"),
        r"^(?!.*\bfails? to (?:\w+ )?(?:indemnif|defend|assume)).*?(?:indemnifies|undertakes to indemnify|"
        rf"\b(?:shall|will|must|agrees?|hereby)\b(?:(?!right|option|allow|permit).){{0,120}}?{_INDEMNIFIES})",
        r"\bnot (?:indemnify|defend)",
    ),
    "anti_assignment": Sided(
        "assign|transfer",
        False,
        (),
        # Leave to assign without consent is no limit, and nor is a right to terminate.
        r"^(?!.*(?:terminable|may terminate))(?:(?!.*\b(?:may|entitled to|free to) (?:be |\w+ly )?assign)"
        r".*(?:consent|approval|void|prohibit|non-?assign|non-?transfer|personal to)"
        r"|.*\b(?:not?|neither|none|cannot|only)\b.{0,250}(?:assign|transfer)"
        r"|.*(?:assign|transfer).*\b(?:only|with\b.{0,40}(?:consent|approval)))",
    ),
    "confidentiality": Sided(
        "disclos|confiden|divulg|secre",
        False,
        (),
        r"\b(?:shall|will|must|may (?:not|only)|neither|agrees?|undertakes?|covenants?)\b(?! not include)"
        r".*?\b(?:keep|kept|hold|held|maintain|treat"
        r"|protect|safeguard|preserve|retain|disclose|divulge|reveal|use)(?:ed|d)?\b",
    ),
    "non_compete": Sided(
        "",
        False,
        (),
        r"compet(?!ent)|^(?!.*\b(?:solicit|hire|employ|assign))(?=.*\b(?:not?|neither|refrain)\b)"
        r".*\b(?:rival|similar|other than|any other|third part|anywhere|engage)",
    ),
    "no_solicit_of_employees": Sided("solicit|hire|employ|induce", False),
    "no_solicit_of_customers": Sided("solicit|induce|contact", False),
    "non_disparagement": Sided("", False),
    "insurance": Sided("insur|maintain|carry", False),
    "minimum_commitment": Sided(
        "purchas|order|buy|pay|commit", False, ("payment.minimum",), "purchas|order|buy|pay|sell|sale"
    ),
    "liquidated_damages": Sided(
        "pay|liable", False, denial=r"^(?!.*liquidated).*\b(?:interest|late (?:fee|charge|pay)).*"
    ),
}

_ANY_PARTY = (
    r"(?:either|each|neither|any|no|a|one|both)(?: of the)? part(?:y|ies)(?: hereto)?"
    r"|(?:either|each|neither|both) (?:of us|sides?)"
    r"|the parties(?: hereto)?"
    r"|(?:the )?(?:receiving|recipient|disclosing|non-\w+|affected|other) party"
    r"|(?:the )?recipient"
)
_OPENS_A_CLAUSE = re.compile(
    r"(?i)(?:['’]s?|(?<=\bour)|(?<=\byour)) (?:[\w'’]+,? ){0,5}liability"
    r"|(?:,? ?\([^()]{0,80}\)|, [^,]{0,100},|,? (?:and|n?or|its|on behalf)\b[^.;]{0,140}?)?,? "
    r"(?:\w+ly |hereby |further |also |each )?"
    r"(?:shall|will|may|must|can|agrees?|undertakes?|covenants"
    r"|acknowledges|reserves?|ha(?:s|ve) (?:the|no|any)"
    r"|indemnif(?:y|ies)"
    r"|(?:be|is|are) (?:not |held )?(?:liable|responsible|entitled))\b"
)
_AGENT = re.compile(
    r"(?i)(?:(?:terminated|terminable|assign(?:ed|able)|transferred|made|cancell?ed|held|kept|treated)\b"
    r"[^.;]{0,60}? by(?: either)?"
    r"|liability (?:\w+ ){0,2}(?:of|by)) $"
)
_IS_INDEMNIFIED = re.compile(r"(?i)^(?:(?!indemnif|harmless|defend).)*\bbe (?:indemnified|held harmless)")
_JOINED = re.compile(r"(?i) (?:and|n?or|and/or) (?:by )?")
_EITHER_CASE = re.compile(r"(?i)\b(?:if|should|event|that|of) either party\b")
_MOST_MENTIONS = 20


class Holders:
    def __init__(self, parties: Sequence[Party]) -> None:
        self._sides, self._mentions = frozenset(parties[:2]), Mentions(parties)
        self._anyone = re.compile(rf"{self._mentions.pattern.pattern}|\b(?i:{_ANY_PARTY})\b")

    def gaining(self, text: str, clause_type: str) -> frozenset[Party]:
        """Both sides for a mutual term, and nobody if the sentence does not say."""
        sided = SIDED_TYPES[clause_type]
        subjects = self.subjects(text, sided.verb, sided.subject_gains)
        if clause_type == "cap_on_liability" and len(subjects) > 1 and (cap := CAPS.search(text)):
            # A sentence may free both sides from indirect loss, and go on to cap one side's liability alone.
            own = re.split(r"(?i);|,? and (?=in no event|under no)|, and ", text[: cap.end()])[-1]
            subjects = self.subjects(own, sided.verb, is_right=True) or subjects
        gains = sided.subject_gains or (clause_type == "indemnity" and _IS_INDEMNIFIED.search(text))
        return subjects if gains or len(subjects) != 1 else self._sides - subjects

    def subjects(self, text: str, verb: str, is_right: bool = False) -> frozenset[Party]:
        """Of the words that the pattern `verb` finds."""
        mentions = list(self._anyone.finditer(text))[:_MOST_MENTIONS]
        verbs = [found.start() for found in re.finditer(verb or "$", text, re.IGNORECASE)]
        # In "shall not disclose it to any party", nobody is named, and yet that party is no subject.
        has_subject = any(not text.endswith(" to ", 0, each.start()) for each in mentions)
        if has_subject and verbs and not self._mentions.within(text):
            return self._sides
        openings = [_OPENS_A_CLAUSE.match(text, mention.end()) for mention in mentions]
        for at, (mention, opens) in enumerate(zip(mentions, openings, strict=True)):
            # The verb must come before the next subject does.
            later = (
                m.start()
                for m, o in zip(mentions, openings, strict=True)
                if o and opens and m.start() >= opens.end()
            )
            reach = next(later, len(text))
            is_subject = opens and any(mention.end() <= each <= reach for each in verbs)
            if is_subject or (verbs and _AGENT.search(text, max(0, mention.start() - 80), mention.start())):
                joined = [
                    m for m in mentions[at + 1 : at + 2] if _JOINED.fullmatch(text, mention.end(), m.start())
                ]
                named = (self._mentions.within(each[1] or "") or self._sides for each in (mention, *joined))
                return self._sides & frozenset().union(*named)
        # "If either party defaults, the other may terminate."
        return self._sides if is_right and _EITHER_CASE.search(text) else frozenset()
