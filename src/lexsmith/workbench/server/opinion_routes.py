"""The page's requests about the cases that opinions overrule, and about briefs that cite them."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.reviewing.opinions import citations
from lexsmith.reviewing.opinions.authorities import Authority, find_mentions
from lexsmith.reviewing.opinions.known import KnownOverrulings
from lexsmith.reviewing.opinions.presenting import place_in_opinion
from lexsmith.reviewing.opinions.prose import Prose
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.reviewing.outputs.sheets import main_table
from lexsmith.tables.table import records
from lexsmith.workbench.cases import ListedCase
from lexsmith.workbench.schemes import OVERRULING
from lexsmith.workbench.server.exchange import Id, Scratch, Space, Uploaded, download, in_turn, stem_of
from lexsmith.workbench.server.views import frame
from lexsmith.workbench.workspace import Workspace

router = APIRouter()

_COLUMNS = ("File", "Finding", "Name", "Citation", "Extent", "Overruled by", "Sentence", "Parallel citations")


class Edit(BaseModel):
    key: Annotated[str, Field(max_length=2000)]
    before: ListedCase | None
    after: ListedCase | None


@router.get("/documents/{document}/cases")
def show_cases(workspace: Space, document: Id) -> Any:
    listed = workspace.documents.cases(document)
    cases = [
        {
            "key": key,
            "case": case,
            "found": listed.found.get(key),
            "is_dismissed": listed.is_dismissed(key),
            "details": listed.row(key).details,
        }
        for key, case in listed.cases.items()
    ]
    unnamed = [(n, listed.reviewed.marked.document.sentences[n].plain) for n in listed.unnamed()]
    return frame(workspace, document) | {"cases": cases, "unnamed": unnamed}


@router.put("/documents/{document}/cases")
def edit_case(workspace: Space, document: Id, edit: Edit) -> Any:
    workspace.documents.edit_case(document, edit.key, edit.before, edit.after)
    return show_cases(workspace, document)


@router.get("/documents/{document}/cited")
def list_cited(workspace: Space, document: Id) -> Any:
    """Every case that the opinion mentions, with its sentences, to choose from."""
    text = workspace.documents.open(document).annotator.reviewed.marked.document
    prose, position = Prose(text), {sentence.start: n for n, sentence in enumerate(text.sentences)}
    cited: dict[Authority, dict[int, str]] = {}
    for mention in find_mentions(prose):
        sentence = prose.originals[prose.sentence_at(mention.start)]
        cited.setdefault(mention.authority, {})[position[sentence.start]] = sentence.plain
    return [
        {"name": each.case.name or "", "citation": "; ".join(each.citations), "sentences": [*found.items()]}
        for each, found in cited.items()
    ]


@router.post("/briefs")
async def check_brief(
    request: Request,
    workspace: Space,
    upload: Uploaded,
    folder: Scratch,
    extension: Literal["docx", "xlsx", "html"] | None = None,
) -> Response:
    """The brief is not kept, so a download sends it again."""

    def checked() -> Response:
        opinions = [each for each in workspace.documents.listed() if each["scheme"] == OVERRULING]
        if not opinions:
            raise InputError("The workspace has no opinion to check a brief against. Add some first.")
        document, failures = upload.document()
        failures += [f"{each['name']}: {each['doubt']}" for each in opinions if each["doubt"]]
        rows = list(_known_rows(workspace, opinions))
        known = KnownOverrulings({name: [row.get(name) for row in rows] for name in _COLUMNS})
        if extension == "docx":
            document = replace(document, file=str(upload.path))
        brief = citations.check_brief(known, document)
        if extension:
            markup = citations.to_markup(citations.Citations([brief], tuple(failures)))
            write_findings(markup, {}, Destination(out := folder / f"checked.{extension}"))
            return download(out, f"{stem_of(upload.name)} (citations).{extension}")
        places = {start: place_in_opinion(sentence) for start, (sentence, _) in brief.sentences.items()}
        notices = [*failures, *(f"{upload.name}: {notice}" for notice in document.notices)]
        return JSONResponse(
            {
                "overruled": list(map(asdict, brief.overruled)),
                "places": places,
                "cases_cited": brief.cases_cited,
                "notices": notices,
            }
        )

    return await in_turn(request, checked)


def _known_rows(workspace: Workspace, opinions: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The table that `overrulings` would write. An opinion's id stands as its folder, which outputs omit."""
    for each in opinions:
        markup = replace(workspace.documents.cases(each["id"]).reviewed.markup, overviews_are_the_table=True)
        file = f"{each['id']}/{each['name'].replace('/', '-')}"
        yield from (row | {"File": file} for part in main_table(markup) for row in records(part))
