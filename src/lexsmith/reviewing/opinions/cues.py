"""The words with which a court treats a precedent. They only say where the models should look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FAMILIES = {
    "overrule": r"over[- ]?rul(?:e[sd]?|ings?)",
    "disapprove": r"dis-?approv(?:e[sd]?|ing|al)|abrogat(?:e[sd]?|ing|ion)|reced(?:e[sd]?|ing)"
    r"|disavow(?:s|ed|ing|al)?|disaffirm(?:s|ed)?",
    "overturn": r"overturn(?:s|ed|ing)?|repudiat(?:e[sd]?|ing|ion)|renounc(?:e[sd]?|ing)|disown(?:s|ed)?"
    r"|abandon(?:s|ed|ing|ment)?|discard(?:s|ed|ing)?|jettison(?:s|ed|ing)?|retract(?:s|ed)?|inter(?:s|red)"
    r"|overthrow[sn]?|(?:lay|laid|put) (?:\w+ ){0,2}to rest|casts? aside|scraps?",
    "reject": r"reject(?:s|ed|ing|ion)?|disagree(?= with)|retreat(?:s|ed|ing)?|abolish(?:es|ed)?"
    r"|depart(?:s|ed|ing|ure)?(?= from)|supersede[sd]?|withdrawn?|modif(?:y|ied)"
    r"|qualified(?= accordingly)|limited(?= accordingly| to (?:its|their))",
    "no longer": r"(?:no|any) longe[ri]|no (?:\w+ )?(?:precedential|authoritative)|not now be|ceased? to"
    r"|no (?:further|continuing) (?:force|validity)|(?:not|still|remains?) good law",
    "not follow": r"(?:not|never|cannot) (?:to |now |hereafter |again )?(?:be )?"
    r"(?:follow(?:ed)?|adhered?|survived?|stand|accept|controlling|relied (?:up)?on|allowed to stand"
    r"|(?:regarded|considered|deemed|treated|accepted) (?:as )?"
    r"(?:controlling|binding|authorit\w+|(?:a )?precedent)"
    r"|(?<=be )(?:sustained|supported)|state the (?:correct|true|right)|correctly state)"
    r"|(?:declines?|refuses?|unable|unwilling) to (?:follow|adhere|accept)|must (?:yield|give way|fall)",
    "wrong": r"(?:wrongly|incorrectly|erroneously|improperly) (?:decided|held)|(?:was|were|is|are) "
    r"(?:\w+ly )?(?:wrong|erroneous|mistaken|incorrect|in error|error|unsound|a mistake)"
    r"|unworkable|ill[- ]considered|aberration(?:al)?|aberrant|misread|misinterpreted|misconstrued",
    "eroded": r"erod(?:e[sd]|ing)|erosion|undermin(?:e[sd]|ing)|undercuts?|discredited|sapped|vitality"
    r"|outmoded|obsolete|relic|anachronis(?:m|tic)|lost (?:its|their)|stripped|outlived|weakened|impaired"
    r"|deprived(?= .{0,60}of (?:its|their|all) (?:authority|force))|eviscerate[sd]?",
    "conflict": r"irreconcilable|(?:not|cannot) be (?:reconciled|squared)|inconsistent|at odds|in conflict"
    r"|conflicts? with|out of harmony|not in (?:accord|harmony)|to the contrary",
    "reconsider": r"reconsider(?:s|ed|ing|ation)?|re-?examin(?:e[sd]?|ing|ation)|revisit(?:s|ed|ing)?"
    r"|stare decisis",
    "keep": r"reaffirm(?:s|ed|ing)?|adhere(?= to)",
}
_NAMES = {f"family{number}": family for number, family in enumerate(_FAMILIES)}
_CUE = re.compile(
    r"\b(?=[acdeijlmnoqprsuvw])(?:"
    + "|".join(f"(?P<{group}>{_FAMILIES[family]})" for group, family in _NAMES.items())
    + r")\b"
)
TERMS_OF_ART = ("overrule", "disapprove")


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    family: str


def find_cues(text: str) -> Iterator[Cue]:
    # A dotted capital I is the one letter that grows in lower case.
    for match in _CUE.finditer(text.replace("İ", "I").lower()):
        yield Cue(match.start(), match.end(), _NAMES[match.lastgroup or ""])
