"""Train adapters faster on a CPU without bf16, by multiplying with the frozen weights in 8-bit integers.

That goes for the steps and for the choice of epoch. Calibration, the report and the saved model use the
weights as they are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from lexsmith.learners.graphs import integer_product_graph
from lexsmith.runtime.network import open_session

_NARROWEST_LAYER = 256

_BothWays = tuple[Tensor, Tensor]
"""A layer's weights, laid out for the forward pass and for the backward one."""


@contextmanager
def integer_products(network: nn.Module) -> Iterator[None]:
    processor = torch.cpu.get_capabilities()
    has_instructions = processor.get("avx512_vnni") and not processor.get("avx512_bf16")
    layers = [
        layer
        for layer in network.modules()
        if has_instructions
        and type(layer) is nn.Linear
        and layer.weight.is_cpu
        and not any(parameter.requires_grad for parameter in layer.parameters())
        and min(layer.weight.shape) >= _NARROWEST_LAYER
    ]
    for layer in layers:
        weights, steps = _in_integers(layer.weight)
        layer.forward = partial(_forward, layer, (weights.T.contiguous(), weights), steps.flatten())
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def _forward(layer: nn.Linear, weights: _BothWays, steps: Tensor, states: Tensor) -> Tensor:
    return _Product.apply(states.flatten(end_dim=-2), weights, steps, layer.bias).unflatten(
        0, states.shape[:-1]
    )


def _in_integers(values: Tensor) -> tuple[Tensor, Tensor]:
    """Each row has a step of its own, so that one token's large values cost the others nothing."""
    largest = torch.maximum(values.amax(dim=1, keepdim=True), -values.amin(dim=1, keepdim=True))
    steps = largest.clamp_(min=1e-20) / 127
    return (values * steps.reciprocal()).round_().to(torch.int8), steps


@cache
def _multiplier() -> Any:
    """torch has no public product of integers."""
    return open_session(integer_product_graph().SerializeToString())


def _product(values: Tensor, weights: Tensor) -> Tensor:
    integers, steps = _in_integers(values.detach())
    # The quick instructions take unsigned values, so these are counted from 128.
    given = {"values": integers.view(torch.uint8).bitwise_xor_(128).numpy(), "weights": weights.numpy()}
    sums = torch.from_numpy(_multiplier().run(None, given)[0])
    # In place: fresh memory costs as much as the arithmetic.
    return sums.view(torch.float32).copy_(sums).mul_(steps)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, states: Tensor, weights: _BothWays, steps: Tensor, bias: Tensor | None
    ) -> Tensor:
        context.weights, context.steps = weights[1], steps
        product = _product(states, weights[0])
        return product.mul_(steps) if bias is None else torch.addcmul(bias, product, steps, out=product)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return _product(gradient * context.steps, context.weights), None, None, None
