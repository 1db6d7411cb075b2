"""The page's requests about what a contract is checked with: playbooks, and a language-model server."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from lexsmith.core.files import Source
from lexsmith.reviewing.contracts.playbooks.reading import BUILT_IN, playbook_from_text
from lexsmith.reviewing.contracts.playbooks.rules import Playbook
from lexsmith.reviewing.contracts.playbooks.writing import table_of, to_toml
from lexsmith.workbench.rule_ideas import rule_from, vocabulary
from lexsmith.workbench.server.exchange import Id, Name, Number, Scratch, Space, Uploaded, download

router = APIRouter()


class NewPlaybook(BaseModel):
    name: Name
    copy_of: str = ""


class ChangedPlaybook(BaseModel):
    name: Name
    rules: list[dict[str, str | list[str] | bool]]
    revision: Number


class NamedServer(BaseModel):
    address: Annotated[str, Field(max_length=500)]
    model: Name
    key: Annotated[str, Field(max_length=4000)] | None = None


@router.get("/playbooks")
def list_playbooks(workspace: Space) -> Any:
    return workspace.playbooks.listed()


@router.post("/playbooks")
def add(workspace: Space, wish: NewPlaybook) -> Any:
    base = workspace.playbooks.open(wish.copy_of)[1] if wish.copy_of else Playbook("", ())
    return show(workspace, workspace.playbooks.add(replace(base, name=wish.name)))


@router.post("/playbooks/files")
def add_file(workspace: Space, upload: Uploaded) -> Any:
    with upload.named_in_errors():
        playbook = playbook_from_text(Source(upload.path).text(), Path(upload.name))
    taken = {each["name"].casefold() for each in workspace.playbooks.listed()}
    names = [playbook.name, *(f"{playbook.name} ({number})" for number in range(2, len(taken) + 2))]
    name = next(each for each in names if each.casefold() not in taken)
    return show(workspace, workspace.playbooks.add(replace(playbook, name=name)))


@router.get("/playbooks/vocabulary")
def show_vocabulary() -> Any:
    return vocabulary()


@router.get("/playbooks/{playbook}")
def show(workspace: Space, playbook: str) -> Any:
    revision, found = workspace.playbooks.open(playbook)
    about = {"id": playbook, "name": found.name, "revision": revision, "built_in": playbook in BUILT_IN}
    return about | {"rules": list(map(table_of, found.rules))}


@router.put("/playbooks/{playbook}")
def change(workspace: Space, playbook: str, wish: ChangedPlaybook) -> Any:
    workspace.playbooks.change(playbook, wish.name, wish.rules, wish.revision)
    return show(workspace, playbook)


@router.delete("/playbooks/{playbook}")
def delete(workspace: Space, playbook: str) -> None:
    workspace.playbooks.delete(playbook)


@router.get("/playbooks/{playbook}/file")
def export(workspace: Space, folder: Scratch, playbook: str) -> Response:
    _, found = workspace.playbooks.open(playbook)
    (out := folder / "playbook.toml").write_text(to_toml(found), encoding="utf-8")
    return download(out, f"{found.name}.toml")


@router.get("/documents/{document}/sentences/{sentence}/rule")
def suggest_rule(workspace: Space, document: Id, sentence: Id) -> Any:
    negotiation = workspace.contracts.negotiation(document)
    negotiation.annotator.sentence(sentence)
    return rule_from(negotiation.review, sentence)


@router.put("/server")
def name_server(workspace: Space, wish: NamedServer) -> None:
    workspace.language_server.name(wish.address, wish.model, wish.key)


@router.delete("/server")
def forget_server(workspace: Space) -> None:
    workspace.language_server.forget()


@router.post("/server/test")
def test_server(workspace: Space) -> Any:
    return workspace.start(workspace.language_server.testing).describe()
