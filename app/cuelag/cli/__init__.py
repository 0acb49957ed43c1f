"""The `cuelag` command. Each module here declares a few commands, which import what they use."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from cuelag.errors import CuelagError


def build_parser() -> argparse.ArgumentParser:
    """Every command and its options."""
    from cuelag import __version__
    from cuelag.cli import (
        checks,
        coding,
        corpora,
        edits,
        exports,
        issues,
        lexicons,
        operations,
        runs,
        series,
        servers,
        stored,
        users,
    )

    parser = argparse.ArgumentParser(
        prog="cuelag", description="Measure which ideologies a political speech draws on."
    )
    parser.add_argument("--version", action="version", version=f"cuelag {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (
        servers,
        corpora,
        edits,
        lexicons,
        runs,
        series,
        issues,
        checks,
        coding,
        exports,
        stored,
        users,
        operations,
    ):
        module.declare(commands)
    return parser


def collect_garbage_seldom() -> None:
    """Imports, pages and large tables make many objects, and few cycles."""
    gc.set_threshold(50_000)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # Our own threads fill the cores, and sums must not depend on how BLAS would split them.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name must not crash a table on any terminal.
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_seldom()
    atexit.register(gc.freeze)  # Taking the modules apart would be a third of a short command.
    given = build_parser().parse_args(arguments)
    try:
        return int(given.command(given) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        from cuelag.cli.output import warn

        warn(f"cuelag: {_explained(error)}")
        return 1
    except KeyboardInterrupt:
        return 130


def _explained(error: Exception) -> str:
    """The cause of a failure that is not cuelag's own fault. Any other is raised again."""
    if isinstance(error, CuelagError | OSError):
        return str(error)
    from cuelag.services.site import OUTAGES, cause_of

    if not isinstance(error, OUTAGES):
        raise error
    return f"A read or a write failed: {cause_of(error)}"
