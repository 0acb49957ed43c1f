"""How numerical kernels are compiled and spread over threads."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_dir

from cuelag.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILED = re.compile(rb"@(kernel|in_place|inlined|intrinsic)")
_pooled = threading.local()


@cache
def _fingerprint(subpackage: Path) -> str:
    paths = [*sorted(subpackage.rglob("*.py")), Path(__file__).with_name("hashing.py")]
    sources = [path.read_bytes() for path in paths]
    compiled = [source for source in sources if _COMPILED.search(source)]
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:16]


def _cache_folder(subpackage: str) -> Path:
    config: Any = numba.config
    fingerprint = _fingerprint(Path(__file__).parent / subpackage)
    return Path(config.CACHE_DIR or user_cache_dir("cuelag")) / fingerprint


def is_cached(subpackage: str) -> bool:
    """Whether any process has compiled and kept one of this subpackage's kernels."""
    return any(_cache_folder(subpackage).rglob("*.nbc"))


def kernel(function: F) -> F:
    """Compile `function` with Numba, to run without the GIL.

    Numba's cache notices changes to a kernel's own file, but not to the kernels that it calls.
    So the cache's folder is named after all the kernels of the subpackage, such as `clip`, with
    its folders. A kernel may call those of `hashing`, but none of another subpackage.
    """
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = str(_cache_folder(function.__module__.split(".")[1]))
    compiled: Any = numba.njit(**_OPTIONS)(function)
    try:
        with suppress(RuntimeError):  # No folder is writable, so each process compiles afresh.
            compiled._cache = KernelCache(function)  # As `cache=True` sets Numba's own.
    finally:
        config.CACHE_DIR = chosen
    return cast(F, compiled)


def in_place(function: F) -> F:
    """A part of a kernel that allocates nothing, and that Python cannot call.

    It counts no references to its arrays, which costs more than the work itself for a short text,
    and it compiles in a fraction of the time.
    """
    return cast(F, numba.njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """A part of a kernel that is copied into its callers, to spare an inner loop the call."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))


def thread_count() -> int:
    """`CUELAG_THREADS`, or else the number of cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(int(os.environ.get("CUELAG_THREADS") or cores or 1), 1)


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on a pool of threads. Work that has not begun is dropped if the caller stops."""
    if getattr(_pooled, "inside", False):  # The outer pool already fills the cores.
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(
        thread_count(), initializer=setattr, initargs=(_pooled, "inside", True)
    )
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
