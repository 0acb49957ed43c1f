"""Trees of the library's dataclasses, named tuples and arrays, as bytes. Nothing is pickled.

The bytes are the length of a JSON outline, the outline, and then the arrays' contents.
"""

import json
import math
import sys
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}


def encode(tree: Any) -> bytes:
    """Pack a tree. Each array keeps its type, shape and order, since sums depend on them."""
    buffers: list[Any] = []

    def outline(node: Any) -> Any:
        kind = type(node)
        if node is None or kind in (bool, int, float, str):
            return node
        if isinstance(node, np.ndarray | np.generic) and node.dtype.kind in "biuf":
            order: Any = "F" if node.flags.fnc else "C"
            buffers.append(np.ravel(node, order))
            tag = "array" if isinstance(node, np.ndarray) else "scalar"
            return [tag, node.dtype.str, node.shape, order]
        if kind in _COLLECTIONS.values():
            return [kind.__name__, *map(outline, node)]
        if kind is dict:
            return ["dict", *map(outline, node.items())]
        named = {name: outline(getattr(node, name)) for name in _fields(kind)}
        return ["record", kind.__module__, kind.__name__, named]

    head = json.dumps(outline(tree)).encode()
    return b"".join([len(head).to_bytes(8), head, *buffers])


def decode(data: bytes) -> Any:
    """Unpack a tree. The modules of its classes must have been imported."""
    place = 8 + int.from_bytes(data[:8])

    def build(node: Any) -> Any:
        nonlocal place
        match node:
            case ["array" | "scalar" as tag, dtype, shape, order]:
                flat = np.frombuffer(data, dtype, math.prod(shape), place)
                array = flat.reshape(shape, order=order).copy(order)
                place += array.nbytes
                return array if tag == "array" else array[()]
            case ["record", module, name, named]:
                _fields(kind := getattr(sys.modules[module], name))
                return kind(**{field: build(value) for field, value in named.items()})
            case ["dict", *pairs]:
                return dict(map(build, pairs))
            case [tag, *items]:
                return _COLLECTIONS[tag](map(build, items))
        return node

    return build(json.loads(data[8:place]))


def _fields(kind: Any) -> list[str]:
    """Only our own records pass, so stored bytes can name nothing else to be called."""
    if isinstance(kind, type) and kind.__module__.startswith("cuelag."):
        if is_dataclass(kind):
            return [field.name for field in fields(kind) if field.init]
        if issubclass(kind, tuple):
            return list(getattr(kind, "_fields"))  # noqa: B009
    raise TypeError(f"{kind!r} is not one of cuelag's dataclasses or named tuples.")
