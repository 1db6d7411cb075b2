"""The places whose law a contract may choose."""

import re

from lexsmith.reviewing.contracts.values.numbers import BLANK, Found

_REGIONS = {
    "United States": """Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut,
        Delaware, District of Columbia, Florida, Georgia, Hawaii, Idaho, Illinois, Indiana, Iowa,
        Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
        Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico,
        New York, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Puerto Rico,
        Rhode Island, South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia,
        Washington, West Virginia, Wisconsin, Wyoming""",
    "Canada": """Alberta, British Columbia, Manitoba, New Brunswick, Newfoundland and Labrador,
        Nova Scotia, Ontario, Prince Edward Island, Quebec, Saskatchewan""",
    "Australia": "New South Wales, Queensland, South Australia, Tasmania, Victoria, Western Australia",
    "United Kingdom": "England and Wales, England, Scotland, Northern Ireland",
    "China": "Hong Kong, Macau",
}
_COUNTRY_OF = {
    region: country for country, regions in _REGIONS.items() for region in re.split(r",\s+", regions)
}
_OTHER_COUNTRIES = """Argentina, Bahamas, Bermuda, British Virgin Islands, Cayman Islands, Chile,
    Colombia, Cyprus, Czech Republic, Egypt, Estonia, Guernsey, Indonesia, Isle of Man, Jersey,
    Kenya, Luxembourg, Malaysia, Malta, New Zealand, Nigeria, Philippines, Saudi Arabia, Singapore,
    Taiwan, Thailand, United Arab Emirates, Vietnam"""
_ADJECTIVES = """English England, Scottish Scotland, Scots Scotland, Irish Ireland, German Germany,
    French France, Swiss Switzerland, Dutch Netherlands, Belgian Belgium, Austrian Austria,
    Italian Italy, Spanish Spain, Portuguese Portugal, Swedish Sweden, Norwegian Norway,
    Danish Denmark, Finnish Finland, Polish Poland, Greek Greece, Turkish Turkey, Russian Russia,
    Israeli Israel, Indian India, Japanese Japan, Chinese China, PRC China, Korean South Korea,
    Brazilian Brazil, Mexican Mexico, Canadian Canada, Australian Australia, UK United Kingdom,
    USA United States, UAE United Arab Emirates, Québec Quebec, Korea South Korea"""
_SPELLINGS = {
    **dict(pair.split(" ", 1) for pair in re.split(r",\s+", _ADJECTIVES)),
    **dict.fromkeys(("People's Republic of China", "Peoples Republic of China", "P.R. China"), "China"),
    **dict.fromkeys(("Washington, D.C", "Washington D.C", "Washington DC"), "District of Columbia"),
    **dict.fromkeys(("Republic of China", "R.O.C"), "Taiwan"),
    "England & Wales": "England and Wales",
    "South African": "South Africa",
}
_NAMES = [*_REGIONS, *_COUNTRY_OF, *re.split(r",\s+", _OTHER_COUNTRIES), *_SPELLINGS.values()]
_PLACES = {name.casefold(): name for name in _NAMES} | {
    key.casefold(): name for key, name in _SPELLINGS.items()
}
_PLACE = re.compile(
    rf"\b(?:{'|'.join(map(re.escape, sorted(_PLACES, key=len, reverse=True)))})\b", re.IGNORECASE
)

_LAW_OF = re.compile(
    r"\b(?:laws?|legislation)(?: \([^()]{0,200}\))?(?:,? (?:and|rules|regulations|judicial|decisions"
    r"|statutes|courts"
    r"|then|in force"
    r"|in effect|applicable|prevailing)){0,4}(?: (?:of|in)\b|:)(?:,? and (?:\w+ ){1,4}?in,?)? (?:the )?"
    r"(?:(?:(?:federal |people.s )?republic|state|commonwealth|province|kingdom|canton|emirate"
    r"|grand duchy) of (?:the )?)?",
    re.IGNORECASE,
)
_LAW_AFTER = re.compile(r"(?i)(?:['’]s)? (?:state |substantive |internal |and \w+ (?:federal )?)?laws?\b")
_UNLISTED = re.compile(
    r"(?!State|Common|Prov|Part|Count|Terr|Juris|Govern)[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+){0,2}"
)
_NAMES_A_STATE = re.compile(
    r"(?i)(?:republic|state|commonwealth|province|kingdom|canton|emirate) of (?:the )?$"
)
_BLANK = re.compile(BLANK)
_INCORPORATED = re.compile(
    r"(?i)\b(?:organi[sz]ed|incorporated|existing|formed|registered|standing) (?:\w+ ){0,4}$"
)


def find_places(text: str) -> list[Found[str]]:
    """Each under its usual name: "English" is England."""
    matches = _PLACE.finditer(text.replace("’", "'"))
    return [Found(_PLACES.get(found[0].casefold()), *found.span()) for found in matches]


def country_of(place: str) -> str:
    return _COUNTRY_OF.get(place, place)


def law_named(text: str) -> Found[str] | None:
    """The place in "the laws of X" or "X law". A state or province goes before its country."""
    places = find_places(text)
    laws = [place for place in places if _LAW_AFTER.match(text, place.end)]
    for law in _LAW_OF.finditer(text):
        if _INCORPORATED.search(text, max(0, law.start() - 60), law.start()):
            continue
        if place := next((each for each in places if each.start <= law.end() < each.end), None):
            laws.append(place)
        elif blank := _BLANK.match(text, law.end()):
            laws.append(Found(None, *blank.span()))
        elif (name := _UNLISTED.match(text, law.end())) and (
            _NAMES_A_STATE.search(law[0]) or law[0].endswith(" of ")
        ):
            laws.append(Found(name[0], *name.span()))
    if not laws:
        return None
    first = min(laws, key=lambda law: law.start)
    regions = (each for each in places if first.value and _COUNTRY_OF.get(each.value or "") == first.value)
    return next((each for each in regions if each in laws or 0 < each.start - first.end < 40), first)
