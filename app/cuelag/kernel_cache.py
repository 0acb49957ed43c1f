"""Numba's cache of compiled kernels, made safe against damaged files and a full disk."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core import caching, serialize


class _CheckedResults(caching.CompileResultCacheImpl):
    """Keeps a checksum with the machine code, which would crash the process if it were damaged."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, data = payload
        if zlib.crc32(data) != checksum:
            raise ValueError("A cached kernel fails its checksum.")
        return super().rebuild(context, pickle.loads(data))


class KernelCache(caching.FunctionCache):
    """What cannot be read is compiled again, and what cannot be written is left out."""

    _impl_class = _CheckedResults

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # A damaged index that could not be replaced is read here too.
            super().save_overload(signature, compiled)
