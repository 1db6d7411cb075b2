-- Version 1. Ids are never reused, so that a stale tab cannot write to another's successor.

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    labels TEXT NOT NULL,  -- a JSON list
    revision INTEGER NOT NULL DEFAULT 0
);

-- Every uploaded file: one under review, or one that gave a task its rows.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    task INTEGER REFERENCES tasks ON DELETE CASCADE,
    revision INTEGER NOT NULL DEFAULT 0
);

-- A scheme is the set of verdicts in use: 'contracts', 'overruling', or 'task-ID'.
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
    UNIQUE (task, key)
);
CREATE INDEX rows_by_state ON rows (task, label, skipped, set_aside, key);
CREATE INDEX rows_by_label_source ON rows (label_source, task, revision);

CREATE TABLE row_sources (
    row INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (row, document)
) WITHOUT ROWID;
CREATE INDEX row_sources_by_document ON row_sources (document);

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
