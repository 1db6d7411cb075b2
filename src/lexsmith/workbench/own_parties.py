"""The parties to a contract, as a person corrects them in a form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexsmith.core.errors import InputError
from lexsmith.core.printable import printable
from lexsmith.reviewing.contracts.contract import Contract, Party
from lexsmith.reviewing.contracts.parties import MAX_PARTIES, find_parties, match_party
from lexsmith.reviewing.contracts.party_names import comparable
from lexsmith.reviewing.contracts.reader.passages import Mentions

_LONGEST_NAME = 200


@dataclass(frozen=True)
class NamedParty:
    name: str
    legal_name: str = ""
    others: tuple[str, ...] = ()
    """More names that the contract uses for it."""
    was: str = ""
    """Its name before this correction."""

    @classmethod
    def of(cls, party: Party) -> "NamedParty":
        own = (party.name.removeprefix("the "), party.legal_name)
        others = tuple(alias for alias in party.aliases if alias not in own)
        return cls(party.name, party.legal_name or "", others, party.name)


def parties_named(named: Sequence[NamedParty], contract: Contract) -> list[Party]:
    if len(named) > MAX_PARTIES:
        raise InputError(f"A contract can have {MAX_PARTIES} parties. Name those on one side as one.")
    known = {NamedParty.of(party): party for party in contract.parties}
    parties = [known.get(each) or _party(each, contract) for each in named]
    owners: dict[str, int] = {}
    for number, party in enumerate(parties):
        for name in (party.name, *party.aliases):
            if owners.setdefault(comparable(name), number) != number:
                raise InputError(f'Two parties are called "{name}". Take that name from one of them.')
    return parties


def names_as_found(contract: Contract) -> dict[str, str]:
    """What each of its parties is called once the corrections are undone."""
    found = find_parties(contract.document)
    matches = ((each, match_party(alias, found)) for each in contract.parties for alias in each.aliases[::-1])
    return {party.name: match.name for party, match in matches if match}


def _party(named: NamedParty, contract: Contract) -> Party:
    name, legal_name, *others = names = list(map(printable, (named.name, named.legal_name, *named.others)))
    if not name or max(map(len, names)) > _LONGEST_NAME:
        raise InputError(f"Each party needs a name, of up to {_LONGEST_NAME} characters.")
    aliases = tuple(dict.fromkeys(filter(None, (re.sub(r"(?i)^the ", "", name), legal_name, *others))))
    mentions = Mentions([party := Party(name, aliases, legal_name or None)])
    # A misspelt name would leave every flag without a side, and say nothing.
    if not any(mentions.within(sentence.plain) for sentence in contract.document.sentences):
        raise InputError(f'The contract never mentions "{name}". Add the name that it uses for that party.')
    return party
