"""Masked substitution beside nlpaug, with one model: rows a second, and damage to 1,000 real sentences.

The damage is found without lexsmith's own rules: eyecite reads the sentences as the courts wrote them, and
half of them are then lower-cased. nlpaug's default settings are slow, so they get every twentieth sentence.
"""

import logging
import random
import re
import time
from collections import Counter
from typing import NamedTuple

from eyecite import get_citations
from eyecite.models import UnknownCitation

from benchmarks.peers.comparison import Comparison, Side
from benchmarks.processes import apart
from benchmarks.public_data import decisions
from lexsmith.augmenting.making import ENGLISH_MASKED_MODEL, make_examples
from lexsmith.augmenting.masked_model import MaskedModel
from lexsmith.augmenting.options import Options
from lexsmith.core.task import Example, Task

SENTENCES = 1000
DAMAGE = (("broken", "citations"), ("lost", "negations"))
NEGATION = re.compile(
    r"\b(?:not|no|never|none|nor|neither|nothing|cannot|without|unless)\b|n ?['’] ?t\b", re.I
)


class Sentence(NamedTuple):
    text: str
    citations: list[str]
    parties: list[str]


def sentences():
    """Of 8 to 60 words, each with a citation or a negation, shortest first."""
    texts = {" ".join(d["text"][start:end].split()) for d in decisions() for start, end in d["sentences"]}
    texts = sorted(text for text in texts if 8 <= len(text.split()) <= 60)
    random.Random(0).shuffle(texts)
    chosen = []
    for text in texts:
        found = [cited for cited in get_citations(text) if not isinstance(cited, UnknownCitation)]
        if found or NEGATION.search(text):
            case = str.lower if len(chosen) % 2 else str
            citations = [case(text[slice(*cited.span_with_pincite())]) for cited in found]
            names = [getattr(c.metadata, role, None) for c in found for role in ("plaintiff", "defendant")]
            chosen.append(Sentence(case(text), citations, [case(n) for n in names if n and n in text]))
        if len(chosen) == SENTENCES:
            break
    return sorted(chosen, key=lambda sentence: len(sentence.text))


def squeezed(text):
    """nlpaug lower-cases and respaces all text. That alone is not counted as damage."""
    return "".join(text.lower().split())


def report(name, pairs, seconds):
    counts = Counter()
    for source, new in pairs:
        for kind in ("citations", "parties"):
            counts[kind] += len(parts := getattr(source, kind))
            counts[f"broken {kind}"] += sum(squeezed(part) not in squeezed(new) for part in parts)
        counts["reformatted citations"] += sum(part not in new for part in source.citations)
        counts["negations"] += (before := len(NEGATION.findall(source.text)))
        counts["lost negations"] += max(0, before - (after := len(NEGATION.findall(new))))
        counts["added negations"] += max(0, after - before)
    print(f"{name}: {len(pairs)} rows from {len({source.text for source, _ in pairs})} sentences, ", end="")
    print(f"{len(pairs) / seconds:.1f} rows a second\n  {dict(counts)}", flush=True)
    damage = (f"{counts[f'{harm} {kind}']} of {counts[kind]:,} {kind} {harm}" for harm, kind in DAMAGE)
    return Side(name, len(pairs) / seconds, ", ".join(damage))


def run_lexsmith(sources, variants):
    examples = [Example(source.text, row=row) for row, source in enumerate(sources)]
    started = time.perf_counter()
    made, _ = make_examples(examples, Task(()), ["masked"], Options(variants=variants))
    pairs = [(sources[example.row], example.text) for example in made]
    return report("Substitution", pairs, time.perf_counter() - started)


def run_nlpaug(name, sources, **settings):
    """In small batches of like length, so that it spends little on padding."""
    from nlpaug.augmenter.word import ContextualWordEmbsAug
    from nlpaug.model.lang_models import Bert

    # nlpaug 1.1.11 calls two private methods that transformers 5 no longer has.
    Bert.token2id = lambda self, token: self.tokenizer.convert_tokens_to_ids(token)
    Bert.id2token = lambda self, number: self.tokenizer.convert_ids_to_tokens(int(number))
    random.seed(0)
    batches = [[source.text for source in sources[start : start + 8]] for start in range(0, len(sources), 8)]
    started = time.perf_counter()
    augmenter = ContextualWordEmbsAug(ENGLISH_MASKED_MODEL, **settings)
    made = [text for batch in batches for text in augmenter.augment(batch)]
    return report(f"nlpaug, {name}", list(zip(sources, made, strict=True)), time.perf_counter() - started)


def compare(_):
    return apart(compare_here)


def compare_here():
    logging.getLogger("eyecite").setLevel(logging.ERROR)
    sources = sentences()
    # Each time includes loading the model, and none includes importing transformers.
    MaskedModel(ENGLISH_MASKED_MODEL)
    quickest = run_nlpaug("one word a sentence", sources, aug_max=1)
    ours = run_lexsmith(sources, Options().variants)
    usual = run_nlpaug("defaults", sources[10::20])
    return [Comparison("rows/s", ours, peer) for peer in (quickest, usual)]
