"""The documents under review, their versions and their corrections."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from pydantic import TypeAdapter

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.contracts.contract import Party
from lexsmith.reviewing.contracts.parties import find_parties, match_party
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.cases import CaseList, ListedCase
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.database import ConflictError, Database
from lexsmith.workbench.deals import Brief, Deal, checked_again, read_deal
from lexsmith.workbench.models import Model, Models
from lexsmith.workbench.playbooks import SUITING, Playbooks
from lexsmith.workbench.reviews import Reviewed, legal_names_of, of_deal, review_with, reviewer_of
from lexsmith.workbench.schemes import CONTRACTS, OVERRULING, doubt_about, scheme_suiting
from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.versions import is_revision, name_key, unchanged

_KEPT_IN_MEMORY = 4
_NAMESAKES_COMPARED = 3
_STORED_REVIEW = TypeAdapter(Reviewed)
_STORED_PARTIES = TypeAdapter(tuple[Party, ...])
_STORED_CASES = TypeAdapter(dict[str, ListedCase])
_HEADERS = """
    SELECT id, coalesce(title, name) AS name, name AS file, folder, series, version, side, parties, doubt,
        added, revision, scheme, model, EXISTS (SELECT 1 FROM originals WHERE document = id) AS is_docx,
        (SELECT count(*) FROM json_each(flags) WHERE NOT EXISTS (
            SELECT 1 FROM corrections AS c WHERE c.document = reviews.document AND c.scheme = reviews.scheme
            AND sentence = value AND verdict NOT NULL
        )) AS unchecked,
        (SELECT count(*) FROM corrections AS c
            WHERE c.document = id AND c.scheme = reviews.scheme AND is_flag
        ) AS confirmed,
        playbook, checked_with, subject, starts, ends, deadline, deadline_is, broken, missing, unclear,
        scheme = 'contracts' AND (
            stamp IS NOT playbook || ':' || coalesce((SELECT revision FROM playbooks WHERE id = playbook), 0)
            OR deadline < date('now', 'localtime')
        ) AS is_stale
    FROM documents JOIN reviews ON reviews.document = id LEFT JOIN deals ON deals.document = id
"""
_IS_LATEST = "version = (SELECT max(version) FROM documents AS other WHERE other.series = documents.series)"
_CORRECTED = "verdict, topic, question, burdens, dismissed, revision"
"""The fields of a `Correction`."""


@dataclass(frozen=True)
class Opened:
    header: dict[str, Any]
    annotator: Annotator
    corrections: dict[int, Correction]
    cases: CaseList | None = None
    """Of an opinion. Its edits are in `annotator` too."""


class _Packed:
    """A review as it is stored. Packing a long one takes a while, so it comes before the transaction."""

    def __init__(self, model: Model, reviewed: Reviewed, brief: Brief) -> None:
        self.model, self.party, self.brief = model, reviewed.party, brief
        self.deal = reviewed.deal.columns(brief.choice) if reviewed.deal else None
        reviewed = replace(reviewed, deal=None)
        self.parties = printable("; ".join(reviewed.legal_names.get(name, name) for name in reviewed.parties))
        self.flags = _flags(Annotator(reviewed))
        self.content = well_formed(json.dumps(asdict(reviewed), ensure_ascii=False, separators=(",", ":")))
        text, failures = reviewed.marked.document.text, reviewed.markup.failures
        self.doubt = doubt_about(text, model.scheme, failures, is_own_model=model.task is not None)


class Documents:
    def __init__(self, database: Database, models: Models, playbooks: Playbooks) -> None:
        self._database, self._models, self._playbooks = database, models, playbooks
        self._annotator = lru_cache(_KEPT_IN_MEMORY)(self._read)

    def add(
        self,
        upload: Upload,
        model: Model | None = None,
        side: str | None = None,
        after: int | None = None,
        playbook: str = SUITING,
    ) -> int:
        """Review a file, by default with the built-in model of its kind.

        It becomes the next version of the document `after`, or else of one that it evidently revises.
        """
        document, failures = upload.document()
        chosen = model or self._models.open(scheme_suiting(document.text) or CONTRACTS)
        brief, reviewed = Brief(side, self._playbooks.choice(playbook)), None
        if not after:
            after = self._revised_by(upload, reviewed := review_with(chosen, document, failures, brief))
        if after is not None:
            earlier = self.header(after := self.versions(after)[-1]["id"])
            kept = replace(self.brief(after), side=earlier["side"] or side)
            wanted = model or self._model_of(earlier) or chosen
            if reviewed and (wanted.id, kept) != (chosen.id, replace(brief, side=reviewed.party)):
                reviewed = None
            chosen, brief = wanted, kept
        packed = _Packed(chosen, reviewed or review_with(chosen, document, failures, brief), brief)
        with self._database.transaction() as connection:
            (added,) = connection.execute(
                "INSERT INTO documents (name, folder, title) VALUES (?, ?, ?) RETURNING id",
                [upload.name, upload.folder, self._title_apart(upload.name, upload.folder)],
            ).fetchone()
            connection.execute("UPDATE documents SET series = id WHERE id = ?", [added])
            if upload.path.suffix == ".docx":
                connection.execute("INSERT INTO originals VALUES (?, ?)", [added, upload.path.read_bytes()])
            self._store(added, packed)
            if after is not None:
                self._join(added, after)
            self._apply_taught(added, chosen)
        return added

    def review_again(
        self, document: int, model: Model | None, side: str | None, playbook: str | None = None
    ) -> None:
        """None keeps the present reading of the text, or the present playbook.

        Corrections stay. Those made under another scheme come back when that one is used again.
        """
        header, brief = self.header(document), replace(self.brief(document), side=side)
        if playbook is not None:
            brief = replace(brief, choice=self._playbooks.choice(playbook))
        deal = self.deal(document) if not model and header["scheme"] == CONTRACTS else None
        if deal and (not side or match_party(side, deal.contract.parties)):
            deal = checked_again(reviewer_of(self._models.open(CONTRACTS)), deal, brief)
            self.take(document, header["model"], deal, brief)
        else:
            self._read_again(document, model, brief)

    def correct_parties(
        self, document: int, parties: Sequence[Party], side: str | None, renamed: Mapping[str, str]
    ) -> None:
        """With no `parties`, they are found again. `renamed` has the new name of each, by its old one."""
        self._read_again(document, None, replace(self.brief(document), side=side, parties=tuple(parties)))
        with self._database.transaction() as connection:
            for table, column in ("corrections", "burdens"), ("decisions", "side"):
                new = f"(SELECT value FROM json_each(?) WHERE key = {column})"
                query = (
                    f"UPDATE OR REPLACE {table} SET {column} = coalesce({new}, {column}) WHERE document = ?"
                )
                connection.execute(query, [json.dumps(renamed), document])

    def take(self, document: int, model: str, deal: Deal, brief: Brief) -> None:
        """Store a contract's reading by `model`, which may be a server's, or may have been deleted."""
        reader = self._model_of({"model": model}) or replace(self._models.open(CONTRACTS), id=model)
        failures = self._annotator(document).reviewed.markup.failures
        self._replace(document, reader, of_deal(deal, failures), brief)

    def brief(self, document: int) -> Brief:
        row = self._database.one("document", "SELECT * FROM documents WHERE id = ?", document)
        parties = _STORED_PARTIES.validate_json(row["own_parties"])
        return Brief(row["side"], self._playbooks.choice(row["playbook"]), parties)

    def deal(self, document: int) -> Deal:
        """Brought up to date first, if it comes from an earlier format or its playbook has changed."""
        with self._database.transaction():
            header, text = self.header(document), self._annotator(document).reviewed.marked.document
            stored = self._database.column("SELECT content FROM deals WHERE document = ?", document)
        if header["scheme"] != CONTRACTS:
            raise InputError(f'"{header["name"]}" is not reviewed as a contract. Review it as one first.')
        if not header["is_stale"]:
            return Deal.unpacked(stored[0], text)
        brief, reviewer = self.brief(document), reviewer_of(self._models.open(CONTRACTS))
        if stored:
            deal = checked_again(reviewer, Deal.unpacked(stored[0], text), brief)
        else:
            # Its stored flags stand, so only the clauses and the summary are needed of this reading.
            deal = read_deal(reviewer, text, brief)
        columns = deal.columns(brief.choice)
        with self._database.transaction():
            if self.header(document)["revision"] == header["revision"]:
                self._store_deal(document, columns)
        return deal

    def original(self, document: int) -> bytes | None:
        query = "SELECT content FROM originals WHERE document = ?"
        return next(iter(self._database.column(query, document)), None)

    def usual(self) -> dict[str, str]:
        """What the last upload was for."""
        return {name: self._database.setting(name) for name in ("side", "playbook")}

    def remember(self, **usual: str | None) -> None:
        for name, value in usual.items():
            if value is not None:
                self._database.remember(name, printable(value))

    def listed(self) -> list[dict[str, Any]]:
        """The latest version of each."""
        return list(map(_summary, self._database.all(f"{_HEADERS} WHERE {_IS_LATEST} ORDER BY id DESC")))

    def header(self, document: int) -> dict[str, Any]:
        return _summary(self._database.one("document", f"{_HEADERS} WHERE id = ?", document))

    def versions(self, document: int) -> list[dict[str, Any]]:
        query = "SELECT id, version, name AS file, added FROM documents WHERE series = ? ORDER BY version"
        return [dict(row) for row in self._database.all(query, self.header(document)["series"])]

    def rename(self, document: int, name: str) -> None:
        """With all of its versions."""
        if not printable(name):
            raise InputError("The document needs a name.")
        query = "UPDATE documents SET title = ? WHERE series = ?"
        self._database.all(query, printable(name), self.header(document)["series"])

    def follow(self, document: int, earlier: int) -> None:
        """Make it the next version of another, for when their files' names did not tell."""
        before, own = self.header(self.versions(earlier)[-1]["id"]), self.header(document)
        if before["series"] == own["series"] or len(self.versions(document)) > 1:
            raise InputError(f'"{own["name"]}" has versions already. Separate it from them first.')
        self._join(document, before["id"])
        if before["side"] and not own["side"] and own["scheme"] == CONTRACTS:
            self.review_again(document, None, before["side"], before["playbook"])

    def separate(self, document: int) -> None:
        """Make a version a document of its own."""
        with self._database.transaction() as connection:
            own = self.header(document)
            if others := [each["id"] for each in self.versions(document) if each["id"] != document]:
                connection.execute(
                    "UPDATE documents SET series = ?, title = nullif(title, ?) WHERE series = ?",
                    [others[0], own["file"], own["series"]],
                )
                connection.execute("UPDATE documents SET series = NULL WHERE id = ?", [document])
                connection.execute(
                    "UPDATE documents SET series = id, version = 1, title = ? WHERE id = ?",
                    [self._title_apart(own["file"], own["folder"]), document],
                )

    def open(self, document: int) -> Opened:
        with self._database.transaction():
            header = self.header(document)
            query = f"SELECT sentence, {_CORRECTED} FROM corrections WHERE document = ? AND scheme = ?"
            rows = self._database.all(query, document, header["scheme"])
            annotator, corrections = self._annotator(document), {row[0]: Correction(*row[1:]) for row in rows}
            if header["scheme"] != OVERRULING:
                return Opened(header, annotator, corrections)
            if not annotator.reviewed.marked.overviews:
                annotator = self._find_cases(header, annotator.reviewed)
            cases = CaseList(annotator, corrections, self._edits(document))
            return Opened(header, Annotator(cases.reviewed), corrections, cases)

    def cases(self, document: int) -> CaseList:
        if not (opened := self.open(document)).cases:
            raise InputError(
                f'"{opened.header["name"]}" is not reviewed as an opinion. Review it as one first.'
            )
        return opened.cases

    def edit_case(self, document: int, key: str, before: ListedCase | None, after: ListedCase | None) -> None:
        with self._database.transaction():
            self._advance(document)
            self._store_edits(document, self.cases(document).edited(key, before, after))

    def correct(self, document: int, sentence: int, correction: Correction) -> Correction:
        """`correction.revision` is that of the correction which this one replaces, or 0."""
        with self._database.transaction() as connection:
            revision, opened = self._advance(document), self.open(document)
            annotator, verdict = opened.annotator, correction.verdict
            verdicts, text = annotator.reviewed.verdicts, annotator.sentence(sentence).with_lead_in
            if verdict not in (None, *verdicts):
                raise InputError(f'"{verdict}" is no verdict here. Use {", ".join(verdicts)}.')
            if correction.revision != (before := opened.corrections.get(sentence, Correction())).revision:
                raise ConflictError("This sentence was changed in another tab. Check it, then try again.")
            own_side = annotator.reviewed.party if annotator.is_added(sentence, verdict) else None
            stored = replace(
                correction,
                topic=correction.topic and printable(correction.topic),
                question=correction.question and "\n".join(map(printable, correction.question.splitlines())),
                burdens=printable(correction.burdens or "") or own_side,
                revision=revision,
            )
            is_flag = None if verdict is None else verdicts[verdict].is_flag
            connection.execute(
                f"REPLACE INTO corrections (document, scheme, sentence, text, is_flag, {_CORRECTED}) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [document, opened.header["scheme"], sentence, well_formed(text), is_flag, *astuple(stored)],
            )
            if stored.question != before.question:
                # The newer words take the place of the comment that was accepted.
                connection.execute(
                    "UPDATE decisions SET comment = NULL, revision = revision + 1 "
                    "WHERE document = ? AND rule = '' AND sentence = ?",
                    [document, sentence],
                )
        return stored

    def verdicts_given(self, schemes: Collection[str]) -> list[sqlite3.Row]:
        """The corrections that are training rows. Of those on one text, the last one made counts."""
        rows = self._database.all(
            "SELECT text, verdict, scheme, document, coalesce(title, name) AS name "
            "FROM corrections JOIN documents ON id = document WHERE verdict NOT NULL "
            "AND scheme IN (SELECT value FROM json_each(?)) ORDER BY corrections.rowid",
            json.dumps(list(schemes)),
        )
        return list({row["text"]: row for row in rows}.values())

    def sentences(self, scheme: str, most: int) -> tuple[list[str], list[int]]:
        """About `most` distinct sentences of the newest documents, and which documents these are."""
        texts: dict[str, None] = {}
        used = []
        for document in self._database.column(
            "SELECT document FROM reviews WHERE scheme = ? ORDER BY document DESC", scheme
        ):
            if len(texts) < most:
                sentences = self.open(document).annotator.sentences
                texts |= dict.fromkeys(each.with_lead_in for each in sentences if not each.is_heading)
                used.append(document)
        return list(texts), used

    def forget(self) -> None:
        self._annotator.cache_clear()

    def _read(self, document: int) -> Annotator:
        row = self._database.one("document", "SELECT content FROM reviews WHERE document = ?", document)
        return Annotator(_STORED_REVIEW.validate_json(row["content"]))

    def _edits(self, document: int) -> dict[str, ListedCase]:
        (stored,) = self._database.column("SELECT cases FROM documents WHERE id = ?", document)
        return _STORED_CASES.validate_json(stored)

    def _store_edits(self, document: int, edits: Mapping[str, ListedCase]) -> None:
        """A sentence's flag comes and goes with its cases, so the flags are counted again."""
        stored = json.dumps({key: asdict(case) for key, case in edits.items()})
        self._database.all("UPDATE documents SET cases = ? WHERE id = ?", stored, document)
        flags = _flags(self.open(document).annotator)
        self._database.all("UPDATE reviews SET flags = ? WHERE document = ?", flags, document)

    def _find_cases(self, header: dict[str, Any], stored: Reviewed) -> Annotator:
        """Format 1 kept no list of an opinion's cases. Its flags stand."""
        model, marked = self._model_of(header) or self._models.open(OVERRULING), stored.marked
        fresh = review_with(model, marked.document, stored.markup.failures, brief := self.brief(header["id"]))
        markup = replace(fresh.markup, documents=[replace(fresh.marked, notes=marked.notes)])
        self._store(header["id"], _Packed(model, replace(fresh, markup=markup), brief))
        return self._annotator(header["id"])

    def _advance(self, document: int) -> int:
        query = (
            "UPDATE documents SET revision = revision + 1 WHERE id = ? AND task IS NULL RETURNING revision"
        )
        return self._database.one("document", query, document)["revision"]

    def _model_of(self, header: dict[str, Any]) -> Model | None:
        """None if it has been deleted."""
        is_kept = any(model["id"] == header["model"] for model in self._models.listed())
        return self._models.open(header["model"]) if is_kept else None

    def _read_again(self, document: int, model: Model | None, brief: Brief) -> None:
        model = model or self._model_of(self.header(document)) or self._models.open(CONTRACTS)
        before = self._annotator(document).reviewed
        reviewed = review_with(model, before.marked.document, before.markup.failures, brief)
        self._replace(document, model, reviewed, brief)

    def _replace(self, document: int, model: Model, reviewed: Reviewed, brief: Brief) -> None:
        packed = _Packed(model, reviewed, brief)
        with self._database.transaction():
            is_new_side = reviewed.party != self.header(document)["side"]
            self._advance(document)
            self._store(document, packed)
            self._apply_taught(document, model)
            if edits := self._edits(document):
                self._store_edits(document, edits)
            if reviewed.party and is_new_side:
                self.remember(side=reviewed.legal_names.get(reviewed.party, reviewed.party))

    def _store_deal(self, document: int, columns: Mapping[str, Any]) -> None:
        query = f"REPLACE INTO deals (document, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
        self._database.all(query, document, *columns.values())

    def _store(self, document: int, review: _Packed) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "REPLACE INTO reviews VALUES (?, ?, ?, ?, ?)",
                [document, review.model.scheme, review.model.id, review.flags, review.content],
            )
            connection.execute("UPDATE documents SET doubt = ? WHERE id = ?", [review.doubt, document])
            connection.execute("DELETE FROM deals WHERE document = ?", [document])
            if review.deal:
                self._store_deal(document, review.deal)
                own, playbook = json.dumps(list(map(asdict, review.brief.parties))), review.brief.choice.id
                # It may have been deleted while the contract was being read.
                if playbook.isdecimal() and all(each["id"] != playbook for each in self._playbooks.listed()):
                    playbook = SUITING
                connection.execute(
                    "UPDATE documents SET side = ?, parties = ?, playbook = ?, own_parties = ? WHERE id = ?",
                    [review.party, review.parties, playbook, own, document],
                )
            self.forget()

    def _apply_taught(self, document: int, model: Model) -> None:
        """A trained model may fail to learn a verdict. In its reviews, the person's wins all the same."""
        if model.is_built_in:
            return
        opened = self.open(document)
        taught = {row["text"]: row["verdict"] for row in self.verdicts_given([model.scheme])}
        for position, sentence in enumerate(opened.annotator.sentences):
            verdict, own = taught.get(sentence.with_lead_in), opened.corrections.get(position, Correction())
            is_new = own.verdict is None and verdict != opened.annotator.suggested(position)
            if verdict in opened.annotator.reviewed.verdicts and is_new:
                self.correct(document, position, replace(own, verdict=verdict))

    def _revised_by(self, upload: Upload, reviewed: Reviewed) -> int | None:
        latest = self._database.all(f"SELECT * FROM documents WHERE {_IS_LATEST} ORDER BY id DESC")
        namesakes = [
            row["id"]
            for row in latest
            if upload.folder in ("", row["folder"])
            and name_key(upload.name) in {name_key(row["name"]), name_key(row["title"] or row["name"])}
        ]
        compared = namesakes[:_NAMESAKES_COMPARED]
        return next((n for n in compared if is_revision(self._as_found(n), reviewed)), None)

    def _as_found(self, document: int) -> Reviewed:
        """A new upload has the parties that are found in it, not those that the user would give it."""
        reviewed = self._annotator(document).reviewed
        if not self.brief(document).parties:
            return reviewed
        return replace(reviewed, legal_names=legal_names_of(find_parties(reviewed.marked.document)))

    def _join(self, document: int, earlier: int) -> None:
        """Number it after `earlier`, and carry over what was decided on the sentences that are unchanged."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE documents SET (series, version, title, folder) = "
                "(SELECT series, version + 1, coalesce(title, name), folder FROM documents WHERE id = ?) "
                "WHERE id = ?",
                [earlier, document],
            )
            places = unchanged(self._annotator(earlier).sentences, self._annotator(document).sentences)
            fields = "scheme, text, is_flag, verdict, topic, question, burdens, dismissed"
            connection.execute(
                f"INSERT OR IGNORE INTO corrections (document, revision, sentence, {fields}) "
                f"SELECT ?, ?, value, {fields} FROM json_each(?) CROSS JOIN corrections "
                "ON document = ? AND sentence = CAST(key AS INTEGER)",
                [document, self._advance(document), json.dumps(places), earlier],
            )
            connection.execute(
                "INSERT OR IGNORE INTO decisions SELECT ?, side, rule, value, state, wording, comment, 1 "
                "FROM json_each(?) CROSS JOIN decisions ON document = ? AND sentence = CAST(key AS INTEGER)",
                [document, json.dumps(places | {-1: -1}), earlier],
            )
            moved = {
                key: replace(case, sentence=None if case.sentence is None else places[case.sentence])
                for key, case in self._edits(earlier).items()
                if case.sentence is None or case.sentence in places
            }
            if moved:
                self._store_edits(document, moved | self._edits(document))

    def _title_apart(self, name: str, folder: str) -> str | None:
        """For a file that would look like another document in the list."""
        query = "SELECT coalesce(title, name) FROM documents WHERE series NOT NULL AND folder = ?"
        taken, path = set(self._database.column(query, folder)), PurePosixPath(name)
        numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
        return next(title for title in numbered if title not in taken) if name in taken else None


def _flags(annotator: Annotator) -> str:
    return json.dumps([n for n, note in annotator.notes.items() if note.kind.is_flag])


def _summary(row: sqlite3.Row) -> dict[str, Any]:
    truths = {name: bool(row[name]) for name in ("is_docx", "is_stale")}
    return {**row, **truths, "flags": row["unchecked"] + row["confirmed"]}
