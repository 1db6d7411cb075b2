"""The built-in playbooks and the user's own, which are kept as the TOML that the commands read."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.contracts.playbooks.reading import BUILT_IN, open_playbook, playbook_from_text
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.reviewing.contracts.playbooks.writing import to_toml
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import ConflictError, Database

SUITING, NO_PLAYBOOK = "", "none"
MOST_RULES = 200

_ABOUT = {
    "customer": "For when you buy goods, software or services.",
    "supplier": "For when you sell them.",
    "nda": "The 17 usual points of a non-disclosure agreement.",
}


@dataclass(frozen=True)
class Choice:
    id: str = SUITING
    revision: int = 0
    playbook: Playbook | None = None
    """None leaves it to the contract and the side."""


class Playbooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self) -> list[dict[str, Any]]:
        own = self._database.all("SELECT CAST(id AS TEXT) AS id, name FROM playbooks ORDER BY name")
        return [
            *({**row, "about": "", "built_in": False} for row in own),
            *({"id": name, "name": name, "about": _ABOUT[name], "built_in": True} for name in BUILT_IN),
        ]

    def choice(self, playbook: str) -> Choice:
        if playbook in (SUITING, NO_PLAYBOOK):
            return Choice(playbook, 0, Playbook("", ()) if playbook else None)
        return Choice(playbook, *self.open(playbook))

    def open(self, playbook: str) -> tuple[int, Playbook]:
        """Its revision, and itself."""
        if playbook in BUILT_IN:
            return 0, open_playbook(playbook)
        query = "SELECT * FROM playbooks WHERE CAST(id AS TEXT) = ?"
        row = self._database.one("playbook", query, playbook)
        return row["revision"], _parsed(row["content"], row["name"])

    def add(self, playbook: Playbook) -> str:
        with self._database.transaction():
            query = "INSERT INTO playbooks (name, content) VALUES (?, ?) RETURNING id"
            return str(self._database.column(query, *self._stored(playbook))[0])

    def change(self, playbook: str, name: str, tables: Sequence[Mapping[str, Any]], revision: int) -> None:
        """A rule without an id gets a new one."""
        with self._database.transaction() as connection:
            now, before = self._own(playbook)
            if revision != now:
                raise ConflictError("This playbook was changed in another tab. Reload it, then try again.")
            tables = [{**table, "id": table.get("id") or f"rule-{secrets.token_hex(3)}"} for table in tables]
            connection.execute(
                "UPDATE playbooks SET name = ?, content = ?, revision = revision + 1 WHERE id = ?",
                [*self._stored(replace(before, name=name), tables, playbook), playbook],
            )

    def delete(self, playbook: str) -> None:
        """Its contracts go back to the playbook that suits each."""
        with self._database.transaction() as connection:
            self._own(playbook)
            for statement in (
                "DELETE FROM playbooks WHERE id = ?",
                "UPDATE documents SET playbook = '' WHERE playbook = ?",
                "DELETE FROM settings WHERE name = 'playbook' AND value = ?",
            ):
                connection.execute(statement, [playbook])

    def _own(self, playbook: str) -> tuple[int, Playbook]:
        if playbook in BUILT_IN:
            raise InputError("A built-in playbook cannot be changed. Make a copy of it first.")
        return self.open(playbook)

    def _stored(
        self, playbook: Playbook, tables: Sequence[Mapping[str, Any]] | None = None, own_id: str = ""
    ) -> tuple[str, str]:
        """Its name and its text, once the library's reader has taken them."""
        if not (name := printable(playbook.name)):
            raise InputError("The playbook needs a name.")
        if any(each["name"].casefold() == name.casefold() and each["id"] != own_id for each in self.listed()):
            raise InputError(f'There is a playbook called "{name}" already. Give this one another name.')
        if len(playbook.rules if tables is None else tables) > MOST_RULES:
            raise InputError(f"A playbook can have {MOST_RULES} rules. Split it.")
        content = well_formed(to_toml(replace(playbook, name=name), tables))
        try:
            _parsed(content, name)
        except InputError as error:
            # The person sees a form, which has no lines.
            problem = re.sub(r"^.*?, line \d+: ", "", str(error)).replace("_", " ")
            raise InputError(problem[0].upper() + problem[1:]) from error
        return name, content


@lru_cache(8)
def _parsed(content: str, name: str) -> Playbook:
    """Unlike a file, a playbook that is being written may have no rule yet."""
    return playbook_from_text(content, Path(name)) if "\n[[rule]]\n" in content else Playbook(name, ())
