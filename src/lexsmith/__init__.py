"""Train, apply and audit legal text classifiers on your own machine."""

import os

import lazy_loader

# ONNX Runtime reports to Microsoft as it starts, before any call could stop it. The hub's client reports too.
for _switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")

# The names in `__init__.pyi` are imported on first use, so that a review does not pay for training.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
