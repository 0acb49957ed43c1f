"""Timing, and Markdown tables that get each row as soon as it is measured."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

# A child's peak memory starts from its parent's size, so this small process goes between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Used(NamedTuple):
    seconds: float
    cpu: float
    gigabytes: float


def whole_command(home, *arguments, **environment):
    """What a `cuelag` command takes, with Python's start. Memory is its largest process's peak."""
    settings = os.environ | {"CUELAG_HOME": str(home)} | environment
    settings.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy has its bytecode.
    line = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "cuelag", *map(str, arguments)]
    done = subprocess.run(line, env=settings, capture_output=True, text=True, check=True)
    status, wall, cpu, peak = done.stdout.split()
    assert status == "0", done.stderr[-2000:]
    return Used(float(wall), float(cpu), int(peak) / 2**20)


def best_time(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(title, header, rows):
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
