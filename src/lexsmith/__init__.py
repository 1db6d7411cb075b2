"""Train, apply and audit legal text classifiers on your own machine."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexsmith.core.errors import InputError, UnreadFilesError

if TYPE_CHECKING:
    from lexsmith.auditing.audit import audit
    from lexsmith.auditing.mitigation.job import mitigate
    from lexsmith.recipes.augment import augment
    from lexsmith.recipes.evaluate import evaluate
    from lexsmith.recipes.extract import extract
    from lexsmith.recipes.predict import predict
    from lexsmith.recipes.prepare import prepare
    from lexsmith.recipes.train import train
    from lexsmith.reviewing.contracts.review import review
    from lexsmith.reviewing.opinions.overrulings import overrulings
    from lexsmith.runtime.model import load
    from lexsmith.web.serve import serve

__all__ = [
    "InputError",
    "UnreadFilesError",
    "audit",
    "augment",
    "evaluate",
    "extract",
    "load",
    "mitigate",
    "overrulings",
    "predict",
    "prepare",
    "review",
    "serve",
    "train",
]

# ONNX Runtime reports to Microsoft as it starts, before any call could stop it. The hub's client reports too.
for _switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")

# Imported on first use, so that `lexsmith --help` and prediction do not pay for training.
_MODULES = {
    "audit": "lexsmith.auditing.audit",
    "augment": "lexsmith.recipes.augment",
    "evaluate": "lexsmith.recipes.evaluate",
    "extract": "lexsmith.recipes.extract",
    "load": "lexsmith.runtime.model",
    "mitigate": "lexsmith.auditing.mitigation.job",
    "overrulings": "lexsmith.reviewing.opinions.overrulings",
    "predict": "lexsmith.recipes.predict",
    "prepare": "lexsmith.recipes.prepare",
    "review": "lexsmith.reviewing.contracts.review",
    "serve": "lexsmith.web.serve",
    "train": "lexsmith.recipes.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lexsmith' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
