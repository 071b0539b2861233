"""Run a loop under an arithmetic: as it stands for small work, and compiled for large."""

import os
from collections import Counter
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from .arithmetic import SCALED, Arithmetic
from .hints import across, largest, natural

Loop = Callable[..., Any]


class Shape(NamedTuple):
    """What is compiled into a loop about its chain."""

    n: int  # or 0 for any
    full: bool

    @property
    def packed(self) -> bool:
        return self.full and 0 < self.n <= 8


_ANY_SHAPE = Shape(0, True)

# Work is counted in passes through an inner loop, of which Python makes about ten million a second.
_TRIVIAL = 4_000
_WORTH_COMPILING = 250_000
FEW_STATES = 16
_MANY_CELLS = 60_000  # steps x states, from which few states get a loop of their own
_BUILT_IN: dict[Loop, Loop] = {across: range, largest: max, natural: int}  # the same, but faster

_work_done: Counter[tuple[Loop, Arithmetic, Shape]] = Counter()
_compiled: dict[tuple[Loop, Arithmetic, Shape], Loop | None] = {}


def run(
    loop: Loop, arithmetic: Arithmetic, work: int, reads: tuple, writes: tuple, steps: int = 0
) -> Any:
    """Call loop(*reads, *writes), which fills in the arrays of `writes`.

    Give `steps` if the loop reads a chain first, and uses `FIXED_N` or `FULL`.
    """
    shape = _ANY_SHAPE
    if steps:
        n, full = len(reads[0].start), len(reads[0].table) > 0
        shape = Shape(n, full)
        if n > FEW_STATES or steps * n < _MANY_CELLS and (loop, arithmetic, shape) not in _compiled:
            shape = Shape(0, full)
    fast = _fast_version(loop, arithmetic, shape, work)
    if fast is not None:
        return fast(*reads, *writes)
    lists = as_lists(writes)
    result = plain_version(loop, arithmetic, shape.full)(*as_lists(reads), *lists)
    _copy_back(writes, lists)
    return result


def run_columns(loop: Loop, work: int, *arguments: Any) -> None:
    """Call one of the loops in `columns`. Its arrays must be writable and in C order.

    They are fast enough as they stand not to be the reason for loading the compiler.
    """
    fast = _fast_version(loop, SCALED, _ANY_SHAPE, work) if _compiled else None
    (fast or loop)(*arguments)


def chosen_policy() -> str | None:
    """Whether the user asked to compile "never" or "always"."""
    return os.environ.get("HMMLAB_COMPILE")


def _fast_version(loop: Loop, arithmetic: Arithmetic, shape: Shape, work: int) -> Loop | None:
    key, policy = (loop, arithmetic, shape), chosen_policy()
    if arithmetic.form == "exact" or policy == "never":
        return None
    if key not in _compiled:
        if work > _TRIVIAL:
            _work_done[key] += work
        if _work_done[key] < _WORTH_COMPILING and policy != "always":
            return None
        try:
            from .jit import compile_loop
        except ImportError:
            _compiled[key] = None
        else:
            _compiled.setdefault(key, compile_loop(*key))
    return _compiled[key]


def specialised(
    loop: Any, arithmetic: Arithmetic, shape: Shape, finish: Callable[[Any], Any]
) -> FunctionType:
    """A copy of `loop` in the arithmetic's meanings; `finish` converts each function it calls."""
    names = loop.__globals__ | {"FIXED_N": shape.n, "FULL": shape.full, "PACKED": shape.packed}
    for name in loop.__code__.co_names:
        if name in names:
            meaning = vars(arithmetic).get(name, names[name])
            names[name] = finish(meaning) if type(meaning) is FunctionType else meaning
    return FunctionType(loop.__code__, names, loop.__name__, None, loop.__closure__)


@cache
def plain_version(loop: Any, arithmetic: Arithmetic, full: bool) -> Loop:
    if loop in _BUILT_IN:
        return _BUILT_IN[loop]
    plain = specialised(
        loop, arithmetic, Shape(0, full), lambda inner: plain_version(inner, arithmetic, full)
    )
    names = plain.__globals__
    names |= {name: value.tolist() for name, value in names.items() if type(value) is np.ndarray}
    return plain


def as_lists(arguments: tuple) -> list[Any]:
    """Python reads lists several times faster than arrays."""
    return [
        part.tolist()
        if type(part) is np.ndarray
        else tuple.__new__(type(part), as_lists(part))
        if isinstance(part, tuple)
        else part
        for part in arguments
    ]


def _copy_back(arrays: tuple, lists: Any) -> None:
    for k, array in enumerate(arrays):
        if type(array) is not np.ndarray:
            _copy_back(array, lists[k])
        elif lists[k]:
            array[...] = lists[k]
