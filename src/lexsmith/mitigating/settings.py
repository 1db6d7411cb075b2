"""The settings of a tuning run. Imports nothing heavy, so that the command line can show the defaults."""

import math
from dataclasses import dataclass

from lexsmith.core.errors import InputError

_MOST_PROMPTS = 1_000_000
_RANGES = {
    "steps": (1, _MOST_PROMPTS),
    "batch_size": (2, 1024),
    "rank": (1, 512),
    "checkpoints": (1, 1000),
    "dev_prompts": (16, _MOST_PROMPTS),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class Settings:
    identity: bool = True
    steps: int = 120
    batch_size: int = 8
    learning_rate: float = 1e-3
    rank: int = 8
    full_prompts: bool = False
    checkpoints: int = 4
    dev_prompts: int = 320
    tolerance: float = 0.1
    """How far the loss on general English may rise, as a share of the untuned model's."""
    beta: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(
                    f"--{name.replace('_', '-')} is {value}. Give a number from {least} to {most:,}."
                )
        if self.steps * self.batch_size > _MOST_PROMPTS:
            raise InputError(f"--steps times --batch-size is over {_MOST_PROMPTS:,} prompts. Lower one.")
        if not 0 < self.learning_rate < 1:
            raise InputError(f"--learning-rate is {self.learning_rate}. Give a number between 0 and 1.")
        if not 0 <= self.tolerance < math.inf:
            raise InputError(f"--tolerance is {self.tolerance}. Give a share, such as 0.1 for a rise of 10%.")
