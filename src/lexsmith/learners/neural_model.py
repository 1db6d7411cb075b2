"""A torch network as a fitted model."""

import copy
from dataclasses import dataclass
from pathlib import Path

import torch
from onnx import ModelProto
from peft import PeftModel
from safetensors.torch import save_file

from lexsmith.core.predictions import Floats, Integers
from lexsmith.learners.learner import Fitted
from lexsmith.learners.tracing import traced_graph
from lexsmith.runtime.shared_weights import BaseWeights
from lexsmith.runtime.tokens import Windows


@dataclass
class NeuralModel(Fitted):
    network: torch.nn.Module
    half_precision: bool

    def forward(self, windows: Windows, batch: Integers) -> torch.Tensor:
        device = next(self.network.parameters()).device
        return self.network(*(torch.from_numpy(array).to(device) for array in windows.padded(batch))).float()

    def score_batch(self, windows: Windows, batch: Integers) -> Floats:
        with torch.no_grad():
            return self.forward(windows, batch).cpu().numpy()

    def graph(self, base: BaseWeights | None = None) -> ModelProto:
        network = copy.deepcopy(self.network)
        if base is None and isinstance(getattr(network, "encoder", None), PeftModel):
            network.encoder = network.encoder.merge_and_unload()
        return traced_graph(network, self.reader, self.task.width, base)

    def weight_bytes(self) -> int:
        return (2 if self.half_precision else 4) * sum(value.numel() for value in self.network.parameters())

    def save_adapter(self, folder: Path) -> None:
        if isinstance(getattr(self.network, "encoder", None), PeftModel):
            self.network.encoder.save_pretrained(folder, save_embedding_layers=False)
            (folder / "README.md").unlink(missing_ok=True)
            save_file(self.network.heads.state_dict(), folder / "heads.safetensors")
