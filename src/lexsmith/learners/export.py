"""Write a fitted model's files, and prove that they say what it says."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexsmith.core.errors import InputError, first_line
from lexsmith.learners.learner import Fitted
from lexsmith.runtime.manifest import ADAPTER, NETWORK, TOKENIZER
from lexsmith.runtime.network import Network
from lexsmith.runtime.shared_weights import BaseWeights

_TOLERANCE = 2e-3
_TEXTS_CHECKED = 6


def export(model: Fitted, folder: Path, texts: Sequence[str], base: BaseWeights | None = None) -> None:
    graph = checked_graph(model, texts, base)
    (folder / NETWORK).write_bytes(graph)
    (folder / TOKENIZER).write_bytes(model.reader.tokenizer.to_str().encode())
    model.save_adapter(folder / ADAPTER)


def checked_graph(model: Fitted, texts: Sequence[str], base: BaseWeights | None = None) -> bytes:
    """The model as ONNX, compared with the model on texts of several lengths, together and alone."""
    graph = model.graph(base).SerializeToString(deterministic=True)
    by_length = np.argsort([len(text) for text in texts], kind="stable")
    sample = [texts[i] for i in by_length[np.linspace(0, len(texts) - 1, _TEXTS_CHECKED, dtype=int)]]
    windows = model.reader.windows([text[:4000] for text in sample] + ["a"])
    expected = np.empty((len(windows.lengths), model.task.width))
    for batch in model.batches(windows):
        expected[batch] = model.score_batch(windows, batch)
    firsts = windows.first[:-1]
    try:
        network = Network(graph, base)
        for batch in (firsts, firsts[:3], *firsts[:, None]):
            found = network.score(*windows.padded(batch))
            np.testing.assert_allclose(found, expected[batch], rtol=_TOLERANCE, atol=_TOLERANCE)
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise InputError(
            f"This network does not give the same scores as ONNX ({first_line(error)}). Choose another."
        ) from error
    return graph
