"""Print the CUAD sentences drawn for the test or dev labels, as JSON lines with their context.

Run as `python -m scripts.sample_contract_sentences test`.
"""

import json
import random
import re
import sys
from collections.abc import Callable, Iterator
from itertools import islice

from lexsmith.core.document import Sentence
from scripts.cuad import Contract, read_contracts

# About one sentence in thirty is clearly unfair. These categories of CUAD's hold more of them.
RICH_CATEGORIES = {
    "Termination For Convenience",
    "Cap On Liability",
    "Uncapped Liability",
    "Liquidated Damages",
}
REDACTION = re.compile(r"\*\s?\*|\[\s*\*|\[\s*(?:redacted|omitted|●|•|\])|\bX{3,}", re.IGNORECASE)
MODAL = re.compile(r"\b(?:shall|will|may|must|agrees?)\b", re.IGNORECASE)
WORDS = range(6, 121)


def is_eligible(sentence: Sentence) -> bool:
    text = sentence.with_lead_in
    return (
        not (sentence.is_heading or sentence.is_lead_in or REDACTION.search(text))
        and len(text.split()) in WORDS
    )


def draw(
    contracts: list[Contract], wanted: Callable[[Contract, Sentence], bool]
) -> Iterator[tuple[Contract, int]]:
    """Pick a contract and then a sentence, without repeats, so that long contracts do not dominate."""
    generator = random.Random(0)
    pools = [
        (
            contract,
            [
                n
                for n, each in enumerate(contract.document.sentences)
                if is_eligible(each) and wanted(contract, each)
            ],
        )
        for contract in contracts
    ]
    while pools := [pool for pool in pools if pool[1]]:
        contract, positions = generator.choice(pools)
        yield contract, positions.pop(generator.randrange(len(positions)))


def draw_operative(contracts: list[Contract], count: int) -> list[tuple[Contract, int]]:
    """Evenly from all sentences with a modal verb, where rights and duties are, and so vague ones too."""
    pool = [
        (contract, position)
        for contract in contracts
        for position, sentence in enumerate(contract.document.sentences)
        if is_eligible(sentence) and MODAL.search(sentence.with_lead_in)
    ]
    return random.Random(0).sample(pool, count)


def in_context(contract: Contract, position: int, drawn: str) -> dict[str, object]:
    sentences = contract.document.sentences
    sentence = sentences[position]
    return {
        "doc": contract.name,
        "start": sentence.start,
        "end": sentence.end,
        "drawn": drawn,
        "heading": sentence.heading,
        "before": " ".join(each.plain for each in sentences[max(position - 1, 0) : position]),
        "lead_in": sentence.lead_in,
        "text": sentence.plain,
        "after": " ".join(each.plain for each in sentences[position + 1 : position + 2]),
    }


def main(part: str) -> None:
    contracts = read_contracts(part)
    # More than the 300, 100 and 200 that are kept, since tables and signature blocks are passed over.
    samples = {
        "random": islice(draw(contracts, lambda contract, sentence: True), 360),
        "category": islice(
            draw(contracts, lambda contract, sentence: bool(contract.categories(sentence) & RICH_CATEGORIES)),
            115,
        ),
        "modal": draw_operative(contracts, 215),
    }
    for drawn, sample in samples.items():
        for contract, position in sample:
            print(json.dumps(in_context(contract, position, drawn)))


if __name__ == "__main__":
    main(sys.argv[1])
