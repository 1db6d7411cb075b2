"""The one LoRA wrapper."""

from collections.abc import Sequence

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from peft.utils import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING

# Attention's query and value projections, for the encoders that peft has no entry for.
_QUERY_AND_VALUE = {"mpnet": ["q", "v"], "distilbert": ["q_lin", "v_lin"], "longformer": ["query", "value"]}


def with_lora(
    model: torch.nn.Module,
    rank: int = 8,
    alpha: int = 16,
    dropout: float = 0.05,
    task_type: str | None = None,
    targets: Sequence[str] | str | None = None,
) -> PeftModel:
    """Freeze a transformers model and add adapters. Seed torch first: they start at random."""
    kind = model.config.model_type
    usual = _QUERY_AND_VALUE.get(kind) or TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING.get(kind)
    config = LoraConfig(
        r=rank,
        lora_alpha=alpha,
        lora_dropout=dropout,
        task_type=task_type,
        target_modules=targets or usual or "all-linear",
    )
    # Dropout inside frozen layers costs a CPU a sixth of each step.
    for layer in model.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0
    return get_peft_model(model, config)
