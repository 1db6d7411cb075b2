"""The language-model server that the user has named, and the jobs that test it and review with it.

Only a job's own process talks to the server, so cancelling stops every request, and no answer is cached.
"""

import json
import os
import re
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.language_model import JsonReply
from lexsmith.core.printable import printable
from lexsmith.core.progress import log
from lexsmith.language_models.cache import CachedModel
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.large_reader import LargeReader
from lexsmith.reviewing.contracts.reviewer import Reviewer
from lexsmith.runtime.tokenising import well_formed
from lexsmith.workbench.database import ConflictError, Database, NotFoundError
from lexsmith.workbench.deals import Brief, Deal, read_deal
from lexsmith.workbench.documents import Documents
from lexsmith.workbench.jobs import RESULT, Plan
from lexsmith.workbench.schemes import CONTRACTS

_SETTING, _DEAL = "language_server", "deal"
_SECONDS_TO_ANSWER = 60
_TEST = "Reply with the one word OK."
_ORDER = TypeAdapter(tuple[Document, Brief])
# The library's remedies are for the command line.
_IN_THE_PAGES_WORDS = {
    r"^openai:.*?: the server": "The server",
    r" \(see --timeout\)| on 1 tries": "",
    r"Put its key in \w+": "Check the key",
    r"Check the model and --base-url": "Check the model's name and the address",
    r"Run again to resume from the cache": "Check that it is running, then try again",
}


class LanguageServer:
    def __init__(self, database: Database, documents: Documents) -> None:
        self._database, self._documents = database, documents

    def describe(self) -> dict[str, Any] | None:
        """Never the key."""
        if not (server := self._stored()):
            return None
        return {"address": server["address"], "model": server["model"], "has_key": bool(server["key"])}

    def name(self, address: str, model: str, key: str | None) -> None:
        """None keeps the key, unless the address changes: one server never gets another's key."""
        from lexsmith.language_models.connection import Connection

        if not (model := printable(model)):
            raise InputError("Give the model's name, as the server lists it.")
        try:
            address = Connection(model, address.strip(), _SECONDS_TO_ANSWER, 0).url
        except InputError as error:
            example = "http://localhost:8080/v1"
            raise InputError(f"Write the address like {example}, with no password or query.") from error
        if key is None:
            key = before["key"] if (before := self._stored()) and before["address"] == address else ""
        if not re.fullmatch(r"[!-~]*", key := key.strip()):
            raise InputError("The key holds a space or a character that is not ASCII. Paste it again.")
        self._database.remember(_SETTING, json.dumps({"address": address, "model": model, "key": key}))

    def forget(self) -> None:
        self._database.remember(_SETTING, "")
        self._database.scrub()

    def testing(self) -> Plan:
        server = self._named()
        return Plan(f"Testing {server['model']}", {"step": "test", **server}, [], lambda *_: server["model"])

    def reviewing(self, document: int, address: str) -> Plan:
        """`address` is the one that the page showed before the user agreed."""
        server, documents = self._named(), self._documents
        if address != server["address"]:
            raise ConflictError("The server was changed in another tab, so nothing was sent. Try again.")
        opened, brief = documents.open(document), documents.brief(document)
        if opened.header["scheme"] != CONTRACTS:
            raise InputError(f'"{opened.header["name"]}" is not reviewed as a contract, so it was not sent.')
        text = opened.annotator.reviewed.marked.document

        def finish(result: Path, _: str) -> str:
            deal = Deal.unpacked((result / _DEAL).read_bytes(), text)
            documents.take(document, f"openai:{server['model']}", deal, brief)
            return str(document)

        contract = well_formed(json.dumps([asdict(text), asdict(brief)], ensure_ascii=False))
        order = {"step": "review", "contract": contract, **server}
        return Plan(f"Reviewing “{opened.header['name']}” with {server['model']}", order, [document], finish)

    def _stored(self) -> dict[str, str] | None:
        return json.loads(self._database.setting(_SETTING) or "null")

    def _named(self) -> dict[str, str]:
        if server := self._stored():
            return server
        raise NotFoundError("No language-model server has been named.")


def run_step(address: str, model: str, key: str, contract: str | None = None) -> str:
    """In the job's process: review the contract, or without one, see whether the server answers."""
    from lexsmith.language_models.connection import Connection, key_variable
    from lexsmith.language_models.server import Server

    if key:
        os.environ[key_variable(address)] = key
    try:
        if contract is None:
            log.info("Asking %s for one word", address)
            Connection(model, address, _SECONDS_TO_ANSWER, 0).complete(_TEST, 16, {}, attempts=1)
        else:
            reader = LargeReader(_Reporting(Server(model, address, 1, _SECONDS_TO_ANSWER), None))
            reviewer = _ServerReviewer(ModelReference(f"openai:{model}"), drafts=True, reader=reader)
            Path(RESULT, _DEAL).write_bytes(read_deal(reviewer, *_ORDER.validate_json(contract)).packed())
    except InputError as error:
        message = str(error)
        for pattern, words in _IN_THE_PAGES_WORDS.items():
            message = re.sub(pattern, words, message)
        raise InputError(message) from error
    return ""


class _Reporting(CachedModel):
    """Says what each request is for, which its schema shows."""

    _requests = 0

    def generate_json(self, prompts: Any, schema: Any, **settings: Any) -> list[JsonReply]:
        steps = {"flags": "reading the contract", "answers": "checking the playbook"}
        doing = steps.get(next(iter(schema["properties"])), "drafting wording")
        self._requests += 1
        log.info("Request %d: the model is %s", self._requests, doing)
        return super().generate_json(prompts, schema, **settings)


@dataclass(frozen=True, kw_only=True)
class _ServerReviewer(Reviewer):
    reader: LargeReader

    @cached_property
    def judge(self) -> LargeReader:
        return self.reader
