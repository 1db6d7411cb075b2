"""The documents under review, and their corrections."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.corrections import Annotator, Correction
from lexsmith.workbench.database import Database
from lexsmith.workbench.errors import ConflictError
from lexsmith.workbench.models import Model
from lexsmith.workbench.reviews import Reviewed, review_with
from lexsmith.workbench.uploads import Upload

_KEPT_IN_MEMORY = 4
STORED_REVIEW = TypeAdapter(Reviewed)
_HEADERS = """
    SELECT id, name, added, revision, scheme, model, flags,
        EXISTS (SELECT 1 FROM originals WHERE document = id) AS is_docx
    FROM documents JOIN reviews ON document = id
"""


@dataclass(frozen=True)
class Opened:
    header: dict[str, Any]
    annotator: Annotator
    corrections: dict[int, Correction]


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._annotator = lru_cache(_KEPT_IN_MEMORY)(self._read)

    def add(self, upload: Upload, model: Model) -> int:
        reviewed = review_with(model, *upload.document(), party=None)
        content = _dumped(reviewed)
        with self._database.transaction() as connection:
            (document,) = connection.execute(
                "INSERT INTO documents (name) VALUES (?) RETURNING id", [upload.name]
            ).fetchone()
            _store(connection, document, model, reviewed, content)
            if upload.path.suffix == ".docx":
                connection.execute(
                    "INSERT INTO originals VALUES (?, ?)", [document, upload.path.read_bytes()]
                )
        return document

    def review_again(self, document: int, model: Model, party: str | None) -> None:
        """Corrections stay. Those made under another scheme come back when that one is used again."""
        before = self.open(document).annotator.reviewed
        reviewed = review_with(model, before.marked.document, before.markup.failures, party)
        content = _dumped(reviewed)
        with self._database.transaction() as connection:
            self._advance(document)
            _store(connection, document, model, reviewed, content)
            self.forget()

    def listed(self) -> list[dict[str, Any]]:
        return [self._summary(row) for row in self._database.all(f"{_HEADERS} ORDER BY id DESC")]

    def header(self, document: int) -> dict[str, Any]:
        return self._summary(self._database.one("document", f"{_HEADERS} WHERE id = ?", document))

    def open(self, document: int) -> Opened:
        with self._database.transaction():
            header = self.header(document)
            rows = self._database.all(
                "SELECT sentence, verdict, topic, question, revision FROM corrections "
                "WHERE document = ? AND scheme = ?",
                *(document, header["scheme"]),
            )
            return Opened(header, self._annotator(document), {row[0]: Correction(*row[1:]) for row in rows})

    def correct(self, document: int, sentence: int, correction: Correction) -> Correction:
        """`correction.revision` is that of the correction which this one replaces, or 0."""
        with self._database.transaction() as connection:
            revision, annotator = self._advance(document), self._annotator(document)
            verdicts, text = annotator.reviewed.verdicts, annotator.sentence(sentence).with_lead_in
            if correction.verdict not in (None, *verdicts):
                raise InputError(f'"{correction.verdict}" is no verdict here. Use {", ".join(verdicts)}.')
            place = (
                document,
                *self._database.column("SELECT scheme FROM reviews WHERE document = ?", document),
            )
            current = self._database.column(
                "SELECT revision FROM corrections WHERE document = ? AND scheme = ? AND sentence = ?",
                *(*place, sentence),
            )
            if correction.revision != max(current, default=0):
                raise ConflictError("This sentence was changed in another tab. Check it, then try again.")
            stored = Correction(
                correction.verdict,
                correction.topic and printable(correction.topic),
                correction.question and printable(correction.question),
                revision,
            )
            is_flag = None if stored.verdict is None else verdicts[stored.verdict].is_flag
            connection.execute(
                "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [*place, sentence, text, stored.verdict, is_flag, stored.topic, stored.question, revision],
            )
        return stored

    def verdicts_given(self, scheme: str) -> list[sqlite3.Row]:
        """The corrections that are training rows, oldest document first."""
        return self._database.all(
            "SELECT text, verdict, document, name FROM corrections JOIN documents ON id = document "
            "WHERE scheme = ? AND verdict IS NOT NULL ORDER BY document, corrections.revision",
            scheme,
        )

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

    def export(self, document: int, out: Path) -> None:
        """Write the corrected review to `out`, whose folder is the caller's own."""
        opened = self.open(document)
        markup = opened.annotator.markup(opened.corrections)
        (marked,) = markup.documents
        # The writers show the last part of this path. Its folder does not exist, so nothing is opened by it.
        source = out.parent / "absent" / opened.header["name"]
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
        write_findings(replace(markup, documents=[placed]), {}, out)

    def forget(self) -> None:
        self._annotator.cache_clear()

    def _read(self, document: int) -> Annotator:
        row = self._database.one("document", "SELECT content FROM reviews WHERE document = ?", document)
        return Annotator(STORED_REVIEW.validate_json(row["content"]))

    def _advance(self, document: int) -> int:
        query = (
            "UPDATE documents SET revision = revision + 1 WHERE id = ? AND task IS NULL RETURNING revision"
        )
        return self._database.one("document", query, document)["revision"]

    def _summary(self, row: sqlite3.Row) -> dict[str, Any]:
        checked = self._database.all(
            "SELECT sentence, is_flag FROM corrections "
            "WHERE document = ? AND scheme = ? AND verdict NOT NULL",
            *(row["id"], row["scheme"]),
        )
        unchecked = set(json.loads(row["flags"])) - {sentence for sentence, _ in checked}
        flags = len(unchecked) + sum(is_flag for _, is_flag in checked)
        return {**row, "flags": flags, "unchecked": len(unchecked), "is_docx": bool(row["is_docx"])}


def _dumped(reviewed: Reviewed) -> str:
    return well_formed(json.dumps(asdict(reviewed), ensure_ascii=False, separators=(",", ":")))


def _store(
    connection: sqlite3.Connection, document: int, model: Model, reviewed: Reviewed, content: str
) -> None:
    flags = [sentence for sentence, note in Annotator(reviewed).notes.items() if note.kind.is_flag]
    connection.execute(
        "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?)",
        [document, model.scheme, model.id, json.dumps(flags), content],
    )
