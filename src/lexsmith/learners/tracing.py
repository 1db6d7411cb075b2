"""From a torch network to ONNX."""

import io
import warnings

import onnx
import torch

from lexsmith.core.errors import InputError, first_line
from lexsmith.learners.graphs import OPSET, store_compactly, without_base_weights
from lexsmith.runtime.shared_weights import BaseWeights
from lexsmith.runtime.tokens import Reader


def traced_graph(
    network: torch.nn.Module, reader: Reader, width: int, base: BaseWeights | None = None
) -> onnx.ModelProto:
    """Of a network that takes token ids and an attention mask. It is left on the CPU."""
    windows = reader.windows(["the court held that the party shall pay", "the"])
    is_fixed = bool(reader.windowing.width)
    example = tuple(map(torch.from_numpy, windows.padded(windows.first[: 1 if is_fixed else -1])))
    free = {0: "windows", 1: "tokens"}
    free_axes = {"input_ids": free, "attention_mask": free, "scores": {0: "windows"}}
    buffer = io.BytesIO()
    try:
        with warnings.catch_warnings():
            # The tracer warns of every Python branch; the check of the finished graph is what counts.
            warnings.simplefilter("ignore")
            # The newer exporter takes many times as long, and unrolls recurrent layers.
            torch.onnx.export(
                network.cpu().eval(),
                example,
                buffer,
                dynamo=False,
                # Folding transposes weights, which would no longer match the base's.
                do_constant_folding=base is None,
                opset_version=OPSET,
                input_names=["input_ids", "attention_mask"],
                output_names=["scores"],
                dynamic_axes=None if is_fixed else free_axes,
            )
    except RuntimeError as error:
        raise InputError(
            f"This network cannot be saved as ONNX ({first_line(error)}). Choose another."
        ) from error
    model = onnx.load_from_string(buffer.getvalue())
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = width
    return store_compactly(without_base_weights(model, base) if base else model)
