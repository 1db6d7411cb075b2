"""The page's requests about a contract as a whole: its summary, its points, its redline and its changes."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from lexsmith.core.document import Sentence
from lexsmith.core.files import Destination
from lexsmith.documents.word.change_writer import smallest_changes
from lexsmith.reviewing.contracts.compare.presenting import to_markup
from lexsmith.reviewing.contracts.deal.showing import glance, write_calendar
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.reviewing.outputs.markup import Piece, place_of
from lexsmith.workbench import downloads
from lexsmith.workbench.corrections import Correction
from lexsmith.workbench.negotiation import Ask, Decision, Negotiation, State
from lexsmith.workbench.own_parties import NamedParty, names_as_found, parties_named
from lexsmith.workbench.preview import marked_paragraphs
from lexsmith.workbench.server.exchange import (
    Id,
    Name,
    Number,
    Scratch,
    Space,
    download,
    in_turn,
    refuse_while_sent,
    stem_of,
)
from lexsmith.workbench.server.views import frame, overview_view

router = APIRouter()

Earlier = Annotated[Number, Query()]


class Decided(BaseModel):
    side: Name | None
    rule: str
    sentence: int
    state: State
    wording: Annotated[str, Field(max_length=50_000)] | None
    comment: Annotated[str, Field(max_length=4000)] | None
    revision: Number


class Parties(BaseModel):
    parties: list[NamedParty]
    ours: Number | None = None
    """A position in `parties`."""


@router.get("/deals/search")
def search(workspace: Space, words: Annotated[str, Query(max_length=200)]) -> Response:
    return JSONResponse(workspace.contracts.search(words))


@router.post("/deals/catch-up")
async def catch_up(request: Request, workspace: Space) -> None:
    await in_turn(request, workspace.contracts.catch_up)


@router.get("/deals/calendar")
async def calendar(request: Request, workspace: Space, folder: Scratch) -> Response:
    out = folder / "deadlines.ics"
    await in_turn(request, lambda: write_calendar(workspace.contracts.summaries(), Destination(out)))
    return download(out, "Contract deadlines.ics")


@router.get("/documents/{document}/deal")
async def show_deal(request: Request, workspace: Space, document: Id) -> Response:
    def shown() -> Response:
        negotiation = workspace.contracts.negotiation(document)
        review = negotiation.review
        checks = [
            {
                "id": check.id,
                "title": check.rule.title,
                "status": check.status,
                # The page has a button for what the command line's remedy names.
                "detail": re.sub(r"(?:: name one)? with --.*", ".", check.detail),
                "why": check.rule.why,
                "evidence": [_cited(negotiation, each) for each in check.evidence],
            }
            for check in review.checks
        ]
        view = {
            "summary": overview_view(glance(review.summary), review.document),
            "asks": [_ask_view(negotiation, ask) for ask in negotiation.asks],
            "checks": checks,
            "slips": [{"message": e.message, **_cited(negotiation, e.sentence)} for e in review.proofreading],
            "unanswered": negotiation.deal.failures,
        }
        return JSONResponse(frame(workspace, document) | view)

    return await in_turn(request, shown)


@router.put("/documents/{document}/decision")
def decide(workspace: Space, document: Id, wish: Decided) -> Any:
    decision = Decision(wish.state, wish.wording, wish.comment, wish.revision)
    negotiation = workspace.contracts.decide(document, wish.side, (wish.rule, wish.sentence), decision)
    return [_ask_view(negotiation, ask) for ask in negotiation.asks]


@router.get("/documents/{document}/parties")
def show_parties(workspace: Space, document: Id) -> Any:
    parties = workspace.documents.deal(document).review.parties
    return {
        "parties": list(map(NamedParty.of, parties)),
        "are_corrected": bool(workspace.documents.brief(document).parties),
    }


@router.put("/documents/{document}/parties")
async def correct_parties(request: Request, workspace: Space, document: Id, wish: Parties) -> None:
    def corrected() -> None:
        documents = workspace.documents
        contract = documents.deal(document).contract
        if parties := parties_named(wish.parties, contract):
            renamed = {named.was: party.name for named, party in zip(wish.parties, parties, strict=True)}
            side = next((party.name for n, party in enumerate(parties) if n == wish.ours), None)
        else:
            renamed = names_as_found(contract)
            side = renamed.get(documents.header(document)["side"])
        documents.correct_parties(document, parties, side, renamed)

    refuse_while_sent(workspace, document)
    await in_turn(request, corrected)


@router.post("/documents/{document}/server-review")
def review_on_server(workspace: Space, document: Id, address: Annotated[str, Body(embed=True)]) -> Any:
    return workspace.start(lambda: workspace.language_server.reviewing(document, address)).describe()


@router.get("/documents/{document}/redline")
async def preview(request: Request, workspace: Space, folder: Scratch, document: Id) -> Any:
    def shown() -> dict[str, Any]:
        negotiation = workspace.contracts.negotiation(document)
        undecided = sum(ask.decision.state == "open" and not ask.to_send for ask in negotiation.asks)
        view = frame(workspace, document) | {"sent": len(negotiation.to_send), "undecided": undecided}
        if not negotiation.is_docx:
            return view | {"letter": downloads.letter(negotiation)}
        downloads.write_redline(workspace, document, negotiation, out := folder / "redline.docx")
        return view | {"paragraphs": marked_paragraphs(out)}

    return await in_turn(request, shown)


@router.get("/documents/{document}/redline/file")
async def redline(request: Request, workspace: Space, folder: Scratch, document: Id) -> Response:
    def written() -> Response:
        negotiation, out = workspace.contracts.negotiation(document), folder / "redline.docx"
        # The name that the user gave the contract is a note of their own, like any other.
        stem = stem_of(workspace.documents.header(document)["file"])
        if negotiation.is_docx:
            downloads.write_redline(workspace, document, negotiation, out)
            return download(out, f"{stem} (redline).docx")
        out.write_text(downloads.letter(negotiation), encoding="utf-8", errors="replace")
        return download(out, f"{stem} (requested changes).txt")

    return await in_turn(request, written)


@router.get("/documents/{document}/changes")
async def changes(request: Request, workspace: Space, folder: Scratch, document: Id, since: Earlier) -> Any:
    def shown() -> dict[str, Any]:
        markup = to_markup(downloads.comparison(workspace, since, document, folder))
        (marked,) = markup.documents
        listed = [
            {"kind": note.kind.label, "place": note.place, "pieces": note.redline, "tags": note.tags}
            | {"sentence": marked.document.position_at(note.start)}
            for note in marked.notes
        ]
        overviews = [overview_view(each, marked.document) for each in marked.overviews]
        return frame(workspace, document) | {"changes": listed, "overviews": overviews}

    return await in_turn(request, shown)


@router.get("/documents/{document}/changes/{extension}")
async def export_changes(
    request: Request,
    workspace: Space,
    folder: Scratch,
    document: Id,
    extension: Literal["xlsx", "html"],
    since: Earlier,
) -> Response:
    def written() -> Response:
        found, out = downloads.comparison(workspace, since, document, folder), folder / f"out.{extension}"
        write_findings(to_markup(found), {}, Destination(out))
        return download(out, f"{stem_of(workspace.documents.header(document)['name'])} (changes).{extension}")

    return await in_turn(request, written)


def _cited(negotiation: Negotiation, sentence: Sentence) -> dict[str, Any]:
    position = negotiation.review.document.position_at(sentence.start)
    return {"sentence": position, "place": place_of(sentence), "text": sentence.with_lead_in}


def _ask_view(negotiation: Negotiation, ask: Ask) -> dict[str, Any]:
    (rule, position), check, sentence = ask.key, ask.check, ask.sentence
    if check:
        title, problem = check.rule.title, " ".join(filter(None, (check.detail, check.rule.why)))
        kind, tone = ("Broken rule", "red") if check.status == "broken" else ("Missing", "amber")
    else:
        note = negotiation.annotator.note(position, negotiation.corrections.get(position, Correction()))
        title, problem = note.tags.get("Topic", ""), ask.point.problem
        kind, tone = (note.kind.label, note.kind.tone) if note.kind.is_flag else ("Your request", "blue")
    cited = sentence or ask.point.sentence
    return {
        "rule": rule,
        "sentence": position,
        "cited": cited and _cited(negotiation, cited),
        "lead_in": sentence and sentence.lead_in,
        "kind": kind,
        "tone": tone,
        "title": title,
        "problem": problem,
        **{name: getattr(ask, name) for name in ("old", "proposed", "wording", "comment")},
        "proposed_comment": ask.point.question,
        "pieces": _pieces(ask.old, ask.wording),
        "is_sent": bool(ask.to_send),
        "decision": vars(ask.decision),
    }


def _pieces(old: str, new: str) -> list[Piece]:
    """As the redline marks them."""
    pieces: list[Piece] = []
    position = 0
    for change in smallest_changes(old, 0, len(old), new):
        pieces += [(old[position : change.start], "same"), (old[change.start : change.end], "old")]
        pieces.append((change.text, "new"))
        position = change.end
    return [piece for piece in [*pieces, (old[position:], "same")] if piece[0]]
