"""What commands print: tables or JSON on standard output, and all else on standard error."""

import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuelag.errors import CuelagError, InputError
from cuelag.progress import Progress

if TYPE_CHECKING:
    from cuelag.services.jobs.jobs import Job
    from cuelag.services.site import Site

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def warn(*lines: str) -> None:
    """Tell the user something that is not the command's result."""
    for line in lines:
        print(_CONTROL.sub(" ", line), file=sys.stderr)


def show_json(content: Any) -> None:
    """Print models, dataclasses and plain values as UTF-8 JSON."""
    from pydantic_core import to_json

    sys.stdout.flush()
    sys.stdout.buffer.write(to_json(content) + b"\n")
    sys.stdout.flush()


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. A user's text cannot send codes to the terminal."""
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def show(
    as_json: bool, content: Any, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Print `content` as JSON, or else the table."""
    if as_json:
        show_json(content)
    else:
        show_table(header, rows)


def write_file(path: str, content: Iterable[bytes]) -> None:
    """Write a file whole or not at all. The path `-` is standard output."""
    if path == "-":
        sys.stdout.buffer.writelines(content)
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    partial = (
        target.with_name(f".{target.name}.part")
        if target.is_file() or not target.exists()
        else target
    )
    try:
        with partial.open("wb") as stream:
            if partial != target and target.exists():
                shutil.copymode(target, partial)  # A private file stays private.
            stream.writelines(content)
        if partial != target:
            partial.replace(target)
    finally:
        if partial != target:
            partial.unlink(missing_ok=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else " ".join(_CONTROL.sub(" ", str(value)).split())


@contextmanager
def progress_line() -> Iterator[Progress]:
    """A line that is redrawn on a terminal. In a log, there is a new line every few seconds."""
    live, last = sys.stderr.isatty(), [0.0]

    def report(fraction: float, stage: str) -> None:
        if time.monotonic() - last[0] > (0.1 if live else 3):
            last[0] = time.monotonic()
            line = f"{fraction:4.0%} {stage}"
            print(
                f"\r\x1b[K{line}" if live else line,
                end="" if live else "\n",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield report
    finally:
        if live:
            print("\r\x1b[K", end="", file=sys.stderr)


def carry_out(site: "Site", job: "Job", must_succeed: bool = True) -> "Job":
    """Execute a job here and now, as a worker would."""
    from cuelag.services.jobs.execution import execute_in_turn

    with progress_line() as watcher:
        job = execute_in_turn(site, job.id, watcher)
    if must_succeed and job.state != "succeeded":
        raise CuelagError(job.error or f"The job was {job.state}.")
    return job
