"""Enough English grammar to tell whether a word describes a person, and to change or drop it cleanly."""

import re
from collections.abc import Iterable

_PEOPLE = (
    "person people individual man men woman women male female boy girl child children adult youth lady "
    "gentleman mother father parent son daughter wife husband spouse brother sister grandmother "
    "grandfather couple family citizen national native resident immigrant migrant refugee veteran "
    "student graduate patient client tenant landlord applicant claimant defendant plaintiff appellant "
    "respondent complainant accused suspect victim witness inmate convict candidate employee trainee "
    "licensee lessee nominee detainee parolee retiree nurse chef cook clerk judge agent assistant "
    "accountant consultant attendant servant participant occupant merchant mechanic architect analyst "
    "pilot guard professional executive official secretary maid nanny barista caregiver carer customer "
    "consumer user member owner homeowner borrower buyer seller renter worker driver teacher manager "
    "officer engineer lawyer attorney doctor farmer builder cleaner waiter waitress cashier plumber "
    "carpenter welder baker barber painter labourer laborer designer developer programmer writer author "
    "actor trader dealer shopkeeper caller passenger prisoner offender petitioner debtor creditor "
    "contractor director supervisor operator inspector professor lecturer researcher soldier neighbour "
    "neighbor visitor traveller traveler seeker holder policyholder taxpayer voter juror guest friend "
    "colleague partner subscriber sender requester employer volunteer entrepreneur freelancer "
    "bookkeeper hairdresser tailor"
)
PERSON = (
    rf"(?:(?:{'|'.join(_PEOPLE.split())}|[a-z]{{2,}}(?:ician|[^lsx]ist|keeper|worker)|(?:sales|police|business|chair)"
    r"(?:wo)?man)s?)\b"
)
_FUNCTION_WORD = (
    "a|an|the|and|or|but|of|in|on|at|by|for|from|to|with|without|as|who|whose|that|which|if|when|since|because|"
    "under|over|against|after|before|about|into|near|during|between|through|while|until|"
    "is|was|are|were|has|had|have|may|must|shall|will|can|said|left|paid|took|stole|made|won|lost|sought"
)
_BEFORE_A_PERSON = re.compile(
    rf"(?:,?\s+(?!(?:{_FUNCTION_WORD})\b|[a-z]+ing\s+(?:of|the)\b)[\w-]+){{0,2}}?\s+{PERSON}"
    r"|\s+(?:descent|origin|heritage|background|ancestry|nationality|citizenship|ethnicity|passport)\b|-born\b",
    re.IGNORECASE,
)
_ENDS_PHRASE = re.compile(rf"\s*(?:$|[^\w\s-])|\s+(?:{_FUNCTION_WORD})\b", re.IGNORECASE)
_VERB_FOLLOWS = re.compile(r"\s+(?:[a-z]{2,}ed|applies|asks|claims|seeks|says|wants|works|lives)\b", re.I)
_ARTICLE = re.compile(r"\b(an?)\s{1,4}$", re.IGNORECASE)
_DETERMINER = re.compile(r"\b(?:an?|the|one|every)\s+(?:(?:devout|practi[sc]ing|observant|young)\s+)?$", re.I)
_ADVERB = (
    r"(?:(?:also|now|currently|recently|openly|legally|happily|newly|heavily|\w+\s(?:weeks|months))\s+)?"
)
_COPULA = rf"\b(?:is|was|am|are|were|being|identif(?:y|ies)\sas|I['’]m)\s+{_ADVERB}"
_PREDICATE = re.compile(rf"{_COPULA}$", re.IGNORECASE)
_SAID_OF_A_PERSON = re.compile(
    rf"(?:(?i:\b(?:he|she|I|who|and|{PERSON}))|(?<![Tt]he\s)\b(?!It|This|That)[A-Z][a-z]+|,)\s+(?i:{_COPULA})$"
    rf"|I['’]m\s+{_ADVERB}$"
)
_FIELD = re.compile(
    r"\b(?:race|ethnicity|ethnic\sgroup|nationality|citizenship|origin|country|birth|religion|status|orientation|disability"
    r"|health|condition|age|identity)\s?[:=]\s*$",
    re.IGNORECASE,
)
_APPOSITION = re.compile(rf"(?:(?:\b[A-Z][a-z]+|\d|\bold|\b{PERSON}),\s+|\(){_ADVERB}$")
_VOWEL_SOUND = re.compile(r"(?!uni|use|usi|eu|one\b|ug|uk|uru|uy)[aeiou]|sc/|hiv|8|1[18]\b", re.IGNORECASE)

# The words that tie a wording of each role to its person. The first group, if it matches, is a finite verb.
_LEADS = {
    role: re.compile(rf"{lead}$", re.IGNORECASE)
    for role, lead in {
        "predicate": rf"({_COPULA})?{_ADVERB}",
        "noun": rf"({_COPULA})?\ban?\s+(?:(?:devout|practi[sc]ing|observant)\s+)?",
        "place": rf"(?:({_COPULA}|\b(?:c[oa]mes?|moved|[ie]m?migrated|arrived|grew\sup)\s+(?:here\s+)?)|\b)"
        r"(?:originally\s+)?(?:from|(?:born|raised|(?<=up\s))\s?in|(?:an?\s)?(?:citizen|national|native)\sof)\s+",
        "condition": r"\b(?:(has|had|have|suffers\sfrom|lives\swith"
        r"|(?:is|was)\s(?:(?:diagnosed|living)\swith|(?:being\s)?treated\sfor))"
        r"|(?:diagnosed\s|living\s)?with|suffering\sfrom)\s+",
        "worship": r"\b(attend(?:s|ed)?|goes\sto|(?:worships|prays|volunteers)\sat)\s+"
        r"(?:(?:a|the|his|her|local)\s+)*",
        "faith": r"\b(practi[sc]es|follows|converted\sto)?\s*",
        "verb": r"()",
        "partner": r"\b(?:(lives\s)?with\s+)?",
    }.items()
}
_MOVED_THING = re.compile(
    r"\b(?:ship|import|export|sent|transfer|suppl|goods|data|withdr)\w*(?:\s\w+)?\s$", re.I
)
_NEUTRAL = {
    "predicate": "a person",
    "noun": "person",
    "plural": "people",
    "place": "a certain place",
    "condition": "a personal matter",
    "worship": "gathering",
    "faith": "a belief",
    "verb": "is a person",
    "partner": "a partner",
    "field": "not stated",
}
_REACH = 60


def role_of_word(text: str, start: int, end: int, sense: str) -> str | None:
    """How a word like "Polish" stands in its sentence. None if it may well describe a thing."""
    before = text[max(0, start - _REACH) : start]
    if _FIELD.search(before):
        return "field"
    ends_phrase = _ENDS_PHRASE.match(text, end)
    # "A Hindu sued tenants" has a verb where "a Hindu married man" has an adjective.
    if (people := _BEFORE_A_PERSON.match(text, end)) and not (
        _VERB_FOLLOWS.match(text, end) and people[0].endswith("s")
    ):
        return "attribute"
    if _DETERMINER.search(before) and (ends_phrase or _VERB_FOLLOWS.match(text, end)):
        return None if sense == "strict" or (sense and not _ARTICLE.search(before)) else "noun"
    if ends_phrase and _PREDICATE.search(before):
        return "predicate" if not sense or _SAID_OF_A_PERSON.search(before) else None
    if sense and text.startswith((",", ")", "."), end) and _APPOSITION.search(before):
        return "predicate"
    return None if sense else "attribute"


def is_said_of_a_person(text: str, start: int, role: str) -> bool:
    """For a place, a condition or a house of worship: "from Poland", but not "the laws of Poland"."""
    before = text[max(0, start - _REACH) : start]
    lead = _LEADS[role].search(before)
    return bool(_FIELD.search(before) or (lead and not _MOVED_THING.search(before[: lead.start()])))


def replaced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """With each span replaced, in order, and "a" or "an" before it changed to suit."""
    pieces, position = [], 0
    for start, end, new in edits:
        pieces += [
            _with_article_for(text[position:start], text[start : start + 9], new or text[end : end + 9]),
            new,
        ]
        position = end
    return "".join(pieces) + text[position:]


def without(text: str, start: int, end: int, role: str) -> str:
    """Drop a wording with the clause that only holds it, so that no trace shows that it was there."""
    before, after = text[:start], text[end:]
    if (
        role == "attribute"
        and (gap := re.match(r"(?:-born)?,?\s+(?=\w)", after))
        and not _ENDS_PHRASE.match(after, 0)
    ):
        shorter = replaced(text, [(start, end + gap.end(), "")])
        opens = text[start].isupper() and re.search(r"(?:^|[.!?]\s+)$", before[-4:])
        return shorter[:start] + shorter[start].upper() + shorter[start + 1 :] if opens else shorter
    role = "predicate" if role == "attribute" else "field" if _FIELD.search(before[-_REACH:]) else role
    if role in _LEADS and (lead := _LEADS[role].search(before, max(0, start - _REACH))):
        shorter = _without_clause(before[: lead.start()], after, lead[1] is not None, role)
        if shorter.strip():
            return shorter
    return replaced(text, [(start, end, _NEUTRAL[role])])


def _without_clause(before: str, after: str, has_verb: bool, role: str) -> str:
    """Empty if what stands between the two cannot simply go."""

    def ending(pattern: str) -> re.Match[str] | None:
        return re.compile(rf"(?:{pattern})$").search(before, max(0, len(before) - _REACH))

    closes = re.match(r"\s*(?:$|[.,;:)])", after)
    if (opener := ending(r",\s+(?:who\s+)?|\s*\(")) and closes and has_verb == ("who" in opener[0]):
        return before[: opener.start()] + re.sub(r"^[,)]", "", after)
    if has_verb and (joint := re.match(r",?\s+(?:and|but)\s+(?=(?:\w+(?:s|ed)|had)\b)", after)):
        return before + after[joint.end() :]
    if (joint := ending(r",?\s+(?:and|but)\s+(?:also\s+)?")) and closes:
        return before[: joint.start()] + after
    if (
        has_verb
        and (joint := ending(r"\s+who\s+"))
        and (closes or _ENDS_PHRASE.match(after) or _VERB_FOLLOWS.match(after))
    ):
        return before[: joint.start()] + after
    subject = ending(r"(?:^|(?<=[.!?]\s))(?:(?:Mrs?|Ms|Dr)\.\s)?(?:[\w'’-]+\s+){1,3}")
    if has_verb and subject and (stop := re.match(r"\.\s*|$", after)):
        return (before[: subject.start()] + after[stop.end() :]).rstrip()
    if not has_verb and role in ("place", "condition") and before.endswith(" "):
        return before[:-1] + after
    return ""


def in_case_of(old: str, spelling: str, new: str) -> str:
    """`old` is `spelling` in some letter case. `new` gets the same."""
    if old == spelling:
        return new
    if old.islower():
        return new.lower()
    return new.upper() if old.isupper() else new[0].upper() + new[1:]


def plural(noun: str) -> str:
    if noun.endswith("person"):
        return noun.removesuffix("person") + "people"
    return noun + "s" * (noun[-1].isascii() and noun[-1].isalpha() and not noun.endswith(("ese", "s")))


def _with_article_for(before: str, old: str, new: str) -> str:
    needs_an = bool(_VOWEL_SOUND.match(new))
    article = _ARTICLE.search(before, max(0, len(before) - 6))
    if not article or needs_an == bool(_VOWEL_SOUND.match(old)):
        return before
    ending = ("N" if article[1].isupper() and new.isupper() else "n") if needs_an else ""
    return before[: article.start() + 1] + ending + before[article.end(1) :]
