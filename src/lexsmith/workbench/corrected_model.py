"""A built-in model with a person's corrections.

An offset is added to the model, so that it keeps what it knew without its training data. The offset has a
weight for each n-gram of the corrected sentences, names apart. It is fitted so that these get the person's
verdict while the other sentences of the workspace keep their probabilities.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from tokenizers import Tokenizer

from lexsmith.core.errors import InputError
from lexsmith.core.predictions import Floats
from lexsmith.core.progress import log
from lexsmith.core.task import Head
from lexsmith.evaluation.page import render_page
from lexsmith.learners.graphs import sum_of_graphs
from lexsmith.learners.linear import LinearModel, ngrams_by_text
from lexsmith.learners.vocabulary import Learnable
from lexsmith.reviewing.contracts.reader.reader import CORRECTIONS, holds_reader
from lexsmith.runtime.manifest import FINGERPRINTS, MANIFEST, NETWORK, TOKENIZER, write_manifest
from lexsmith.runtime.model import BUILT_IN, REPORT, REPORT_PAGE, SavedModel
from lexsmith.runtime.names import Names, nameless_fingerprints
from lexsmith.runtime.tokens import Reader
from lexsmith.workbench.schemes import label_for

_CARD = """# {base}, corrected

The built-in `{base}` model of lexsmith, with an offset fitted to verdicts given in the workbench.
{summary}

This folder holds no sentence and no name, but its weights reveal ordinary words and pairs of words of the
corrected sentences. The rest of this card describes the built-in model.

"""

_CORRECTION_WEIGHT = 30.0
_CERTAINTY = 0.9
_PENALTY = 0.05


def save_corrected(base: str, verdicts: Mapping[str, str], others: Sequence[str], folder: Path) -> str:
    """`verdicts` is by text, and `others` should keep theirs. Returns a summary."""
    before = SavedModel(BUILT_IN / base)
    head = next(
        (h for h in before.task.heads if all(label_for(v, h.labels) for v in verdicts.values())), None
    )
    if head is None:
        raise InputError(f"The built-in {base} model does not have these verdicts.")
    labels = {text: str(label_for(verdict, head.labels)) for text, verdict in verdicts.items()}
    others = [text for text in others if text not in labels]
    log.info("Fitting %d corrections, beside %d other sentences", len(labels), len(others))
    reader = Reader(Tokenizer.from_file(str(before.folder / TOKENIZER)), before.manifest.windowing)
    _save(before, _fit_offset(before, reader, head, labels, others), labels, folder)

    log.info("Checking the corrected model")
    given, count = np.array(list(labels.values())), len(labels)
    old, new = (
        np.array(model.predict([*labels, *others])[head.name].decisions())
        for model in (before, SavedModel(folder))
    )
    figures = {"corrections": count, "others": len(others), "unchanged": (old == new)[count:].sum()}
    figures |= {"agreed": (old[:count] == given).sum(), "held": (new[:count] == given).sum()}
    columns = (given, given[old[:count] == given], given[new[:count] == given], old[count:], new[count:])
    by_label = {label: [(column == label).sum() for column in columns] for label in head.labels}
    summary = (
        "It gives {held:,} of {corrections:,} checked sentences your verdict. "
        "Of {others:,} others, {unchanged:,} keep theirs."
    ).format(**figures)
    page = render_page("lexsmith.workbench", "corrected.html", base=base, by_label=by_label, **figures)
    (folder / REPORT_PAGE).write_bytes(page.encode())
    card = _CARD.format(base=base, summary=summary).encode() + (before.folder / "README.md").read_bytes()
    (folder / "README.md").write_bytes(card)
    return summary


def _save(base: SavedModel, offset: LinearModel, corrected: Mapping[str, str], folder: Path) -> None:
    shutil.copytree(base.folder, folder, copy_function=shutil.copyfile)
    for outdated in (MANIFEST, "README.md", REPORT, REPORT_PAGE):
        (folder / outdated).unlink(missing_ok=True)
    marks = nameless_fingerprints(corrected)
    if holds_reader(base):
        # The offset moves the encoder, but the contract-level step could still outvote a person.
        (folder / CORRECTIONS).write_text(
            json.dumps(dict(zip(map(str, marks), corrected.values(), strict=True)))
        )
    summed = sum_of_graphs(onnx.load(base.folder / NETWORK), offset.graph())
    # Both parts may read n-grams, which a graph must declare once.
    for entries in (summed.graph.input, summed.opset_import):
        names = [getattr(entry, "name", None) or entry.domain for entry in entries]
        for position in reversed(range(len(names))):
            if names[position] in names[:position]:
                del entries[position]
    (folder / NETWORK).write_bytes(summed.SerializeToString(deterministic=True))
    with np.load(base.folder / FINGERPRINTS) as stored:
        seen = {role: stored[role] for role in stored}
    seen["train"] = np.union1d(seen["train"], marks)
    np.savez(folder / FINGERPRINTS, allow_pickle=False, **seen)
    architecture = f"{base.manifest.architecture}, corrected"
    write_manifest(replace(base.manifest, architecture=architecture, base_model=base.folder.name), folder)


def _fit_offset(
    base: SavedModel, reader: Reader, head: Head, corrected: dict[str, str], others: Sequence[str]
) -> LinearModel:
    """Scores to add to those of `base`. `corrected` maps texts to labels of `head`."""
    texts = [*corrected, *others]
    before = np.maximum(base.predict(texts)[head.name].probabilities, 1e-9)
    targets, weights = before.copy(), np.ones((len(texts), 1))
    for row, label in enumerate(corrected.values()):
        wanted = np.array(head.labels) == label
        # A verdict that was merely confirmed is not made less certain.
        lift = max(0.0, _CERTAINTY - before[row, wanted][0]) / max(1e-9, 1 - before[row, wanted][0])
        targets[row], weights[row] = (1 - lift) * before[row] + lift * wanted, _CORRECTION_WEIGHT

    rows, ngrams = ngrams_by_text(reader.windows(texts))
    keys = np.intersect1d(ngrams[rows < len(corrected)], Learnable.of(Names(texts), reader).ordinary)
    known = np.isin(ngrams, keys)
    entries = (np.ones(known.sum(), bool), (rows[known], np.searchsorted(keys, ngrams[known])))
    present = sparse.csr_array(entries, shape=(len(texts), len(keys))).astype(float)
    # Rare n-grams are the cheapest to move, as they reach the fewest other sentences.
    rarity = np.log((1 + len(texts)) / present.sum(axis=0)) ** 2
    rarity /= np.sqrt((present[: len(corrected)] @ rarity**2).mean())
    features = present @ sparse.diags_array(rarity)

    def cost(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.log(before) + features @ flat.reshape(len(keys), -1), axis=1)
        slope = features.T @ (weights * (np.exp(logs) - targets))
        return -(weights * targets * logs).sum() + _PENALTY * flat @ flat / 2, slope.ravel() + _PENALTY * flat

    found = minimize(cost, np.zeros(len(keys) * len(head.labels)), jac=True, method="L-BFGS-B").x
    offsets = np.zeros((len(keys), base.task.width), np.float32)
    span = next(span for each, span in base.task.spans() if each.name == head.name)
    offsets[:, span] = found.reshape(len(keys), -1) * rarity[:, None] / base.manifest.rules[head.name].scale
    # With no squares and a floor of one, the sum is not divided by the text's length.
    level = np.zeros(base.task.width)
    return LinearModel(base.task, reader, keys, offsets, np.zeros_like(offsets), level + 1, level)
