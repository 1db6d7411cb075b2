-- A new workspace runs all of this. One of format 2 runs what follows the line `-- Format 3`.
-- Ids are never reused, so that a stale tab cannot write to another's successor.
-- A scheme is the set of verdicts in use: 'contracts', 'overruling', or 'task-ID'.
-- A column named `label` holds NULL for "not known". Several labels stand on a line each, and none is ''.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    labels TEXT NOT NULL,  -- a JSON list
    revision INTEGER NOT NULL DEFAULT 0,
    multi_label INTEGER NOT NULL DEFAULT 0,
    descriptions TEXT NOT NULL DEFAULT '{}',
    verdicts TEXT NOT NULL DEFAULT '{}'  -- by scheme and verdict: the label that it trains
);

-- Every uploaded file: one under review, or one that gave a task its rows.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    task INTEGER REFERENCES tasks ON DELETE CASCADE,
    revision INTEGER NOT NULL DEFAULT 0,  -- for a task's file: the task's, when it was imported
    replaces INTEGER NOT NULL DEFAULT 0,  -- its labels took the place of earlier ones
    folder TEXT NOT NULL DEFAULT '',
    title TEXT,  -- shown in place of the name
    series INTEGER,  -- shared by the versions of a document under review
    version INTEGER NOT NULL DEFAULT 1,
    side TEXT,  -- the user's party, which outlasts a review by a model that knows no parties
    parties TEXT NOT NULL DEFAULT '',
    doubt TEXT  -- why a review without flags is no all-clear
);
CREATE INDEX documents_by_series ON documents (series, version);

CREATE TABLE reviews (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    scheme TEXT NOT NULL,
    model TEXT NOT NULL,
    flags TEXT NOT NULL,  -- a JSON list of the sentences that the model flagged
    content TEXT NOT NULL  -- JSON: the text, its sentences and the model's notes
);

-- DOCX files only, since Word comments go into a copy.
CREATE TABLE originals (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    content BLOB NOT NULL
);

-- NULL leaves a field as the model has it.
CREATE TABLE corrections (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    scheme TEXT NOT NULL,
    sentence INTEGER NOT NULL,
    text TEXT NOT NULL,
    verdict TEXT,
    is_flag INTEGER,
    topic TEXT,
    question TEXT,
    revision INTEGER NOT NULL,
    burdens TEXT,
    dismissed INTEGER NOT NULL DEFAULT 0,  -- it is no key term
    PRIMARY KEY (document, scheme, sentence)
);

CREATE TABLE rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    key INTEGER NOT NULL,  -- the text's fingerprint, which also gives the random order
    set_aside INTEGER NOT NULL,
    label TEXT,
    skipped INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,  -- the task's, when this row last changed
    label_source INTEGER REFERENCES documents,  -- NULL if the label was given in the page
    text TEXT NOT NULL,
    own_label TEXT,  -- the last one given in the page, even if a file has replaced it since
    own_revision INTEGER,  -- when it was given
    origin TEXT,  -- the name of the document that the text is from, if that is known
    UNIQUE (task, key)
);
CREATE INDEX rows_by_state ON rows (task, label, skipped, set_aside, key);
CREATE INDEX rows_by_label_source ON rows (label_source, task, revision);
CREATE INDEX rows_by_origin ON rows (task, origin, set_aside, label, revision) WHERE origin NOT NULL;

CREATE TABLE row_sources (
    row INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    label TEXT,  -- what this file says, whether or not it was taken
    position INTEGER,  -- in `sentences`
    PRIMARY KEY (row, document)
) WITHOUT ROWID;
CREATE INDEX row_sources_by_document ON row_sources (document);

-- The documents of a task in reading order, to show a row among its neighbours.
CREATE TABLE sentences (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (document, position)
);

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    scheme TEXT NOT NULL,
    task INTEGER REFERENCES tasks ON DELETE CASCADE,  -- NULL for a corrected built-in model
    summary TEXT NOT NULL
);

CREATE TABLE model_sources (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    use TEXT NOT NULL CHECK (use IN ('training', 'audit')),
    PRIMARY KEY (model, document, use)
);

-- Format 3

ALTER TABLE documents ADD playbook TEXT NOT NULL DEFAULT '';  -- its id; '' for the one that suits
ALTER TABLE documents ADD own_parties TEXT NOT NULL DEFAULT '[]';  -- JSON, if the user has corrected them

CREATE TABLE playbooks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    content TEXT NOT NULL  -- TOML
);

-- What the table of contracts shows, and then the whole reading. A contract that lacks one gets it on use.
CREATE TABLE deals (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    stamp TEXT NOT NULL,  -- `documents.playbook` and that playbook's revision, when it was checked
    checked_with TEXT,  -- the playbook's name
    subject TEXT,  -- the contract's own title
    starts TEXT,
    ends TEXT,
    deadline TEXT,  -- the next one, when this was stored
    deadline_is TEXT,
    broken INTEGER NOT NULL,
    missing INTEGER NOT NULL,
    unclear INTEGER NOT NULL,
    content BLOB NOT NULL  -- compressed JSON
);

-- On the points to negotiate. NULL leaves a field as it is proposed.
CREATE TABLE decisions (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    side TEXT NOT NULL,
    rule TEXT NOT NULL,  -- '' for a flag or a question
    sentence INTEGER NOT NULL,  -- -1 for a missing clause
    state TEXT NOT NULL,
    wording TEXT,
    comment TEXT,
    revision INTEGER NOT NULL,
    PRIMARY KEY (document, side, rule, sentence)
);

-- A row for each sentence under review. Its id is the document's, shifted by 24 bits, plus its position.
CREATE VIRTUAL TABLE search USING fts5 (text, columnsize = 0);
CREATE VIEW reviewed_sentences AS
    SELECT document, (document << 24) + key AS id, json_extract(value, '$.plain') AS text
    FROM reviews, json_each(content, '$.markup.documents[0].document.sentences');
INSERT INTO search (rowid, text) SELECT id, text FROM reviewed_sentences;
CREATE TRIGGER index_text AFTER INSERT ON reviews
WHEN NOT EXISTS (SELECT 1 FROM search WHERE rowid = new.document << 24) BEGIN
    INSERT INTO search (rowid, text) SELECT id, text FROM reviewed_sentences WHERE document = new.document;
END;
CREATE TRIGGER forget_text AFTER DELETE ON documents BEGIN
    DELETE FROM search WHERE rowid >= old.id << 24 AND rowid < (old.id + 1) << 24;
END;

ALTER TABLE documents ADD cases TEXT NOT NULL DEFAULT '{}';  -- JSON: an opinion's edited cases, by key

ALTER TABLE rows ADD confirmed INTEGER;  -- the row's revision, when its label was given a second look
