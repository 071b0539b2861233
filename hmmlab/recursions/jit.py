"""Compile the loops with numba, keep the result on disk, and say so while it takes time."""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from tqdm import tqdm

from . import hints, lanes
from .arithmetic import Arithmetic, larger
from .compiler import Shape, specialised
from .hints import across

# The loops allocate nothing, so they need no reference counting.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_loops: set[Any] = set()


def compile_loop(loop: Any, arithmetic: Arithmetic, shape: Shape) -> Callable[..., Any]:
    compiled = numba.njit(_named_copy(loop, arithmetic, shape), **_OPTIONS)
    # numba turns to the user's cache folder if the package is read-only, and raises if both are.
    with suppress(RuntimeError, AttributeError):
        compiled.enable_caching()
    _loops.add(compiled)
    return compiled


@cache
def _inner(function: Any, arithmetic: Arithmetic, shape: Shape) -> Any:
    meaning = _meanings(shape).get(function, function)
    if type(meaning) is not FunctionType:
        return meaning
    options: Any = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return numba.njit(_named_copy(meaning, arithmetic, shape), **options)


@cache
def _meanings(shape: Shape) -> dict[Any, Any]:
    """What the hints mean to the compiler."""
    meanings = {larger: lanes.larger, hints.copy: _copy, hints.largest: _largest}
    meanings |= {hints.every: range, across: range}
    meanings |= {hints.natural: lanes.natural, hints.ones_in: lanes.ones_in}
    if n := shape.n:
        meanings |= {across: lambda _: range(n), hints.scratch: lanes.on_stack(n)}
        if n <= 4:
            meanings[hints.add_to] = _add_to
        if shape.full and n > 2:
            meanings |= {across: lanes.across(n), hints.largest: lanes.largest(n)}
    return meanings


def _named_copy(function: Any, arithmetic: Arithmetic, shape: Shape) -> Any:
    """numba files its cache by name, and watches only the outer loop's source."""
    copy = specialised(function, arithmetic, shape, lambda inner: _inner(inner, arithmetic, shape))
    parts = (function.__name__, arithmetic.name, *shape, _source_digest())
    copy.__qualname__ = "_".join(map(str, parts))
    return copy


def _copy(source: Any, target: Any) -> None:
    """numba's own slice assignment is slow to compile, and slow on short rows."""
    for j in across(len(source)):
        target[j] = source[j]


def _add_to(row: Any, i: int, amount: float) -> None:
    """Touch every cell, since a row can stay in registers only if no index is a variable."""
    for j in range(len(row)):
        row[j] += amount if j == i else 0.0


def _largest(row: Any) -> float:
    peak = -math.inf
    for j in range(len(row)):
        peak = larger(row[j], peak)
    return peak


@cache
def _source_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]


class _Notice(event.Listener):
    def on_start(self, happening: Any) -> None:
        if happening.data["dispatcher"] in _loops:
            message = "hmmlab is compiling a loop for large inputs; this happens once"
            self.line = tqdm(desc=message, bar_format="{desc}", leave=False)

    def on_end(self, happening: Any) -> None:
        if happening.data["dispatcher"] in _loops:
            self.line.close()


event.register("numba:compile", _Notice())
