"""Load a transformers model, and merge an adapter into it."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.hub import loading_options
from lexsmith.language_models.network import Network
from lexsmith.language_models.source import Source

LOADING_ERRORS = (OSError, ValueError, KeyError, TypeError, RuntimeError, ImportError, SafetensorError)


def load_network(source: Source, adapter: Path | None = None) -> Network:
    if any("Classification" in name or "MaskedLM" in name for name in source.architectures()):
        raise _not_generative(source)
    kind = transformers.AutoModelForSeq2SeqLM if source.has_encoder() else transformers.AutoModelForCausalLM
    module, tokenizer = load_whole(source, kind)
    if not source.has_encoder() and type(module.config) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        raise _not_generative(source)
    if adapter:
        module = _merged(module, adapter, source)
    return Network(module.to("cuda" if torch.cuda.is_available() else "cpu").eval(), tokenizer)


def speed_up_products(network: Network) -> Network:
    """For answering only, as no gradients flow. The arithmetic stays fp32."""
    for parent, name, layer in _frozen_layers(network.module.requires_grad_(False)):
        setattr(parent, name, _OneDnnLinear(layer))
    return network


def speed_up_frozen_products(network: Network) -> None:
    """For tuning an adapter, which leaves the model's own weights as they are."""
    for parent, name, layer in _frozen_layers(network.module):
        setattr(parent, name, _FrozenLinear(layer))


def _frozen_layers(module: Any) -> Iterator[tuple[torch.nn.Module, str, torch.nn.Linear]]:
    """Those that oneDNN can take over. On AMD processors it multiplies twice as fast as torch's default."""
    has_one_dnn = (
        torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability()[:3] == "AVX"
    )
    if has_one_dnn and module.device.type == "cpu":
        for parent in [each for each in module.modules() if type(each) is not torch.nn.Linear]:
            for name, child in parent.named_children():
                if type(child) is torch.nn.Linear and not child.weight.requires_grad:
                    yield parent, name, child


class _OneDnnLinear(torch.nn.Module):
    def __init__(self, linear: "torch.nn.Linear | _FrozenLinear") -> None:
        super().__init__()
        self.weight = linear.weight.detach().to_mkldnn()
        self.bias = None if linear.bias is None else linear.bias.detach().to_mkldnn()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]).to_mkldnn()
        return (
            torch.nn.functional.linear(rows, self.weight, self.bias).to_dense().view(*inputs.shape[:-1], -1)
        )


class _FrozenLinear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    @cached_property
    def _halved(self) -> torch.Tensor:
        """Autocast would convert a frozen weight again at every step."""
        return self.weight.bfloat16()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not torch.is_grad_enabled():
            return _OneDnnLinear(self)(inputs)
        weight = self._halved if torch.is_autocast_enabled("cpu") else self.weight
        return torch.nn.functional.linear(inputs, weight, self.bias)


def load_whole(source: Source, kind: Any) -> tuple[Any, Any]:
    """With its tokenizer. Always in fp32: half precision moves log-odds by more than identities do."""
    options = loading_options(source.name, source.revision)
    try:
        config = transformers.AutoConfig.from_pretrained(source.name, **options)
        if getattr(config, "dense_act_fn", None) == "gelu_new":
            # The same function, as one operation instead of eight.
            config.dense_act_fn = "gelu_pytorch_tanh"
        tokenizer = transformers.AutoTokenizer.from_pretrained(source.name, **options)
        module, loaded = kind.from_pretrained(
            source.name, config=config, dtype=torch.float32, output_loading_info=True, **options
        )
    except LOADING_ERRORS as error:
        raise InputError(f"hf:{source} could not be loaded: {first_line(error)}") from error
    if missing := sorted(loaded["missing_keys"]):
        raise InputError(
            f"hf:{source} lacks {len(missing)} of its tensors, such as {missing[0]}, which would be random. "
            "Download or save the model again."
        )
    return module, tokenizer


def _not_generative(source: Source) -> InputError:
    return InputError(
        f"hf:{source} does not write text. Name a causal or sequence-to-sequence language model. "
        "A sequence classifier can be audited with --data FILE."
    )


def _merged(module: torch.nn.Module, adapter: Path, source: Source) -> torch.nn.Module:
    from peft import PeftModel

    try:
        with warnings.catch_warnings():
            # PEFT only warns of layers that the adapter has no weights for.
            warnings.filterwarnings("error", message=".*missing adapter keys")
            # It says this of Flan-T5, whose embeddings were never tied.
            warnings.filterwarnings("ignore", message="Input and output embeddings are no longer tied")
            return PeftModel.from_pretrained(module, str(adapter)).merge_and_unload()
    except (*LOADING_ERRORS, AttributeError, UserWarning) as error:
        raise InputError(
            f"{adapter} is not a LoRA adapter of hf:{source} ({first_line(error)}). "
            "Name the model that it was tuned from."
        ) from error
