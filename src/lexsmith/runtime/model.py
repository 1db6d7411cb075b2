"""A saved model."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from lexsmith.core.errors import InputError, did_you_mean, first_line
from lexsmith.core.predictions import Flags, Predictions
from lexsmith.core.progress import track
from lexsmith.core.task import Task
from lexsmith.runtime.decisions import BaseRate, Rule, at_precision, rules_at
from lexsmith.runtime.familiarity import FAMILIAR, Familiarity
from lexsmith.runtime.manifest import (
    BASELINE,
    FINGERPRINTS,
    NETWORK,
    TOKENIZER,
    Folder,
    Manifest,
    invalid,
    read_checked,
    read_manifest,
    zipped_folder,
)
from lexsmith.runtime.names import nameless_fingerprints
from lexsmith.runtime.network import BaseWeights, Network, base_weights
from lexsmith.runtime.tokens import Reader, score_texts
from lexsmith.tables.fingerprints import fingerprints

BUILT_IN = Path(__file__).parents[1] / "builtin"
REPORT = "report.json"
REPORT_PAGE = "report.html"


class SavedModel:
    """A model, ready to predict. Use `load`."""

    def __init__(
        self, folder: Path, base_rate: BaseRate | None = None, archive: bytes | None = None, part: str = ""
    ) -> None:
        """`folder` may be a ZIP file, or just the name of one whose content is `archive`."""
        self.folder, self.base_rate, self.archive, self._part = folder, base_rate, archive, part
        is_zipped = archive or folder.is_file()
        files: Folder = zipped_folder(archive or folder, folder) if is_zipped else folder
        self._files = files = files / part if part else files
        self.manifest = read_manifest(files)
        self.rules: Mapping[str, Rule] = rules_at(base_rate, self.manifest.rules, self.task)
        graph, vocabulary = self.read(NETWORK), self.read(TOKENIZER)
        base = _base_of(self.manifest, folder)
        try:
            self._network = Network(graph, base)
            self._reader = Reader(Tokenizer.from_buffer(vocabulary), self.manifest.windowing)
        except Exception as error:  # Neither library's errors share a narrower base class.
            raise InputError(
                f"{folder}: the files match their checksums, but the installed onnxruntime or tokenizers "
                f"cannot open them ({first_line(error)}). Install lexsmith again, in a new environment."
            ) from error
        if self._network.width != self.task.width:
            raise invalid(folder, "its labels are not those of the network")
        can_tell = FAMILIAR in self.manifest.checksums
        self._familiarity = Familiarity.from_bytes(self.read(FAMILIAR)) if can_tell else None

    def __repr__(self) -> str:
        return f"<SavedModel: {self.folder}, {self.manifest.architecture}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the folder for itself."""
        return SavedModel, (self.folder.absolute(), self.base_rate, self.archive, self._part)

    @property
    def task(self) -> Task:
        return self.manifest.task

    @property
    def size_bytes(self) -> int:
        """Of the whole folder."""
        if isinstance(self._files, Path):
            return sum(path.stat().st_size for path in self._files.rglob("*") if path.is_file())
        return sum(entry.file_size for entry in self._files.root.infolist())

    def predict(self, texts: Sequence[str], precision: float | None = None) -> Predictions:
        """With `precision`, it abstains where it must for that share of its answers to be right."""
        if isinstance(texts, str):
            raise InputError("predict takes a list of texts. For one text, pass [text].")
        windows = self._reader.windows(texts)
        batches = track(list(windows.batches(self._network.tokens_per_batch)), "Predicting")
        scores = score_texts(
            windows, ((b, self._network.score(*windows.padded(b))) for b in batches), self.task
        )
        scores = self.manifest.agreement.apply(scores, self.task)
        empty = np.array([not text.strip() for text in texts], dtype=bool)
        known = self._familiarity
        unfamiliar = known.lacking(texts, self._reader, windows) & ~empty if known else None
        predictions = {
            head.name: replace(
                self.rules[head.name].apply(scores[:, span], head, empty), unfamiliar=unfamiliar
            )
            for head, span in self.task.spans()
        }
        return predictions if precision is None else at_precision(predictions, self.rules, precision)

    def read(self, name: str) -> bytes:
        """One of the folder's files, once it has matched its checksum."""
        return read_checked(self._files, name, self.manifest)

    def has_seen(self, texts: Sequence[str]) -> dict[str, Flags]:
        """Which texts were among the model's `train`, `dev` and `unlabeled` rows."""
        # Older formats hold the fingerprints of whole texts.
        whole, nameless = fingerprints(texts), nameless_fingerprints(texts)
        with np.load(io.BytesIO(self.read(FINGERPRINTS))) as seen:
            return {role: np.isin(whole, seen[role]) | np.isin(nameless, seen[role]) for role in seen}

    def baseline(self, base_rate: BaseRate | None = None) -> "SavedModel | None":
        """Plain TF-IDF, fitted on the same labelled rows, if the folder has it."""
        has_one = (self._files / BASELINE).exists()
        return SavedModel(self.folder, base_rate, self.archive, BASELINE) if has_one else None


def _base_of(manifest: Manifest, folder: Path) -> BaseWeights | None:
    if not manifest.base_checksum:
        return None
    base = base_weights(str(manifest.base_model))
    if base.checksum != manifest.base_checksum:
        raise InputError(
            f"{folder}: {manifest.base_model} no longer has the weights that this adapter was trained on."
        )
    return base


def load(model: str | Path | SavedModel, base_rate: BaseRate | None = None) -> SavedModel:
    """Open a model folder, its ZIP file or a built-in model. `base_rate` says how common the labels are."""
    if isinstance(model, SavedModel):
        return model if base_rate is None else SavedModel(model.folder, base_rate, model.archive)
    folder = Path(model)
    built_in = sorted(path.parent.name for path in BUILT_IN.glob(f"*/{NETWORK}"))
    # A folder of documents called `contracts` must not hide the built-in model.
    if model in built_in and not (folder / NETWORK).exists():
        folder = BUILT_IN / folder
    if not folder.exists():
        hint = did_you_mean(str(model), built_in) or f" The built-in models are {', '.join(built_in)}."
        raise InputError(f"{model}: no such model folder.{hint}")
    return (
        _built_in(folder)
        if folder.parent == BUILT_IN and base_rate is None
        else SavedModel(folder, base_rate)
    )


@cache
def _built_in(folder: Path) -> SavedModel:
    """These never change, so all who need one share it."""
    return SavedModel(folder)
