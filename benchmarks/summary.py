"""The deal at a glance against the answers that attorneys gave for CUAD's contracts.

python -m benchmarks.summary [train|test]
"""

import json
import re
import sys
from collections import Counter
from datetime import date

from benchmarks.public_data import DATA, _records
from lexsmith.documents.read import document_from_text

FIELDS = (
    "title",
    "agreement_date",
    "effective_date",
    "expiration_date",
    "renewal_term",
    "renewal_notice",
    "governing_law",
)
_IN_DAYS = {"d": 1, "w": 7, "m": 30, "y": 360}


def comparable(field, answer):
    """An attorney's answer, or None if it is no single value: redacted, partial, free text or "perpetual"."""
    if field.endswith("date"):
        if not (parts := re.fullmatch(r"(\d+)/(\d+)/(\d{4})", answer.strip())):
            return None
        month, day, year = map(int, parts.groups())
        # The answers were once written with two digits, and 2035 came back as 1935.
        year += 100 * (year < 1970)
        return str(date(year, *((month, day) if month <= 12 else (day, month))))
    if field.startswith("renewal"):
        periods = re.findall(r"(\d+)\)? (d|w|m|y)(?:ay|eek|onth|ear)", answer.lower())
        return int(periods[0][0]) * _IN_DAYS[periods[0][1]] if len(periods) == 1 else None
    return _words(answer) or None


def agrees(field, value, expected):
    if field.startswith("renewal"):
        period = re.fullmatch(r"p([\d.]+)(\w)", value.lower())
        return bool(period) and float(period[1]) * _IN_DAYS[period[2]] == expected
    if field == "governing_law":
        # "Ontario" answers "Province of Ontario, Canada".
        return f" {_words(value).removesuffix(' and wales')} " in f" {expected} "
    return (_words(value) if field == "title" else value) == expected


def _words(text):
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def outcome(field, entry, answer):
    if not answer:
        return "extra" if entry else "both empty"
    if (expected := comparable(field, answer)) is None:
        return "not comparable"
    return "empty" if not entry else "right" if agrees(field, entry["value"], expected) else "wrong"


def report(outcomes):
    print("| value | answers | right | wrong | left empty | given where the attorneys gave none |")
    print("|---|---|---|---|---|---|")
    for field, counts in outcomes.items():
        answers = counts["right"] + counts["wrong"] + counts["empty"]
        print(
            f"| `{field}` | {answers} | {counts['right'] / answers:.0%} | {counts['wrong']} "
            f"| {counts['empty']} | {counts['extra']} of {counts['extra'] + counts['both empty']} |"
        )


def main(part="test"):
    from lexsmith import load
    from lexsmith.reviewing.contracts.reviewer import review_document

    texts = {record["doc"]: record["text"] for record in _records(DATA / "cuad" / f"{part}.jsonl.gz")}
    outcomes, model = {field: Counter() for field in FIELDS}, load("contracts")
    for answers in map(json.loads, (DATA / "cuad" / "answers.jsonl").read_text("utf-8").splitlines()):
        if answers["doc"] in texts:
            summary = review_document(document_from_text(texts[answers["doc"]]), model).summary.record()
            for field in FIELDS:
                outcomes[field][outcome(field, summary[field], answers[field])] += 1
    report(outcomes)


if __name__ == "__main__":
    main(*sys.argv[1:])
