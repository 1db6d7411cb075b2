"""The contracts of a workspace as deals: their table, their search, and the decisions on each."""

import re
from dataclasses import astuple, replace
from time import monotonic
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.contracts.deal.summary import Summary
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import ConflictError, Database
from lexsmith.workbench.deals import Deal
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.negotiation import Decision, Key, Negotiation

_SECONDS_AT_ONCE = 1.0
_WORDS_QUOTED = 30
_WORD_OR_PHRASE = re.compile(r'["“]([^"”]*)["”]?|([^\s"“]+)')


class Contracts:
    def __init__(self, database: Database, documents: Documents) -> None:
        self._database, self._documents = database, documents

    def negotiation(self, document: int) -> Negotiation:
        deal, opened = self._documents.deal(document), self._documents.open(document)
        query = "SELECT * FROM decisions WHERE document = ? AND side = ?"
        rows = self._database.all(query, document, opened.header["side"] or "")
        decisions = {(row["rule"], row["sentence"]): Decision(*row[4:8]) for row in rows}
        return Negotiation(deal, opened.annotator, opened.corrections, decisions, opened.header["is_docx"])

    def decide(self, document: int, side: str | None, key: Key, decision: Decision) -> Negotiation:
        """`decision.revision` is that of the decision which this one replaces, or 0."""
        with self._database.transaction() as connection:
            negotiation, now = self.negotiation(document), self._documents.header(document)["side"]
            ask = next((each for each in negotiation.asks if each.key == key), None)
            if not ask or ask.decision.revision != decision.revision or side != now:
                raise ConflictError("This point was changed in another tab. Check it, then try again.")
            if not side:
                raise InputError("A redline speaks for one side. Choose yours first.")
            wording, comment = decision.wording and well_formed(decision.wording), decision.comment
            if wording is not None and "\n" not in ask.old:
                wording = re.sub(r"\s*\n\s*", " ", wording.strip())
            comment = comment and "\n".join(map(printable, comment.strip().splitlines()))
            stored = Decision(decision.state, wording, comment, decision.revision + 1)
            if stored.state == "accepted" and not replace(ask, decision=stored).to_send:
                raise InputError("There is nothing to send yet. Change the wording, or write a comment.")
            values = [document, side, *key, *astuple(stored)]
            connection.execute("REPLACE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
        return replace(negotiation, decisions={**negotiation.decisions, key: stored})

    def left_out(self, document: int) -> list[int]:
        """The sentences whose flag or question the user has decided not to raise."""
        return self._database.column(
            "SELECT sentence FROM decisions JOIN documents ON id = document "
            "WHERE id = ? AND decisions.side = documents.side AND rule = '' AND state = 'left_out'",
            document,
        )

    def catch_up(self) -> None:
        """Spend a moment on the contracts whose playbook has changed, or whose deadline has passed."""
        started = monotonic()
        for each in self._documents.listed():
            if each["is_stale"] and monotonic() < started + _SECONDS_AT_ONCE:
                self._documents.deal(each["id"])

    def summaries(self) -> list[tuple[str, Summary]]:
        """Of each contract's latest version, by its name."""
        query = "SELECT content FROM deals WHERE document = ?"
        return [
            (each["name"], Deal.unpacked(content).review.summary)
            for each in self._documents.listed()
            if each["ends"]
            for content in self._database.column(query, each["id"])
        ]

    def search(self, words: str) -> dict[int, dict[str, Any]]:
        """By document: how many sentences have all the words, or their beginnings, and the first of these."""
        found = _WORD_OR_PHRASE.findall(printable(words))
        terms = [f'"{phrase}"' if phrase else f'"{word}"*' for phrase, word in found if phrase or word]
        if not terms:
            return {}
        rows = self._database.all(
            "SELECT id >> 24, id & 0xFFFFFF, count, (SELECT text FROM search WHERE rowid = id) FROM ("
            "SELECT min(rowid) AS id, count(*) AS count FROM search(?) GROUP BY rowid >> 24)",
            " ".join(terms),
        )
        sought = re.findall(r"\w+", words)
        pattern = re.compile(rf"(?i)\b((?:{'|'.join(map(re.escape, sought))})\w*)")
        return {
            document: {"sentence": sentence, "count": count, "pieces": _excerpt(text, pattern)}
            for document, sentence, count, text in rows
        }


def _excerpt(text: str, pattern: re.Pattern[str]) -> list[str]:
    """Some words around the first match. Every second piece is a match."""
    words, first = text.split(" "), pattern.search(text)
    start = max(text.count(" ", 0, first.start() if first else 0) - _WORDS_QUOTED // 3, 0)
    end = start + _WORDS_QUOTED
    return pattern.split("… " * (start > 0) + " ".join(words[start:end]) + " …" * (end < len(words)))
