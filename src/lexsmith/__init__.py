"""Train, apply and audit legal text classifiers on your own machine."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexsmith.core.errors import InputError, UnreadFilesError

if TYPE_CHECKING:
    from lexsmith.auditing.audit import audit
    from lexsmith.augmenting.augment import augment
    from lexsmith.evaluation.evaluate import evaluate
    from lexsmith.indictments.extract import extract
    from lexsmith.mitigating.job import mitigate
    from lexsmith.predicting.predict import predict
    from lexsmith.reviewing.contracts.review import review
    from lexsmith.reviewing.opinions.overrulings import overrulings
    from lexsmith.runtime.model import load
    from lexsmith.tables.prepare import prepare
    from lexsmith.training.train import train
    from lexsmith.workbench.server.serve import serve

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
    "augment": "lexsmith.augmenting.augment",
    "evaluate": "lexsmith.evaluation.evaluate",
    "extract": "lexsmith.indictments.extract",
    "load": "lexsmith.runtime.model",
    "mitigate": "lexsmith.mitigating.job",
    "overrulings": "lexsmith.reviewing.opinions.overrulings",
    "predict": "lexsmith.predicting.predict",
    "prepare": "lexsmith.tables.prepare",
    "review": "lexsmith.reviewing.contracts.review",
    "serve": "lexsmith.workbench.server.serve",
    "train": "lexsmith.training.train",
    "citations": "lexsmith.reviewing.opinions.citations",
    "TextClassifier": "lexsmith.training.classifier",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lexsmith' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
