"""Train, apply and audit legal text classifiers on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexsmith.core.errors import InputError

if TYPE_CHECKING:
    from lexsmith.recipes.evaluate import evaluate
    from lexsmith.recipes.predict import predict
    from lexsmith.recipes.train import train
    from lexsmith.runtime.model import load

__all__ = ["InputError", "evaluate", "load", "predict", "train"]

# Imported on first use, so that `lexsmith --help` and prediction do not pay for training.
_MODULES = {
    "evaluate": "lexsmith.recipes.evaluate",
    "load": "lexsmith.runtime.model",
    "predict": "lexsmith.recipes.predict",
    "train": "lexsmith.recipes.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lexsmith' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
