"""Our proposals as tracked changes in a copy of the user's DOCX. Only what is fit to send goes in."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexsmith.core.document import Document, Paragraph
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination
from lexsmith.core.progress import log
from lexsmith.documents.comments import Comment
from lexsmith.documents.read import read_bytes
from lexsmith.documents.tracked_changes import Edit, NewParagraph, write_tracked_changes
from lexsmith.documents.word.body import Body
from lexsmith.documents.word.package import Package
from lexsmith.reviewing.contracts.findings import ContractReview
from lexsmith.reviewing.contracts.negotiating.points import Point, point_of

_NUMBER = re.compile(
    r"(?i)\s*(?:(?:section|article|clause) )?(?P<number>\d{1,3}(?:\.\d{1,3})*)(?:[.)]\s*|\s+)"
)
_SIGNING = re.compile(
    r"(?i)\W*(?:in witness|signed|signatures?\b|executed|agreed\b|by:|(?:exhibit|schedule|annex|appendix)\b)"
)
_PROPOSED = "We propose this wording."


def write_redline(review: ContractReview, out: Destination) -> None:
    """Every rule that is not met is raised, and every point that burdens our side."""
    document, source = review.document, Path(review.document.file)
    if review.party is None:
        parties = review.parties_described or "none"
        raise InputError(
            f"{source}: a redline speaks for one side. Name yours with --party. Found: {parties}."
        )
    burdens = {finding.start for finding in review.findings if finding.effect == "burdens"}
    points = [point_of(check) for check in review.checks if check.fails]
    points += [p for p in review.points if not p.rule and p.sentence and p.sentence.start in burdens]
    write_points(document, points, out)


def write_points(document: Document, points: Sequence[Point], out: Destination) -> None:
    """Of each point, only its proposal and its question are written."""
    source = Path(document.file)
    edits: list[Edit | NewParagraph] = []
    questions, additions, said = [], [], set()
    for point in points:
        proposal, sentence = point.proposal, point.sentence or document.sentences[0]
        if proposal is None:
            questions += [Comment(sentence.start, sentence.end, point.question)] * bool(point.question)
            if not point.question:
                log.warning(
                    'The rule "%s" has no `ask` or `wording`, so the redline leaves it out.', point.rule
                )
        elif proposal.start is None or proposal.end is None:
            additions.append(point)
        elif not proposal.addition:
            edits.append(Edit(proposal.start, proposal.end, proposal.text, point.question or _PROPOSED))
        elif proposal.addition not in said:
            said.add(proposal.addition)
            # As a bare insertion, it cannot clash with another edit of the sentence before it.
            edits.append(
                Edit(proposal.end, proposal.end, f" {proposal.addition}", point.question or _PROPOSED)
            )
        else:
            questions.append(Comment(sentence.start, sentence.end, point.question or _PROPOSED))
    untracked = write_tracked_changes(source, [*edits, *_new_clauses(document, additions)], out, questions)
    for each in untracked:
        log.info("One proposal is a comment rather than a tracked change, because %s.", each.reason)


def _new_clauses(document: Document, points: Sequence[Point]) -> Iterator[NewParagraph]:
    """After the last clause of the main terms, in its style, so that no clause is renumbered."""
    if not points:
        return
    text, paragraphs = document.text, [each for each in document.paragraphs if each.kind != "footnote"]
    last, number = _last_clause(document, paragraphs)
    rest = paragraphs[paragraphs.index(last) :]
    end = last
    for each in rest[1:]:
        is_within = each.depth > last.depth or (each.kind == "text" and (end.kind == "heading" or each.depth))
        if not is_within or _SIGNING.match(text, each.start) or bool(each.cell) != bool(last.cell):
            break
        end = each
    body = rest[1] if last.kind == "heading" and end != last else None
    blocks = Body(Package(read_bytes(Path(document.file)), document.file)).blocks
    is_automatic = {block.start: bool(block.number) for block in blocks}
    opening = next((each for each in document.sentences if each.start >= last.start), None)
    has_heading = opening and opening.is_heading
    for count, point in enumerate(points, 1):
        assert point.proposal
        typed = ""
        if number and not is_automatic.get(last.start):
            before, last_part, after = re.split(r"(\d+)(?=\D*$)", number[0].lstrip())
            typed = f"{before}{int(last_part) + count}{after}"
        heading, wording = point.proposal.heading, point.proposal.text
        heading = heading.upper() if opening and opening.text.isupper() else heading
        comment = point.question or _PROPOSED
        if body:
            yield NewParagraph(end.end - 1, typed + (heading or "Further Terms"), like=last.start)
            yield NewParagraph(end.end - 1, wording, comment, like=body.start)
        elif heading and has_heading:
            yield NewParagraph(end.end - 1, wording, comment, f"{typed}{heading}.", last.start)
        else:
            yield NewParagraph(end.end - 1, typed + wording, comment, like=last.start)


def _last_clause(
    document: Document, paragraphs: Sequence[Paragraph]
) -> tuple[Paragraph, re.Match[str] | None]:
    """The end of the longest run of rising numbers, or else the last long paragraph before the signatures."""
    runs: list[list[tuple[Paragraph, re.Match[str]]]] = []
    previous: list[int] = []
    for paragraph in paragraphs:
        if number := _NUMBER.match(document.text, paragraph.start, paragraph.end):
            own = [*map(int, number["number"].split("."))]
            if runs and previous < own and own[0] <= previous[0] + 2:
                runs[-1].append((paragraph, number))
            elif own[0] == 1:
                runs.append([(paragraph, number)])
            else:
                continue
            previous = own
    if runs := [run for run in runs if len(run) > 1]:
        run = max(runs, key=lambda run: run[-1][0].end - run[0][0].start)
        section = next((each for each in reversed(run) if "." not in each[1]["number"]), run[-1])
        # A list of definitions is no place for a new term, so that gets a section of its own.
        return section if "definitions" in document.text[section[1].end() :][:30].lower() else run[-1]
    signing = [
        each.start for each in paragraphs[len(paragraphs) // 2 :] if _SIGNING.match(document.text, each.start)
    ]
    body = [each for each in paragraphs if each.start < min(signing, default=len(document.text))]
    return next(
        (each for each in reversed(body) if each.end - each.start > 80 and not each.cell), body[-1]
    ), None
