"""Write the encoder as 8-bit ONNX that reads one window at a time."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from lexsmith.learners.graphs import OPSET
from lexsmith.runtime.tokens import Windowing
from scripts.contract_reader.encoder import TOKENS


class _OneWindow(torch.nn.Module):
    """Alone, a window has no padding. Nor can the rounding of its activations depend on other windows."""

    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, input_ids):
        return self.network(input_ids)


def windowing(tokenizer):
    first, last = (tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]"))
    return Windowing(limit=TOKENS + 64, window=TOKENS - 2, before=(first,), after=(last,))


def write_network(network, file):
    program = torch.onnx.export(
        _OneWindow(network).eval(),
        (torch.ones(1, 16, dtype=torch.long),),
        input_names=["input_ids"],
        output_names=["scores"],
        dynamic_shapes=({1: torch.export.Dim("tokens", max=512)},),
        opset_version=OPSET,
        verbose=False,
    )
    graph = program.model_proto
    # The exporter's notes name the files of the machine that it ran on.
    for entry in (graph, graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output):
        del entry.metadata_props[:]
    del graph.graph.value_info[:]
    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(graph, Path(scratch, "float.onnx"))
        quantize_dynamic(
            Path(scratch, "float.onnx"),
            file,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=[node.name for node in graph.graph.node if node.op_type == "Gemm"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            # Without VNNI, sums of 8-bit products overflow 16 bits. With 7-bit weights they cannot.
            reduce_range=True,
        )
