"""Cutting a round's tasks into bundles, each of which is worth a trip to the database."""

import hashlib
import platform
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from cuelag import clip
from cuelag.clip.sampler import SAMPLER_VERSION, Task

LONGEST_SECONDS = 0.4
_SORTED_TAIL = 16


class Bundle(NamedTuple):
    """Tasks that follow each other in a round, from `start` on. `seconds` is a rough guess."""

    key: str
    start: int
    tasks: Sequence[Task]
    seconds: float


@cache
def release() -> str:
    """What two workers must have in common for one's outcomes to serve the other.

    Outcomes name the sampler's classes, which can move without a new version or other draws. So
    the digest of its source is a part too.
    """
    sources = sorted(Path(clip.__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    libraries = map(version, ("cuelag", "numpy", "numba", "scipy"))
    return " ".join([SAMPLER_VERSION, digest, *libraries, platform.system(), platform.machine()])


def seconds_of(task: Task) -> float:
    """About how long one core takes. This sizes bundles, and has no bearing on the draws."""
    return 1e-8 * task.block.size * sum(plan.sweeps for plan in task.rounds)


def cut(tasks: Sequence[Task], stored: Iterable[str], cores: int, least: float) -> list[Bundle]:
    """A round's bundles, in the order in which to do them.

    Those whose keys are `stored` are cut as they were. The others shrink towards the round's end,
    down to `least` seconds, and the last few go longest first, so that all cores finish together.
    """
    name = hashlib.sha256(repr([task.stream for task in tasks]).encode()).hexdigest()[:32]
    spans = (key.split(":")[1:] for key in stored if key.startswith(name))
    ends = {int(start): int(stop) for start, stop in spans}
    costs = list(map(seconds_of, tasks))
    bundles, start, left = [], 0, sum(costs)
    while start < len(tasks):
        wanted = min(max(left / (4 * cores), least), LONGEST_SECONDS)
        stop = ends.get(start, start + 1)
        seconds = sum(costs[start:stop])
        while stop < len(tasks) and not ends.keys() & {start, stop}:
            if seconds + costs[stop] > wanted:
                break
            seconds, stop = seconds + costs[stop], stop + 1
        bundles.append(Bundle(f"{name}:{start}:{stop}", start, tasks[start:stop], seconds))
        start, left = stop, left - seconds
    tail = sorted(bundles[-_SORTED_TAIL:], key=lambda bundle: -bundle.seconds)
    return [*bundles[:-_SORTED_TAIL], *tail]
