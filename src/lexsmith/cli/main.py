"""The `lexsmith` command."""

import logging
import os
import signal
import sys

import typer

from lexsmith.core.errors import InputError
from lexsmith.core.progress import log

app = typer.Typer(
    help="Train, apply and audit legal text classifiers on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _show_notices() -> None:
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    log.propagate = False


def main() -> None:
    # Unwinding on SIGTERM lets half-written outputs be removed, as on Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        app(prog_name="lexsmith")
    except InputError as error:
        print(f"error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # Standard output may be what failed: keep the interpreter from flushing it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
