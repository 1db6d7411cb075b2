"""Which rows measure a task's model, and so never train it."""

import sqlite3

ONE_IN = 5
"""About one row in this many is set aside."""


def is_set_aside(key: int) -> bool:
    """For a row of no known document. Its text decides, so that it stays aside in a copy of the task."""
    return key % ONE_IN == 0


def divide_by_document(connection: sqlite3.Connection, task: int, revision: int) -> None:
    """Put all rows of each document on one side, so that the score holds for new documents.

    A row that was labelled before `revision` may have been chosen for being hard. It can therefore move into
    training, but never out of it, and its document goes with it.
    """
    documents = connection.execute(
        "SELECT origin, count(*) AS size, total(set_aside) AS aside, "
        "min(set_aside) FILTER (WHERE label NOT NULL AND revision < ?2) AS settled "
        "FROM rows WHERE task = ?1 AND origin NOT NULL GROUP BY origin ORDER BY min(id)",
        [task, revision],
    ).fetchall()
    if len(documents) == 1:
        connection.execute(
            f"UPDATE rows SET set_aside = key % {ONE_IN} = 0 "
            "WHERE task = ? AND origin NOT NULL AND (set_aside OR label IS NULL OR revision >= ?)",
            [task, revision],
        )
        return
    sides = {each["origin"]: bool(each["settled"]) for each in documents}
    free = [each for each in documents if each["settled"] is None]
    total = sum(each["size"] for each in documents if each["settled"] is not None)
    aside = sum(each["size"] for each in documents if each["settled"])
    for each in free:
        total += each["size"]
        # Whichever side leaves the share nearer to its due.
        sides[each["origin"]] = is_due = aside + each["size"] / 2 < total / ONE_IN
        aside += each["size"] * is_due
    if free and not aside:
        sides[min(free, key=lambda each: abs(each["size"] - total / ONE_IN))["origin"]] = True
    connection.executemany(
        "UPDATE rows SET set_aside = ? WHERE task = ? AND origin = ?",
        (
            (sides[each["origin"]], task, each["origin"])
            for each in documents
            if each["aside"] != each["size"] * sides[each["origin"]]
        ),
    )
