"""Training rows: sentences of real contracts and excerpts, terms of service, and written sentences."""

import csv
import random
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial

from benchmarks.public_data import DATA
from lexsmith.documents.read import document_from_text
from lexsmith.reviewing.contracts.checks.key_terms import TOPICS_OF_TYPES
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.parties import find_parties, match_party, party_as_written
from lexsmith.reviewing.contracts.reader.passages import AFTERTHOUGHT, Mentions, Passage, passages_of
from scripts.contract_reader.excerpts import excerpts
from scripts.contract_reader.labels import (
    EVERYDAY_TYPES,
    LABELS,
    clause_type,
    flagged_contracts,
    sentence_labels,
)
from scripts.cuad import Clause, coincide, labelled_sentences, read_contracts

NAMES = (
    *(("Supplier", "Customer"), ("the Provider", "the Client"), ("Vendor", "Buyer"), ("Landlord", "Tenant")),
    *(("the Licensor", "the Licensee"), ("Company", "Contractor"), ("the Consultant", "the Company")),
)
# CLAUDETTE's other categories, such as a choice of law, are unfair to consumers but not by our guide.
_TOPICS_OF_TERMS = {"ltd": "liability", "ter": "termination", "ch": "unilateral_change"}
_WRITTEN = re.compile(r"([FVPC\d])(?: ([AB-]) (\w+\.\w+))?(?: \+([\w+]+))? \| (?:\[([^\]*]+)\] )?(.+)")
_HELD_OUT = 8
_SOURCES_OF_FOLDERS = {"written": "twins", "by_genre": "drafted", "redrafted": "redrafted"}
_VERDICTS_OF_GRADES = dict.fromkeys("012", "fair") | dict.fromkeys("56", "potentially_unfair")
_VERDICTS_OF_GRADES |= dict.fromkeys("789", "clearly_unfair")


@dataclass
class Row:
    passage: Passage
    plain: str
    """With the parties' names and without context, as `predict` would see it."""
    source: str
    labels: dict[str, str | tuple[str, ...]] = field(default_factory=dict)
    """By head. A head that is absent is unknown."""

    @property
    def is_flag(self):
        return self.labels.get("verdict", "fair") != "fair"


def contract_rows(contract, source="contracts"):
    """A row for each sentence."""
    document, flagged = contract.document, flagged_contracts().get(contract.name)
    parties = find_parties(document)
    for name in flagged.parties if flagged else ():
        if not match_party(name, parties) and (missed := party_as_written(name, document)):
            parties.append(missed)
    rows = _rows_of(document, parties, source)
    labels_at = partial(_rows_at, rows, document)
    _add_concerns(rows, document, parties)
    for row, sentence in zip(rows, document.sentences, strict=True):
        if contract.clauses is not None:
            row.labels["cuad_type"] = tuple(sorted(map(clause_type, contract.categories(sentence))))
        if flagged:
            row.labels["verdict"] = "fair"
    for start, end, types in sentence_labels("everyday_types.jsonl")[contract.name]:
        for row in labels_at(start, end):
            row.labels = {"topic": "none"} | row.labels | {"everyday_type": tuple(types)}
    for row in rows:
        types = (*row.labels.get("cuad_type", ()), *row.labels.get("everyday_type", ()))
        if topic := next((topic for name, topic in TOPICS_OF_TYPES.items() if name in types), None):
            row.labels["topic"] = row.labels["topic"] if "concern" in row.labels else topic
    for start, end, harshness, form in sentence_labels("grades.jsonl")[contract.name]:
        for row in labels_at(start, end):
            row.labels |= {"harshness": str(harshness), "form": form}
    for start, end, name, is_burdened in sentence_labels("sides.jsonl")[contract.name]:
        for row in labels_at(start, end):
            row.labels |= _side_labelled(row, match_party(name, parties), is_burdened)
    for flag in flagged.flags if flagged else ():
        for row in labels_at(flag.start, flag.end):
            row.labels |= {
                "verdict": flag.verdict,
                "topic": flag.topic,
                "serious": "yes" if flag.serious else "no",
            }
            if flag.concern:
                row.labels["concern"] = flag.concern
            burdened = flag.burdens and match_party(flag.burdens, parties)
            if row.passage.parties and (burdened or not flag.burdens):
                row.labels["burdens"] = _side(burdened, row.passage)
    return rows


def _rows_of(document, parties, source):
    return [
        Row(passage, sentence.with_lead_in, source)
        for passage, sentence in zip(passages_of(document, parties), document.sentences, strict=True)
    ]


def _rows_at(rows, document, start, end):
    span = Clause("", start, end)
    return [row for row, each in zip(rows, document.sentences, strict=True) if coincide(span, each)]


def _add_concerns(rows, document, parties):
    """Terms that are one-sided but usual also teach what a term is about, and whom it hurts."""
    for start, end, harshness, concern, name, is_burdened in sentence_labels("concerns.jsonl")[document.file]:
        for row in _rows_at(rows, document, start, end):
            row.labels |= _graded(str(harshness), concern)
            row.labels |= _side_labelled(row, name and match_party(name, parties), is_burdened)


def _side_labelled(row, first_named, is_burdened):
    """The label holds only while the sentence still names that party first."""
    if row.passage.parties[:1] != (first_named,):
        return {}
    return {"burdens": "first_named" if is_burdened else "other"}


def _graded(harshness, concern):
    """The middle grades leave the verdict open."""
    labels = {"harshness": harshness, "verdict": _VERDICTS_OF_GRADES.get(harshness), "concern": concern}
    labels["topic"] = concern and concern.split(".")[0]
    return {head: label for head, label in labels.items() if label}


def excerpt_rows():
    for name, text in excerpts().items():
        if sentence_labels("concerns.jsonl")[name]:
            document = document_from_text(text, name)
            parties = find_parties(document)
            rows = _rows_of(document, parties, "excerpts")
            _add_concerns(rows, document, parties)
            yield from (row for row in rows if row.labels)


@cache
def vagueness(part):
    """By contract and sentence. These labels follow the paper's guide, which flags routine vagueness too."""
    found = defaultdict(dict)
    for contract, position, label in labelled_sentences(read_contracts(part), part):
        if label.verdict == "fair" or label.topic == "vague_term":
            found[contract.name][position] = "yes" if label.topic == "vague_term" else "no"
    return found


def cuad_rows(part):
    contracts = read_contracts(part)
    rows = {contract.name: contract_rows(contract) for contract in contracts}
    for name, by_position in vagueness(part).items():
        for position, vague in by_position.items():
            rows[name][position].labels["vague"] = vague
    return [row for each in contracts for row in _without_headings(rows[each.name], each.document)]


def other_rows(contracts, source):
    return [
        row for each in contracts for row in _without_headings(contract_rows(each, source), each.document)
    ]


def _without_headings(rows, document):
    return (row for row, sentence in zip(rows, document.sentences, strict=True) if not sentence.is_heading)


def terms_of_service_rows():
    user = Party("you", ("you", "your", "User", "user"))
    with (DATA / "terms_of_service" / "train.csv").open(encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file):
            service = Party("we", ("we", "us", "our", record["doc"].replace("_", " ")))
            passage = Mentions([service, user]).passage(record["text"])
            topics = [
                _TOPICS_OF_TERMS[name] for name in record["categories"].split(";") if name in _TOPICS_OF_TERMS
            ]
            if topics:
                labels = {"verdict": "clearly_unfair", "topic": topics[0]}
                labels |= {"burdens": _side(user, passage)} if passage.parties else {}
                yield Row(passage, record["text"], "terms", labels)
            elif record["label"] == "fair":
                yield Row(passage, record["text"], "terms", {"verdict": "fair"})


@dataclass(frozen=True)
class Written:
    """A line of `written/*.txt`. The format is in that folder's README."""

    source: str
    code: str
    burdens: str | None
    concern: str | None
    types: str | None
    heading: str | None
    text: str

    def named(self, names):
        text = self.text.replace("{A}", names[0]).replace("{B}", names[1])
        return re.sub(r"(^|[.¶] )the ", r"\1The ", text)


def written_lines(held_out):
    """One block of twins in eight is held out for the contract-level step."""
    for file in sorted((LABELS / "written").rglob("*.txt")):
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            if (block[0].isalpha() and zlib.crc32(block.encode()) % _HELD_OUT == 0) == held_out:
                source = _SOURCES_OF_FOLDERS[file.parent.name]
                yield from (
                    Written(source, *_WRITTEN.fullmatch(line).groups()) for line in block.splitlines()
                )


def written_rows():
    draw = random.Random(0)
    sides = {"A": Party("A", ("{A}", "we", "us", "our")), "B": Party("B", ("{B}", "you", "your"))}
    mentions = Mentions(list(sides.values()))
    for line in written_lines(held_out=False):
        body, _, after = line.text.partition(AFTERTHOUGHT)
        passage = mentions.passage(body, line.heading or "", after=after)
        verdict = {"C": "clearly_unfair", "P": "potentially_unfair"}.get(line.code, "fair")
        labels = _graded(line.code, None) if line.code.isdigit() else {"verdict": verdict}
        if line.concern:
            labels |= {"topic": line.concern.split(".")[0], "concern": line.concern}
            labels |= {"burdens": _side(sides.get(line.burdens), passage)} if passage.parties else {}
        elif line.source == "twins":
            labels["vague"] = "yes" if line.code == "V" else "no"
        types = line.types.split("+") if line.types else ()
        labels["cuad_type"] = tuple(name for name in types if name not in EVERYDAY_TYPES)
        if line.source != "redrafted":
            labels["everyday_type"] = tuple(name for name in types if name in EVERYDAY_TYPES)
        yield Row(passage, line.named(draw.choice(NAMES)).replace(AFTERTHOUGHT, " "), line.source, labels)


def _side(burdened, passage):
    return "neither" if not burdened else "first_named" if burdened == passage.parties[0] else "other"
