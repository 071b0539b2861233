"""Teach numba to work on a whole short row in one instruction.

With N compiled in, `for j in across(N)` makes a single pass, in which `row[j]` is all N cells.
Each cell gets the operations that it would get alone, so no bit changes. A comparison gives an
integer with one bit for each cell, so those bits are already where `<< j` would put them.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_NO_NAN = ("nnan", "nsz")  # no score is NaN, and saying so frees the order of a search


_INSTRUCTIONS = {
    operator.add: ir.IRBuilder.fadd,
    operator.iadd: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.imul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
}
_COMPARISONS = {operator.lt: "<", operator.gt: ">", operator.ge: ">="}


class Lanes(types.Type):
    """N floats side by side. As an index, it picks a row's N cells."""

    def __init__(self, n: int) -> None:
        self.n, self.vector = n, ir.VectorType(ir.DoubleType(), n)
        super().__init__(f"lanes{n}")


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def across(n: int) -> Any:
    def build(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return intrinsic(lambda _, count: (types.UniTuple(Lanes(n), 1)(count), build))


def on_stack(n: int) -> Any:
    """An array that nothing else can point to, so that its cells can live in registers."""

    def build(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        data = cgutils.alloca_once(builder, ir.DoubleType(), size=n)
        length, width = (context.get_constant(types.intp, number) for number in (n, 8))
        context.populate_array(
            array, data=data, shape=[length], strides=[width], itemsize=width, meminfo=None
        )
        return array._getvalue()

    return intrinsic(lambda _, row: (row(row), build))


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return _larger(builder, *_operands(context, builder, signature, pair))

    return (_lanes_among(a, b) or types.float64)(a, b), build


@intrinsic
def natural(_: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = context.cast(builder, arguments[0], signature.args[0], types.intp)
        builder.assume(builder.icmp_signed(">=", index, index.type(0)))
        return index

    return types.intp(index), build


@intrinsic
def ones_in(_: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return bits(bits), build


def largest(n: int) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = builder.load(_cells(context, builder, signature, arguments, Lanes(n)), align=8)
        for shift in reversed(range((n - 1).bit_length())):
            turned = _shuffled(builder, row, [(j + (1 << shift)) % n for j in range(n)])
            row = _larger(builder, row, turned)
        return builder.extract_element(row, ir.IntType(32)(0))

    return intrinsic(lambda _, row: (types.float64(row), build))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b, flags=_NO_NAN), a, b, flags=_NO_NAN)


def _lanes_among(*kinds: Any) -> Lanes | None:
    return next((kind for kind in kinds if isinstance(kind, Lanes)), None)


def _shuffled(builder: Any, row: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(row, row, ir.VectorType(ir.IntType(32), len(order))(order))


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The arguments as floats, with a lone number repeated in every lane if there are lanes."""
    lanes = _lanes_among(*signature.args)
    for kind, value in zip(signature.args, values, strict=True):
        if not isinstance(kind, Lanes | types.Array):
            value = context.cast(builder, value, kind, types.float64)
            if lanes:
                value = builder.insert_element(lanes.vector(None), value, ir.IntType(32)(0))
                value = _shuffled(builder, value, [0] * lanes.n)
        yield value


def _cells(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    kind = signature.args[0]
    assert (kind.ndim, kind.layout, kind.dtype) == (1, "C", types.float64)
    data = context.make_array(kind)(context, builder, arguments[0]).data
    return builder.bitcast(data, lanes.vector.as_pointer())


@lower_builtin(operator.getitem, types.Array, Lanes)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_cells(context, builder, signature, arguments, signature.args[1]), align=8)


@lower_builtin(operator.setitem, types.Array, Lanes, types.Any)
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    *_, row = _operands(context, builder, signature, arguments)
    builder.store(row, _cells(context, builder, signature, arguments, signature.args[1]), align=8)
    return context.get_dummy_value()


def _calculate(operation: Any) -> None:
    def build(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        a, b = _operands(context, builder, signature, pair)
        if operation in _INSTRUCTIONS:
            return _INSTRUCTIONS[operation](builder, a, b)
        answers = builder.fcmp_ordered(_COMPARISONS[operation], a, b)
        return builder.zext(builder.bitcast(answers, ir.IntType(a.type.count)), ir.IntType(64))

    def result(a: Any, b: Any) -> Any:
        lanes = _lanes_among(a, b)
        return lanes if operation in _INSTRUCTIONS else lanes and types.int64

    type_callable(operation)(lambda _: result)
    for pair in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(operation, *pair)(build)


type_callable(operator.getitem)(lambda _: lambda row, j: _lanes_among(j))
type_callable(operator.setitem)(lambda _: lambda row, j, cells: _lanes_among(j) and types.none)
type_callable(operator.lshift)(lambda _: lambda bits, j: _lanes_among(j) and bits)
lower_builtin(operator.lshift, types.int64, Lanes)(lambda *given: given[-1][0])
for _operation in _INSTRUCTIONS | _COMPARISONS:
    _calculate(_operation)
