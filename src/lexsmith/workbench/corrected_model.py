"""The model folder of a built-in model with a person's corrections. Needs the train extra."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from tokenizers import Tokenizer

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log
from lexsmith.evaluation.page import render_page
from lexsmith.learners.graphs import sum_of_graphs
from lexsmith.learners.linear import LinearModel
from lexsmith.reviewing.contracts.reader.reader import CORRECTIONS, holds_reader
from lexsmith.runtime.manifest import FINGERPRINTS, MANIFEST, NETWORK, TOKENIZER, write_manifest
from lexsmith.runtime.model import BUILT_IN, REPORT, REPORT_PAGE, SavedModel
from lexsmith.runtime.names import nameless_fingerprints
from lexsmith.runtime.tokens import Reader
from lexsmith.workbench.offsets import fit_offset
from lexsmith.workbench.schemes import label_for

_CARD = """# {base}, corrected

The built-in `{base}` model of lexsmith, with an offset fitted to verdicts given in the workbench.
{summary}

This folder holds no sentence and no name, but its weights reveal ordinary words and pairs of words of the
corrected sentences. The rest of this card describes the built-in model.

"""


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
    _save(before, fit_offset(before, reader, head, labels, others), labels, folder)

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
