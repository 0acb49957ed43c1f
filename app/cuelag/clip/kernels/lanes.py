"""A vector of sixteen 32-bit floats, as a value in Numba kernels.

The recursions of an HMM are serial along a document, so compilers cannot vectorise them. Here
each lane carries other documents. LLVM lowers the vectors to whatever the processor has.
Arrays that hold them are C-contiguous, with a last axis of `WIDTH`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from cuelag.arrays import Floats

WIDTH = 16

Lanes = Any
"""The type of a vector in annotations. It has +, -, * and /."""

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_FUSED = ("contract",)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def empty_lanes(*shape: int) -> Floats:
    """Zeros of shape (*shape, WIDTH), with each vector on one cache line."""
    size = math.prod(shape) * WIDTH
    memory = np.zeros(size + WIDTH, np.float32)
    skip = -memory.__array_interface__["data"][0] // 4 % WIDTH
    return memory[skip : skip + size].reshape(*shape, WIDTH)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The `index`th vector of an array, counting through all its leading axes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _LANES(array, types.int64), build


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `load`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)
        return context.get_dummy_value()

    return types.void(array, types.int64, _LANES), build


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, WIDTH)(None))

    return _LANES(types.float32), build


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        summed, half = values[0], WIDTH // 2
        while half:
            turned = ir.VectorType(cgutils.int32_t, WIDTH)([i ^ half for i in range(WIDTH)])
            summed, half = (
                builder.fadd(summed, builder.shuffle_vector(summed, summed, turned)),
                half // 2,
            )
        return builder.extract_element(summed, cgutils.int32_t(0))

    return types.float32(_LANES), build


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda context, builder, _, values: emit(builder, *values)

    return operation


def _define(operators: tuple[Any, ...], operation: Any) -> None:
    def choose(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return operation(left, right)

        return apply if left == right == _LANES else None

    for each in operators:
        overload(each)(choose)


_define((operator.add, operator.iadd), _binary(lambda b, x, y: b.fadd(x, y, flags=_FUSED)))
_define((operator.sub,), _binary(lambda b, x, y: b.fsub(x, y, flags=_FUSED)))
_define((operator.mul,), _binary(lambda b, x, y: b.fmul(x, y, flags=_FUSED)))
_define((operator.truediv,), _binary(lambda b, x, y: b.fdiv(x, y)))

below = _binary(lambda b, x, y: b.uitofp(b.fcmp_ordered("<", x, y), _VECTOR))
"""1 in the lanes where the first vector is less than the second, and 0 in the others."""
