"""The weights of a base encoder, loaded once for all the adapter-only models that run on it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import must_use_cache

INPUT_PREFIX = "base/"
"""A graph input of this name, followed by a tensor's, is fed from the base's weights."""

_WEIGHTS_FILE = "model.safetensors"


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
