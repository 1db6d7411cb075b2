"""What leaves the workspace as a file: a review, a redline and a comparison. `out` is in a scratch folder."""

from dataclasses import replace
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.reviewing.contracts import presenting
from lexsmith.reviewing.contracts.compare.changes import Comparison
from lexsmith.reviewing.contracts.compare.compare import compare_reviews
from lexsmith.reviewing.contracts.findings import Review
from lexsmith.reviewing.contracts.negotiating.redline import write_points
from lexsmith.reviewing.outputs.files import write_findings
from lexsmith.reviewing.outputs.markup import where_is
from lexsmith.workbench.negotiation import Negotiation
from lexsmith.workbench.schemes import CONTRACTS
from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.workspace import Workspace


def write_review(workspace: Workspace, document: int, out: Path, internal: bool = False) -> None:
    """A Word copy holds only the questions that are fit to send, unless it is `internal`."""
    opened = workspace.documents.open(document)
    if out.suffix == ".docx" and not opened.header["is_docx"]:
        raise InputError("Word comments go into a copy of a DOCX file. Download XLSX or HTML instead.")
    markup = opened.annotator.markup(opened.corrections, opened.header["doubt"])
    (marked,) = markup.documents
    if opened.header["scheme"] == CONTRACTS:
        negotiation = workspace.contracts.negotiation(document)
        points = [ask.as_decided for ask in negotiation.asks if ask.decision.state != "left_out"]
        (decided,) = presenting.to_markup(Review([replace(negotiation.review, points=points)])).documents
        unsent = {opened.annotator.sentences[n].start for n in workspace.contracts.left_out(document)}
        notes = [replace(note, to_send="") if note.start in unsent else note for note in marked.notes]
        marked = replace(marked, notes=notes, facts=decided.facts, overviews=decided.overviews)
        markup = replace(markup, failures=[*markup.failures, *negotiation.deal.failures])
    file = _placed(workspace, document, out.parent, opened.header["name"], out.suffix == ".docx")
    placed = replace(marked, document=replace(marked.document, file=file))
    write_findings(replace(markup, documents=[placed]), {}, Destination(out), internal=internal)


def write_redline(workspace: Workspace, document: int, negotiation: Negotiation, out: Path) -> None:
    file = _placed(workspace, document, out.parent, "original.docx", True)
    points, added = negotiation.to_send, set()
    for at, point in enumerate(points):
        # The library adds a sentence only once. Here the user has accepted it in each place.
        if point.proposal and point.proposal.addition in added:
            points[at] = replace(point, proposal=replace(point.proposal, addition=""))
        added.add(point.proposal and point.proposal.addition)
    write_points(replace(negotiation.review.document, file=file), points, Destination(out))


def letter(negotiation: Negotiation) -> str:
    """The requests as plain text, for a contract that did not come as a Word file."""
    title = negotiation.review.summary.title
    parts = [f"Requested changes: {title.value}" if title else "Requested changes"]
    points = sorted(negotiation.to_send, key=lambda each: each.sentence.start if each.sentence else 2**60)
    for number, point in enumerate(points, 1):
        sentence, proposal = point.sentence, point.proposal
        lines = [f"Request {number}: {where_is(sentence) if sentence else 'a new clause'}", point.question]
        if sentence:
            lines.append(f"The contract says: “{sentence.with_lead_in}”")
        if proposal and proposal.text:
            verb = "Please change it to" if sentence and not proposal.addition else "Please add"
            lines.append(f"{verb}: “{proposal.addition or proposal.text}”")
        elif proposal:
            lines.append("Please delete it.")
        parts.append("\n".join(filter(None, lines)))
    return "\n\n".join(parts) + "\n"


def comparison(workspace: Workspace, earlier: int, later: int, folder: Path) -> Comparison:
    """Its documents are named for their versions."""
    named, placed, failures = [], [], list[str]()
    for document in (earlier, later):
        header, negotiation = workspace.documents.header(document), workspace.contracts.negotiation(document)
        review, name = negotiation.review, f"{header['name']}, version {header['version']}".replace("/", "-")
        file = _placed(workspace, document, folder, name, True)
        named.append(replace(review, document=replace(review.document, file=name)))
        placed.append(replace(review, document=replace(review.document, file=file)))
        failures += negotiation.annotator.reviewed.markup.failures
    found = compare_reviews(placed[0], placed[1], failures)
    # The user's correction of the parties is no change that the other side made.
    are_alike = workspace.documents.brief(earlier).parties == workspace.documents.brief(later).parties
    moved = [name for name in found.summary_changes if are_alike or name != "parties"]
    return replace(found, old=named[0], new=named[1], summary_changes=moved)


def _placed(workspace: Workspace, document: int, folder: Path, name: str, with_original: bool) -> str:
    """The path of a copy of the Word file. Otherwise one that ends in `name`, and by which nothing opens."""
    if with_original and (original := workspace.documents.original(document)):
        (copy := folder / f"original {document}.docx").write_bytes(original)
        return str(copy)
    return str(folder / "absent" / Upload.into(folder, name.replace("/", "-")).name)
