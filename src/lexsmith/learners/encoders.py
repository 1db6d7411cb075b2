"""Hugging Face encoders."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import loading_options
from lexsmith.learners.vocabulary import window_sizes
from lexsmith.runtime.tokenising import Tokenising
from lexsmith.runtime.tokens import Reader, Windowing

_MAX_PARAMETERS = 500_000_000


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, RuntimeError, ImportError, SafetensorError) as error:
        raise InputError(
            f"Could not load the encoder {name} from a folder or the model hub ({first_line(error)}). "
            "Check the name and the connection, or train offline with --model linear."
        ) from error


def _config(name: str) -> Any:
    with _loading(name):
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
    with _loading(name):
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


def encoder_reader(
    name: str, config: Any, texts: Sequence[str], max_length: int | None, script: str | None
) -> Reader:
    with _loading(name):
        wrapper = transformers.AutoTokenizer.from_pretrained(name, **loading_options(name))
    if not wrapper.is_fast:
        raise InputError(f"{name} has no tokenizer.json, which prediction needs. Choose another encoder.")
    tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    probe = tokenizer.encode("a")
    inside = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
    before, after = tuple(probe.ids[: inside[0]]), tuple(probe.ids[inside[-1] + 1 :])
    # RoBERTa and its kin spend two positions on padding.
    positions = getattr(config, "max_position_embeddings", 514) - 2
    room = min(positions, wrapper.model_max_length) - len(before) - len(after)
    limit, window = window_sizes(Tokenising(tokenizer), texts, min(room, max_length or room))
    width = 0
    if blocks := getattr(config, "attention_window", None):
        # Longformer attends in blocks, whose number becomes a constant of the ONNX graph.
        block, specials = max(blocks) if isinstance(blocks, list) else blocks, len(before) + len(after)
        width = block * min(-(-(limit + specials) // block), positions // block)
        limit, window = min(limit, width - specials), min(window, width - specials)
    return Reader(
        tokenizer, Windowing(limit, window, before, after, wrapper.pad_token_id or 0, width, script)
    )


def mean_pooled(encoder: torch.nn.Module, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(dim=1) / weights.sum(dim=1)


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
        return self.heads(self.dropout(mean_pooled(self.encoder, input_ids, attention_mask)))
