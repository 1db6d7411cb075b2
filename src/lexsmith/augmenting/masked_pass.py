"""A masked language model's pass, without the work whose results no mask needs."""

from contextlib import ExitStack
from typing import Any

import torch

# In these, the last three linear layers come after the last attention, and so see each token by itself.
_KNOWN_LAYOUTS = ("bert", "distilbert", "roberta", "xlm-roberta")


@torch.inference_mode()
def logits_at(masks: torch.Tensor, network: Any, ids: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
    """A row for each position that is true in `masks`, and a column for each token of the vocabulary."""

    def narrowed(_module: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0][masks]

    def widened(_module: Any, _inputs: Any, output: torch.Tensor) -> torch.Tensor:
        return output.new_zeros(*masks.shape, output.shape[-1]).index_put_((masks,), output)

    def masks_only(_module: Any, _inputs: Any, output: Any) -> Any:
        output.last_hidden_state = output.last_hidden_state[masks][None]
        return output

    layers = [layer for layer in network.base_model.modules() if isinstance(layer, torch.nn.Linear)]
    with ExitStack() as hooks:
        hooks.enter_context(network.base_model.register_forward_hook(masks_only))
        if network.config.model_type in _KNOWN_LAYOUTS:
            attention_out, expansion, contraction = layers[-3:]
            for first, last in ((attention_out, attention_out), (expansion, contraction)):
                hooks.enter_context(first.register_forward_pre_hook(narrowed))
                hooks.enter_context(last.register_forward_hook(widened))
        return network(input_ids=ids, attention_mask=attended.long()).logits[0]
