"""Make a network's weights cheap to store, before any score is computed with them."""

import torch

from lexsmith.learners.graphs import PALETTE_SIZE, SMALL_TENSOR

_SAMPLE = 50_000
_ITERATIONS = 30


@torch.no_grad()
def round_to_half(network: torch.nn.Module) -> None:
    for parameter in network.parameters():
        parameter.copy_(parameter.half())


@torch.no_grad()
def round_to_palette(network: torch.nn.Module) -> None:
    """Each matrix keeps the 16 values that stand best for it (Lloyd's method): four bits a weight."""
    for matrix in network.parameters():
        if matrix.ndim < 2 or matrix.numel() < SMALL_TENSOR:
            continue
        # An odd stride meets every column.
        sample = matrix.flatten()[:: matrix.numel() // _SAMPLE | 1].contiguous()
        ends = (sample.mean() + torch.tensor([-3, 3]) * sample.std()).clamp(sample.min(), sample.max())
        palette = torch.linspace(*ends, PALETTE_SIZE)
        for _ in range(_ITERATIONS):
            nearest = _nearest(sample, palette)
            counts = torch.bincount(nearest, minlength=PALETTE_SIZE)
            palette = torch.where(counts > 0, torch.bincount(nearest, sample, PALETTE_SIZE) / counts, palette)
        matrix.copy_(palette[_nearest(matrix, palette)])


def _nearest(values: torch.Tensor, palette: torch.Tensor) -> torch.Tensor:
    return torch.bucketize(values, (palette[1:] + palette[:-1]) / 2)
