"""Hugging Face encoders."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from lexsmith.core.errors import InputError
from lexsmith.core.hub import loading_options
from lexsmith.core.predictions import Floats
from lexsmith.learners.published import framed_reader, loading
from lexsmith.runtime.tokens import Reader

_MAX_PARAMETERS = 500_000_000


def _config(name: str) -> Any:
    with loading(name):
        return transformers.AutoConfig.from_pretrained(name, **loading_options(name))


def writes_text(name: str) -> bool:
    config = _config(name)
    is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    return config.is_encoder_decoder or (
        type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and not is_masked
    )


def encoder_config(name: str) -> Any:
    config = _config(name)
    if config.is_encoder_decoder:
        raise InputError(f"{name} is a sequence-to-sequence model. Name an encoder, such as BERT or RoBERTa.")
    return config


def load_encoder(name: str, config: Any) -> torch.nn.Module:
    with loading(name):
        encoder, loaded = transformers.AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            attn_implementation="eager",
            output_loading_info=True,
            **loading_options(name),
        )
    # Many checkpoints have no pooler, whose output is never used here.
    if missing := sorted(key for key in loaded["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(
            f"The checkpoint of {name} lacks {len(missing)} of the encoder's tensors, such as {missing[0]}, "
            "which would be random. Download or copy it again, or choose another encoder."
        )
    if encoder.num_parameters() > _MAX_PARAMETERS:
        raise InputError(f"{name} has over 500 million parameters, more than one ONNX file holds.")
    if config.model_type == "longformer":
        # No token attends globally here. Told so, the layers lose a branch that the exporter cannot follow.
        for layer in encoder.encoder.layer:
            layer.register_forward_pre_hook(_without_global_attention, with_kwargs=True)
    return encoder


def _without_global_attention(_layer: Any, arguments: Any, keywords: dict[str, Any]) -> Any:
    return arguments, keywords | {"is_global_attn": False}


def converted(name: str) -> tuple[Tokenizer, dict[str, Floats]]:
    """The tokenizer and tensors of an encoder that is published only in formats that need transformers."""
    tensors = load_encoder(name, encoder_config(name)).state_dict()
    return _tokenizer(name)[0], {key: value.numpy() for key, value in tensors.items()}


def _tokenizer(name: str) -> tuple[Tokenizer, Any]:
    with loading(name):
        wrapper = transformers.AutoTokenizer.from_pretrained(name, **loading_options(name))
    if not wrapper.is_fast:
        raise InputError(f"{name} has no tokenizer.json, which prediction needs. Choose another encoder.")
    return Tokenizer.from_str(wrapper.backend_tokenizer.to_str()), wrapper


def encoder_reader(
    name: str, config: Any, texts: Sequence[str], max_length: int | None, script: str | None
) -> Reader:
    tokenizer, wrapper = _tokenizer(name)
    # RoBERTa and its kin spend two positions on padding.
    positions = getattr(config, "max_position_embeddings", 514) - 2
    own = framed_reader(
        tokenizer, min(positions, wrapper.model_max_length), texts, max_length, script
    ).windowing
    if blocks := getattr(config, "attention_window", None):
        # Longformer attends in blocks, whose number becomes a constant of the ONNX graph.
        block, specials = max(blocks) if isinstance(blocks, list) else blocks, len(own.before + own.after)
        width = block * min(-(-(own.limit + specials) // block), positions // block)
        limit, window = min(own.limit, width - specials), min(own.window, width - specials)
        own = replace(own, limit=limit, window=window, width=width)
    return Reader(tokenizer, replace(own, padding=wrapper.pad_token_id or 0))


class EncoderClassifier(torch.nn.Module):
    """One encoder, with the heads side by side in one output layer."""

    def __init__(self, encoder: torch.nn.Module, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        # Tuned, this table would show anyone who has the original which tokens the texts held.
        encoder.get_input_embeddings().requires_grad_(False)
        self.dropout = torch.nn.Dropout(0.1)
        self.heads = torch.nn.Linear(encoder.config.hidden_size, width)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state.float()
        weights = attention_mask.unsqueeze(-1).float()
        return self.heads(self.dropout((states * weights).sum(dim=1) / weights.sum(dim=1)))
