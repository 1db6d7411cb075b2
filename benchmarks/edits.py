"""Proposed edits, as a sheet for someone else to read blind.

python -m benchmarks.edits [dev|test] [COUNT] > edits.md
"""

import random
import sys

from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.contracts.negotiating.points import point_of
from lexsmith.reviewing.contracts.playbooks.checking import our_side
from lexsmith.reviewing.contracts.playbooks.reading import open_playbook
from lexsmith.reviewing.contracts.reviewer import Reviewer
from scripts.cuad import read_contracts

LONGEST = 90_000
FROM_ONE_CONTRACT = 2
ASKED = """# Proposed edits

For each: is the edited text grammatical (faults already in the original do not count), and does it do what \
the comment claims for the named side?
"""


def edits_of(contract):
    """What a redline would hold for each side, with the playbook that suits it."""
    for us in contract.parties[:2]:
        playbooks = map(open_playbook, ("customer", "supplier"))
        playbook = next((each for each in playbooks if our_side(each, contract.parties) == us), None)
        review = Reviewer(ModelReference("contracts"), us.name, playbook=playbook).checked(contract)
        points = [point_of(check) for check in review.checks if check.fails]
        points += [point for point in review.points if not point.rule]
        yield from ((us, point) for point in points if point.proposal)


def entry(contract, us, point):
    proposal = point.proposal
    sentence = next((each for each in contract.document.sentences if each.start == proposal.start), None)
    lead_in = f"{sentence.lead_in} … " if sentence and sentence.lead_in else ""
    parts = (
        f"Parties: {'; '.join(party.described for party in contract.parties)}. Written for: {us.name}",
        f"Original: {lead_in}{sentence.text if sentence else '(none: a new clause)'}",
        f"Edited: {lead_in}{proposal.text}",
        f"Comment: {point.question}",
    )
    return "\n\n".join(" ".join(part.split()) for part in parts)


def main(part="test", count="50"):
    """New clauses are the same in every contract, so each is shown at most once."""
    draw, entries, new_clauses = random.Random(0), [], set()
    contracts = [each for each in read_contracts(part) if len(each.text) <= LONGEST]
    for each in draw.sample(contracts, len(contracts)):
        contract = Reviewer(ModelReference("contracts")).contract(each.document, [])
        edits = [edit for edit in edits_of(contract) if edit[1].rule not in new_clauses or edit[1].sentence]
        for us, point in draw.sample(edits, min(FROM_ONE_CONTRACT, len(edits))):
            new_clauses |= set() if point.sentence else {point.rule}
            entries.append(entry(contract, us, point))
        if len(entries) >= int(count):
            break
    print(ASKED, *(f"## {at}\n{text}\n" for at, text in enumerate(entries[: int(count)], 1)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
