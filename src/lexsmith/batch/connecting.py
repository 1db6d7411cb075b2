"""Start a private Ray on this machine, or join the user's cluster."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

from lexsmith.core.errors import InputError, first_line

LOCAL = "local"

# Ray reads these as it is imported, and hands them on to the processes that it starts.
_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
}
# Loopback alone, whatever the name of this setting suggests, and closed to the machine's other users.
_PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A program that has called `ray.init` itself keeps its own connection."""
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, _QUIET | (_PRIVATE if address == LOCAL else {})))
        import ray

        if not ray.is_initialized():
            options = _private_node(stack) if address == LOCAL else {}
            stack.callback(ray.shutdown)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
            except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
                raise InputError(
                    f"--ray {address}: could not connect ({first_line(error)}). "
                    "Give the head node's HOST:PORT, or no address to use this machine alone."
                ) from error
        yield


def _private_node(stack: ExitStack) -> dict[str, Any]:
    # With usage reporting and the dashboard both off, Ray still starts a server that asks the clouds'
    # metadata addresses where it is running. No setting stops that.
    stack.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
    # In case Ray was imported before the environment was set.
    stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    # Ray may spill users' text here. Its sockets need a shorter path than macOS's TMPDIR.
    parent = "/tmp" if os.name == "posix" else None
    folder = stack.enter_context(
        TemporaryDirectory(prefix="lexsmith-", dir=parent, ignore_cleanup_errors=True)
    )
    return {"include_dashboard": False, "_temp_dir": folder}
