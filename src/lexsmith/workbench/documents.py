"""The documents under review, their versions and their corrections."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import TypeAdapter

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.printable import printable
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.database import ConflictError, Database
from lexsmith.workbench.models import Model, Models
from lexsmith.workbench.reviews import Reviewed, review_with
from lexsmith.workbench.schemes import CONTRACTS, doubt_about, scheme_suiting
from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.versions import is_revision, name_key, unchanged

_KEPT_IN_MEMORY = 4
_NAMESAKES_COMPARED = 3
_STORED_REVIEW = TypeAdapter(Reviewed)
_HEADERS = """
    SELECT id, coalesce(title, name) AS name, name AS file, folder, series, version, side, parties, doubt,
        added, revision, scheme, model, EXISTS (SELECT 1 FROM originals WHERE document = id) AS is_docx,
        (SELECT count(*) FROM json_each(flags) WHERE NOT EXISTS (
            SELECT 1 FROM corrections AS c WHERE c.document = reviews.document AND c.scheme = reviews.scheme
            AND sentence = value AND verdict NOT NULL
        )) AS unchecked,
        (SELECT count(*) FROM corrections AS c
            WHERE c.document = id AND c.scheme = reviews.scheme AND is_flag
        ) AS confirmed
    FROM documents JOIN reviews ON document = id
"""
_IS_LATEST = "version = (SELECT max(version) FROM documents AS other WHERE other.series = documents.series)"
_CORRECTED = "verdict, topic, question, burdens, dismissed, revision"
"""The fields of a `Correction`."""


@dataclass(frozen=True)
class Opened:
    header: dict[str, Any]
    annotator: Annotator
    corrections: dict[int, Correction]


class _Packed:
    """A review as it is stored. Packing a long one takes a while, so it comes before the transaction."""

    def __init__(self, model: Model, reviewed: Reviewed) -> None:
        self.model, self.party = model, reviewed.party
        self.parties = printable("; ".join(reviewed.legal_names.get(name, name) for name in reviewed.parties))
        self.flags = json.dumps([n for n, note in Annotator(reviewed).notes.items() if note.kind.is_flag])
        self.content = well_formed(json.dumps(asdict(reviewed), ensure_ascii=False, separators=(",", ":")))
        text, failures = reviewed.marked.document.text, reviewed.markup.failures
        self.doubt = doubt_about(text, model.scheme, failures, is_own_model=model.task is not None)


class Documents:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._annotator = lru_cache(_KEPT_IN_MEMORY)(self._read)

    def add(
        self, upload: Upload, model: Model | None = None, side: str | None = None, after: int | None = None
    ) -> int:
        """Review a file, by default with the built-in model of its kind.

        It becomes the next version of the document `after`, or else of one that it evidently revises.
        """
        document, failures = upload.document()
        chosen = model or self._models.open(scheme_suiting(document.text) or CONTRACTS)
        reviewed = review_with(chosen, document, failures, side)
        if (after := after or self._revised_by(upload, reviewed)) is not None:
            earlier = self.header(after := self.versions(after)[-1]["id"])
            wanted = model or self._model_of(earlier) or chosen, earlier["side"] or side
            if (wanted[0].id, wanted[1]) != (chosen.id, reviewed.party):
                chosen, reviewed = wanted[0], review_with(wanted[0], document, failures, wanted[1])
        packed = _Packed(chosen, reviewed)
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

    def review_again(self, document: int, model: Model, side: str | None) -> None:
        """Corrections stay. Those made under another scheme come back when that one is used again."""
        before = self.open(document).annotator.reviewed
        reviewed = review_with(model, before.marked.document, before.markup.failures, side)
        packed = _Packed(model, reviewed)
        with self._database.transaction():
            self._advance(document)
            self._store(document, packed)
            self._apply_taught(document, model)
            if reviewed.party:
                self.remember_side(reviewed.legal_names.get(reviewed.party, reviewed.party))

    def usual_side(self) -> str:
        return "".join(self._database.column("SELECT value FROM settings WHERE name = 'side'"))

    def remember_side(self, side: str) -> None:
        self._database.all("INSERT OR REPLACE INTO settings VALUES ('side', ?)", printable(side))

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
        if before["side"] and not own["side"] and (model := self._model_of(own)):
            reviewed = self.open(document).annotator.reviewed
            again = review_with(model, reviewed.marked.document, reviewed.markup.failures, before["side"])
            self._store(document, _Packed(model, again))

    def separate(self, document: int) -> None:
        """Make a version a document of its own."""
        with self._database.transaction() as connection:
            own = self.header(document)
            if others := [each["id"] for each in self.versions(document) if each["id"] != document]:
                connection.execute(
                    "UPDATE documents SET series = ? WHERE series = ?", [others[0], own["series"]]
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
            return Opened(header, self._annotator(document), {row[0]: Correction(*row[1:]) for row in rows})

    def correct(self, document: int, sentence: int, correction: Correction) -> Correction:
        """`correction.revision` is that of the correction which this one replaces, or 0."""
        with self._database.transaction() as connection:
            revision, opened = self._advance(document), self.open(document)
            annotator, verdict = opened.annotator, correction.verdict
            verdicts, text = annotator.reviewed.verdicts, annotator.sentence(sentence).with_lead_in
            if verdict not in (None, *verdicts):
                raise InputError(f'"{verdict}" is no verdict here. Use {", ".join(verdicts)}.')
            if correction.revision != opened.corrections.get(sentence, Correction()).revision:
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

    def export(self, document: int, out: Path, internal: bool = False) -> None:
        """Write the corrected review to `out`, whose folder is the caller's own.

        A Word copy holds only the questions that are fit to send, unless it is `internal`.
        """
        opened = self.open(document)
        markup = opened.annotator.markup(opened.corrections, opened.header["doubt"])
        (marked,) = markup.documents
        # The writers show the last part of this path. Its folder does not exist, so nothing is opened by it.
        source = out.parent / "absent" / Upload.into(out.parent, opened.header["name"].replace("/", "-")).name
        if out.suffix == ".docx":
            originals: Sequence[bytes] = self._database.column(
                "SELECT content FROM originals WHERE document = ?", document
            )
            if not originals:
                raise InputError(
                    "Word comments go into a copy of a DOCX file. Download XLSX or HTML instead."
                )
            source = out.with_name("original.docx")
            source.write_bytes(originals[0])
        placed = replace(marked, document=replace(marked.document, file=str(source)))
        write_findings(replace(markup, documents=[placed]), {}, Destination(out), internal=internal)

    def forget(self) -> None:
        self._annotator.cache_clear()

    def _read(self, document: int) -> Annotator:
        row = self._database.one("document", "SELECT content FROM reviews WHERE document = ?", document)
        return Annotator(_STORED_REVIEW.validate_json(row["content"]))

    def _advance(self, document: int) -> int:
        query = (
            "UPDATE documents SET revision = revision + 1 WHERE id = ? AND task IS NULL RETURNING revision"
        )
        return self._database.one("document", query, document)["revision"]

    def _model_of(self, header: dict[str, Any]) -> Model | None:
        """None if it has been deleted."""
        is_kept = any(model["id"] == header["model"] for model in self._models.listed())
        return self._models.open(header["model"]) if is_kept else None

    def _store(self, document: int, review: _Packed) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "REPLACE INTO reviews VALUES (?, ?, ?, ?, ?)",
                [document, review.model.scheme, review.model.id, review.flags, review.content],
            )
            connection.execute("UPDATE documents SET doubt = ? WHERE id = ?", [review.doubt, document])
            if review.model.scheme == CONTRACTS:
                query = "UPDATE documents SET side = ?, parties = ? WHERE id = ?"
                connection.execute(query, [review.party, review.parties, document])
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
        return next((n for n in compared if is_revision(self.open(n).annotator.reviewed, reviewed)), None)

    def _join(self, document: int, earlier: int) -> None:
        """Number it after `earlier`, and carry over what was decided on the sentences that are unchanged."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE documents SET (series, version, title, folder) = "
                "(SELECT series, version + 1, title, folder FROM documents WHERE id = ?) WHERE id = ?",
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

    def _title_apart(self, name: str, folder: str) -> str | None:
        """For a file that would look like another document in the list."""
        query = "SELECT coalesce(title, name) FROM documents WHERE series NOT NULL AND folder = ?"
        taken, path = set(self._database.column(query, folder)), PurePosixPath(name)
        numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
        return next(title for title in numbered if title not in taken) if name in taken else None


def _summary(row: sqlite3.Row) -> dict[str, Any]:
    return {**row, "flags": row["unchecked"] + row["confirmed"], "is_docx": bool(row["is_docx"])}
