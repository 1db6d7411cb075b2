"""From a workspace of an earlier format to the present one, within the caller's transaction."""

import json
import sqlite3

from lexsmith.workbench.schemes import CONTRACTS, doubt_about, scheme_of, verdict_labels

_STATEMENTS = """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE sentences (
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (document, position)
    );
    ALTER TABLE tasks ADD multi_label INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tasks ADD descriptions TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE tasks ADD verdicts TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE documents ADD replaces INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE documents ADD folder TEXT NOT NULL DEFAULT '';
    ALTER TABLE documents ADD title TEXT;
    ALTER TABLE documents ADD series INTEGER;
    ALTER TABLE documents ADD version INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE documents ADD side TEXT;
    ALTER TABLE documents ADD parties TEXT NOT NULL DEFAULT '';
    ALTER TABLE documents ADD doubt TEXT;
    ALTER TABLE corrections ADD burdens TEXT;
    ALTER TABLE corrections ADD dismissed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rows ADD own_label TEXT;
    ALTER TABLE rows ADD own_revision INTEGER;
    ALTER TABLE rows ADD origin TEXT;
    ALTER TABLE row_sources ADD label TEXT;
    ALTER TABLE row_sources ADD position INTEGER;
    CREATE INDEX documents_by_series ON documents (series, version);
    CREATE INDEX rows_by_origin ON rows (task, origin, set_aside, label, revision) WHERE origin NOT NULL;

    UPDATE documents SET series = id WHERE task IS NULL;
    UPDATE rows SET own_label = label, own_revision = revision WHERE label NOT NULL AND label_source IS NULL;
    -- Format 1 did not keep what each file said. Crediting all that hold the row means that none is lost.
    UPDATE row_sources SET label = (SELECT label FROM rows WHERE id = row AND label_source NOT NULL)
"""


def migrate(connection: sqlite3.Connection, version: int, schema: str) -> None:
    if version == 1:
        _to_format_2(connection)
    # `executescript` would commit, so the statements are run one by one.
    statement = ""
    for line in schema.partition(f"\n-- Format {max(version, 2) + 1}\n")[2].splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            connection.execute(statement)
            statement = ""


def _to_format_2(connection: sqlite3.Connection) -> None:
    for statement in _STATEMENTS.split(";"):
        connection.execute(statement)
    for task, labels in connection.execute("SELECT id, labels FROM tasks").fetchall():
        _recover_verdicts(connection, task, json.loads(labels))
    for document, scheme in connection.execute("SELECT document, scheme FROM reviews").fetchall():
        _convert_review(connection, document, scheme)


def _recover_verdicts(connection: sqlite3.Connection, task: int, labels: list[str]) -> None:
    """Labels could only be appended, so each beginning of the list is a state that the task may have had."""
    used = {row[0] for row in connection.execute("SELECT scheme FROM models WHERE task = ?", [task])}
    verdicts: dict[str, dict[str, str]] = {}
    for count in range(1, len(labels) + 1):
        scheme = scheme_of(task, labels[:count])
        if scheme in used or scheme == CONTRACTS or count == len(labels):
            verdicts[scheme] = verdict_labels(scheme, labels[:count])
    connection.execute("UPDATE tasks SET verdicts = ? WHERE id = ?", [json.dumps(verdicts), task])


def _convert_review(connection: sqlite3.Connection, document: int, scheme: str) -> None:
    (content,) = connection.execute("SELECT content FROM reviews WHERE document = ?", [document]).fetchone()
    review = json.loads(content)
    markup, party = review["markup"], review["party"]
    (marked,) = markup["documents"]
    for note in marked["notes"]:
        # Format 1 had one Word copy, for the user's own eyes. Its questions take the burdened side.
        if (question := note["remarks"].get("Question")) and not party:
            note["to_send"] = "Could we discuss this wording?"
        elif question and note["tags"].get("Effect") == f"Burdens {party}":
            note["to_send"] = question
    doubt = doubt_about(marked["document"]["text"], scheme, markup["failures"])
    connection.execute(
        "UPDATE reviews SET content = ? WHERE document = ?",
        [json.dumps(review, ensure_ascii=False), document],
    )
    connection.execute("UPDATE documents SET side = ?, doubt = ? WHERE id = ?", [party, doubt, document])
