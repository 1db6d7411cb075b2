"""Each check is a function from a `Contract` to findings, in a file of its own."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from lexsmith.reviewing.contracts.contract import Contract

if TYPE_CHECKING:
    from lexsmith.reviewing.contracts.findings import Finding

Check = Callable[[Contract], Iterable["Finding"]]
