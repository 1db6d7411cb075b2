"""The `lexsmith` command."""

import io
import logging
import os
import re
import signal
import sys
from itertools import pairwise
from typing import Annotated

import typer

from lexsmith.cli.audit import audit
from lexsmith.cli.augment import augment
from lexsmith.cli.citations import citations
from lexsmith.cli.compare import compare
from lexsmith.cli.evaluate import evaluate
from lexsmith.cli.extract import extract
from lexsmith.cli.mitigate import mitigate
from lexsmith.cli.overrulings import overrulings
from lexsmith.cli.predict import predict
from lexsmith.cli.prepare import prepare
from lexsmith.cli.review import review
from lexsmith.cli.serve import serve
from lexsmith.cli.train import train
from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.progress import log

_RAY_ADDRESS = re.compile(r"auto|local|ray://.+|.+:\d+")

app = typer.Typer(
    help="Train, apply and audit legal text classifiers on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    train,
    predict,
    evaluate,
    augment,
    prepare,
    review,
    compare,
    overrulings,
    citations,
    audit,
    mitigate,
    extract,
    serve,
):
    app.command()(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"lexsmith {version('lexsmith')}")
        raise typer.Exit


@app.callback()
def _show_notices(
    _: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    log.propagate = False
    # Or an unreachable hub prints a dozen lines of retries before our one.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")


def _with_ray_address(arguments: list[str]) -> list[str]:
    """Typer has no option whose value may be left out."""
    return [
        "--ray=local" if argument == "--ray" and not _RAY_ADDRESS.fullmatch(following) else argument
        for argument, following in pairwise([*arguments, ""])
    ]


def main() -> None:
    # Unwinding on SIGTERM lets half-written outputs be removed, as on Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    # Piped output is UTF-8 whatever the locale, and a stray surrogate is no reason to stop.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(_with_ray_address(sys.argv[1:]), prog_name="lexsmith")
    except InputError as error:
        for message in error.failures if isinstance(error, UnreadFilesError) else [str(error)]:
            print(f"error: {' '.join(message.splitlines())}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("error: out of memory. Split the input, or use a machine with more.", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # Standard output may be what failed: keep the interpreter from flushing it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
