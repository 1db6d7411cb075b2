"""From a torch network to ONNX, with its weights rounded so that they are cheap to store."""

import logging
import warnings

import onnx
import torch

from lexsmith.core.errors import InputError, first_line
from lexsmith.learners.graphs import (
    OPSET,
    store_compactly,
    with_weights_transposed,
    without_base_weights,
)
from lexsmith.runtime.network import BaseWeights
from lexsmith.runtime.tokens import Reader


def traced_graph(
    network: torch.nn.Module, reader: Reader, width: int, base: BaseWeights | None = None
) -> onnx.ModelProto:
    """Of a network that takes token ids and an attention mask. It is left on the CPU."""
    windows = reader.windows(["the court held that the party shall pay", "the", "the party"])
    is_fixed = bool(reader.windowing.width)
    example = tuple(map(torch.from_numpy, windows.padded(windows.first[: 1 if is_fixed else -1])))
    free = {0: "windows", 1: "tokens"}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(), torch.no_grad():
            # The check of the finished graph is what counts.
            warnings.simplefilter("ignore")
            program = torch.onnx.export(
                network.cpu().eval(),
                example,
                input_names=["input_ids", "attention_mask"],
                output_names=["scores"],
                dynamic_shapes=None if is_fixed else (free, free),
                opset_version=OPSET,
                # That doubles the time of an export, and ONNX Runtime optimises the graph as it loads it.
                optimize=False,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise InputError(
            f"This network cannot be saved as ONNX ({first_line(error.__cause__ or error)}). Choose another."
        ) from error
    model = program.model_proto
    # The exporter records stack traces, with the paths of the user's folders.
    graph = model.graph
    for part in (model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output):
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    graph.output[0].type.tensor_type.shape.dim[1].dim_value = width
    return store_compactly(without_base_weights(model, base) if base else with_weights_transposed(model))


@torch.no_grad()
def round_to_half(network: torch.nn.Module) -> None:
    for parameter in network.parameters():
        parameter.copy_(parameter.half())
