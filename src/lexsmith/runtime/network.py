"""An ONNX graph that scores windows of tokens, and the base weights that adapter-only graphs share."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import must_use_cache
from lexsmith.core.predictions import Floats, Integers
from lexsmith.runtime.tokens import network_inputs

INPUT_PREFIX = "base/"
"""A graph input of this name, followed by a tensor's, is fed from the base's weights."""

_WEIGHTS_FILE = "model.safetensors"

_ONLY_FATAL_ERRORS = 4
# Larger batches multiply no faster, and hold more padding.
_ENCODER_TOKENS = 640
_UNPADDED_TOKENS = 8192


@dataclass(frozen=True, eq=False)
class BaseWeights:
    tensors: dict[str, NDArray[np.float32]]
    checksum: str


_loaded: WeakValueDictionary[Path, BaseWeights] = WeakValueDictionary()


def base_weights(name: str) -> BaseWeights:
    """From a folder, or from the model hub's cache, downloading them if need be."""
    from huggingface_hub import hf_hub_download
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        path = Path(name, _WEIGHTS_FILE).resolve()
        if not Path(name).is_dir():
            path = Path(hf_hub_download(name, _WEIGHTS_FILE, local_files_only=must_use_cache(name))).resolve()
        if (weights := _loaded.get(path)) is None:
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
            tensors = {key: value.astype(np.float32, copy=False) for key, value in load_file(path).items()}
            weights = _loaded[path] = BaseWeights(tensors, checksum)
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise InputError(
            f"An adapter-only model needs {_WEIGHTS_FILE} of {name}, from a folder or the model hub "
            f"({first_line(error)})."
        ) from error
    return weights


def _allowed_threads() -> int:
    """Zero for as many as there are cores."""
    # ONNX Runtime ignores this, by which Ray and accelerate give each process its share of the cores.
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return int(threads) if threads.isdecimal() else 0


def open_session(graph: bytes, threads: int = 0) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_ERRORS
    options.intra_op_num_threads = threads or _allowed_threads()
    # Threads that spin between batches would take the cores from the tokenizer.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, graph: bytes, base: BaseWeights | None = None) -> None:
        self._session = open_session(graph)
        names = [node.name for node in self._session.get_inputs()]
        self._one_at_a_time = self._session.get_inputs()[0].shape[0] == 1
        self._threads = _allowed_threads() or os.cpu_count() or 1
        if self._one_at_a_time and self._threads > 1:
            # One window is too little work to share, so each core reads windows of its own.
            del self._session
            self._session = open_session(graph, threads=1)
        self.base = base
        self._weights = (
            {INPUT_PREFIX + key: value for key, value in base.tensors.items() if INPUT_PREFIX + key in names}
            if base
            else {}
        )
        self._inputs = [name for name in names if name not in self._weights]
        self.width: int = self._session.get_outputs()[0].shape[1]
        self._unpadded = self._one_at_a_time and "attention_mask" not in names
        encoder_tokens = _UNPADDED_TOKENS if self._unpadded else _ENCODER_TOKENS
        self.tokens_per_batch = (
            encoder_tokens if "input_ids" in self._inputs else max(2048, 16384 // self.width)
        )

    def score(self, ids: Integers, mask: Integers) -> Floats:
        if self._one_at_a_time and len(ids) > 1:
            with ThreadPoolExecutor(self._threads) as pool:
                return np.vstack(list(pool.map(self.score, ids[:, None], mask[:, None])))
        if self._unpadded:
            # It would read the padding as text.
            ids, mask = ids[:, : mask.sum()], mask[:, : mask.sum()]
        return self._session.run(None, network_inputs(self._inputs, ids, mask) | self._weights)[0]
