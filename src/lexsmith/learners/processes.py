"""Work shared among the processes of `accelerate launch`. With one process, each function is a plain call.

Every process runs the same code on the same data, and must reach these functions in the same order.
"""

import atexit
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log

T = TypeVar("T")
Items = TypeVar("Items", bound=Any)

# The others wait while the main process asks a language model about every text.
_LONGEST_WAIT = timedelta(days=2)
_alone = ContextVar("alone", default=False)


@cache
def _launched() -> Any:
    # Every launcher of accelerate sets this.
    if "ACCELERATE_MIXED_PRECISION" not in os.environ:
        return None
    # Imported after the group is made, this keeps it in default arguments, and it can never be destroyed.
    import torch.distributed.nn
    from accelerate import PartialState

    state = PartialState(cpu=not torch.cuda.is_available(), timeout=_LONGEST_WAIT)
    # Otherwise Gloo's threads outlive the interpreter, and now and then abort a job that has succeeded.
    atexit.register(state.destroy_process_group)
    if not state.is_main_process:
        log.setLevel(logging.ERROR)
    return state


def process_count() -> int:
    return 1 if _alone.get() or _launched() is None else _launched().num_processes


def process_index() -> int:
    return 0 if process_count() == 1 else _launched().process_index


def own_share(items: Items) -> Items:
    """A slice. The shares differ by an item at most, and none is padded with repeats."""
    index, count = process_index(), process_count()
    return items[len(items) * index // count : len(items) * (index + 1) // count]


def gathered(own: Iterable[T]) -> list[T]:
    """The items of all processes, in the processes' order."""
    if process_count() == 1:
        return list(own)
    from accelerate.utils import gather_object

    return gather_object(list(own))


def on_main(work: Callable[[], T]) -> T:
    """The main process does the work by itself. All get its result, or its `InputError`."""
    if process_count() == 1:
        return work()
    from accelerate.utils import broadcast_object_list

    outcome: list[Any] = [None, None]
    if process_index() == 0:
        token = _alone.set(True)
        try:
            outcome[0] = work()
        except InputError as error:
            outcome[1] = str(error)
        finally:
            _alone.reset(token)
    result, failure = broadcast_object_list(outcome)
    if failure is not None:
        raise InputError(failure)
    return result


def sum_gradients(parameters: Sequence[Any]) -> None:
    if process_count() == 1:
        return
    import torch

    own = [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]
    total = torch.cat([gradient.flatten() for gradient in own])
    torch.distributed.all_reduce(total)
    for parameter, gradient in zip(parameters, total.split([each.numel() for each in own]), strict=True):
        parameter.grad = gradient.view_as(parameter)
