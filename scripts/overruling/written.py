"""The model-written passages, as small opinions with labels."""

import re
import tomllib
from pathlib import Path

from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.opinions.statements import Opinion

WRITTEN = Path(__file__).parents[1] / "data"
FILLERS = tomllib.loads((WRITTEN / "overruling_fillers.toml").read_text(encoding="utf-8"))
CITING = [
    "In {case}, we held that {rule}.",
    "{case}, concerned a different statute.",
    "The question arose again in {case}.",
    "The court below thought that {rule}. See {case}.",
    "The parties have briefed {case}, at length.",
]
BETWEEN = [
    "The facts are not in dispute.",
    "We review that question de novo.",
    "We turn to the merits.",
    "\n\n",
]
DRESSED_SHARE = 0.25


def fill(pattern, rng):
    """Replace each {slot}; {Slot} begins with a capital and {slot_lower} does not."""

    def choose(slot):
        name = slot[1]
        if len(name) == 1:
            return slot[0]
        if name == "page":
            return str(rng.randint(1, 999))
        if name == "year":
            return str(rng.randint(1890, 2020))
        words = fill(rng.choice(FILLERS[name.lower().removesuffix("_lower")]), rng)
        if name.endswith("_lower"):
            return words[0].lower() + words[1:]
        return words[0].upper() + words[1:] if name[0].isupper() else words

    return re.sub(r"\{(\w+)\}", choose, pattern)


def patterns():
    """Each with how many times the usual number of fillings it takes."""
    lines = (WRITTEN / "overruling_passages.txt").read_text(encoding="utf-8").splitlines()
    found = (re.fullmatch(r"(?:(\d) )?(.*)", line) for line in lines if line and not line.startswith("#"))
    return [(each[2], int(each[1] or 1)) for each in found]


def passage(pattern, rng, heading=""):
    """An opinion, and by the end of each labelled cue its act and the short names of its cases."""
    surnames = rng.sample(FILLERS["short"], 10)
    cases = {}
    for letter, short, other in zip("ABCDE", surnames, surnames[5:], strict=False):
        name = rng.choice(
            [f"{short} v. {other}", f"{short} v. {other}", f"State v. {short}", f"In re {short}"]
        )
        cases[letter] = short, name, f"{name}, {fill('{citation} ({year})', rng)}"

    def mention(slot):
        short, name, full = cases[slot[1].upper()]
        if slot[1].islower():
            return short
        return full if slot[2] else rng.choice([short, short, short, name, full, full, f"{short}, supra,"])

    opening = [
        sentence
        for letter in rng.sample("ABC", 3)
        for sentence in (
            rng.choice(CITING).replace("{case}", cases[letter][2]),
            *rng.sample(BETWEEN, rng.randint(0, 2)),
        )
    ]
    pattern = re.sub(r"<([^<>]*)>", lambda choice: rng.choice(choice[1].split("|")), pattern)
    if rng.random() < DRESSED_SHARE and re.match(r"We |The |It |\{[Aa]\} ", pattern):
        pattern = f"{{lead}} {pattern[0].lower()}{pattern[1:]}"
    if rng.random() < DRESSED_SHARE and not re.search(r"[.?] |!|[^.]$", pattern):
        pattern = f"{pattern[:-1]}{{tail}}."
    body = re.sub(r"\{([A-Ea-e])(!?)\}", mention, fill(pattern, rng))
    marked = fill(f"{' '.join(opening)}{heading or ' '}{body[0].upper()}{body[1:]}", rng)
    marked = re.sub(r",([,.;:)])| (?=\.)", r"\1", marked)
    text, labels = "", {}
    for number, piece in enumerate(re.split(r"#([A-Z]+)", marked)):
        if number % 2:
            labels[len(text)] = piece[0], {cases[letter][0] for letter in piece[1:]}
        else:
            text += piece
    return Opinion(document_from_text(text)), labels
