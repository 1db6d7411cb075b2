"""An indictment's text, read into its defendants, charge, facts and articles."""

import re
from dataclasses import dataclass

from lexsmith.core.errors import InputError
from lexsmith.indictments.charges import find_charged
from lexsmith.indictments.citations import Article, without_versions
from lexsmith.indictments.laws import CRIMINAL_CODE, LawNames, full_name, is_statute
from lexsmith.indictments.parties import find_defendants
from lexsmith.indictments.sections import find_sections
from lexsmith.indictments.text import CompactText


@dataclass(frozen=True)
class Indictment:
    defendants: tuple[str, ...]
    charge: str
    facts: str
    articles: tuple[Article, ...]


def parse_indictment(text: CompactText, span: slice, general_articles: bool = False) -> Indictment:
    """`span` is one of `find_indictments(text)`. An InputError names what is missing."""
    sections = find_sections(text, span)
    facts = text.written[sections.facts]
    if not facts:
        raise InputError("no facts: the section 犯罪事實 is empty.")
    defendants = find_defendants(text.with_line_breaks(sections.parties.start, sections.parties.stop), facts)
    if not defendants:
        raise InputError("no defendant (被告) is named above the opening sentence.")
    charge = _main_charge(text.folded[sections.charge])
    articles = find_charged(
        text.folded[sections.reasoning],
        text.folded[sections.appendix],
        LawNames(text.folded[span]),
        charge if is_statute(charge) else CRIMINAL_CODE,
        general_articles,
    )
    if all(article.is_general for article in articles):
        raise InputError("no offence is charged under an article (核被告所為，係犯…第…條).")
    return Indictment(tuple(defendants), charge, facts, tuple(articles))


def _main_charge(written: str) -> str:
    """The first one named: 違反商業會計法等 gives 商業會計法."""
    plain = without_versions(re.sub(r"\([^()]*\)|[「」]", "", written))
    charge = re.split("、|[及與暨](?=違反)", plain)[0]
    charge = re.sub("^(?:涉嫌|涉犯|涉及|涉有|涉|犯(?!罪))|(?:等?罪嫌?)?等?$", "", charge) or written
    law = charge.removeprefix("違反")
    return full_name(law) if is_statute(law) else charge
