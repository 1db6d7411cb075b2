"""Start a private Ray on this machine, or join the user's cluster."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

from lexsmith.core.errors import InputError, first_line

LOCAL = "local"

# Ray reads these as it is imported, and hands them on to the processes that it starts.
_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
}
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_TOKEN = secrets.token_hex(32)


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A program that has called `ray.init` itself keeps its own connection."""
    private = _LOOPBACK_ONLY | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": _TOKEN}
    with mock.patch.dict(os.environ, _QUIET | (private if address == LOCAL else {})):
        import ray

        if ray.is_initialized():
            yield
            return
        try:
            _connect(address)
            yield
        finally:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray

    with ExitStack() as changes:
        options = {"include_dashboard": False} if address == LOCAL else {}
        if address == LOCAL:
            # With usage reporting and the dashboard both off, Ray still starts a server that asks the
            # clouds' metadata addresses where it is running. No setting stops that.
            changes.enter_context(mock.patch("ray._private.node.Node.start_api_server"))
            changes.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise InputError(
                f"--ray {address}: no Ray answers there ({first_line(error)}). "
                "Give the head node's HOST:PORT, or no address to use this machine alone."
            ) from error
