"""A model's tables in the forms that the recursions read."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ..model import HMM
from ..recursions.arithmetic import EXACT_BEST, LOGS, LOGS_BEST, SCALED, SMALL_FACTOR, Arithmetic
from ..recursions.shapes import Chain, Evidence, Values
from ..tables import Array, is_sparse, log_table

_ALWAYS_FULL = 16  # states, up to which a full table beats a list of links
_FULL_SHARE = 0.2  # of its entries above 0, from which it does for any size
_WIDE = 32


def best_arithmetic(model: HMM) -> Arithmetic:
    return EXACT_BEST if model.is_exact else LOGS_BEST


def in_form(table: Array, arithmetic: Arithmetic) -> Array:
    """A writable copy of some probabilities, held as the arithmetic holds them."""
    if arithmetic.form == "logs":
        return log_table(table)
    return table.astype(object if arithmetic.form == "exact" else float, order="C")


def filled(shape: Any, probability: int, arithmetic: Arithmetic) -> Array:
    """A table of zeros, or of ones, in the arithmetic's form."""
    if arithmetic.form == "exact":
        return np.full(shape, Fraction(probability))
    logs = arithmetic.form == "logs"
    return np.full(shape, (-np.inf, 0.0)[probability] if logs else float(probability))


def zeros(rows: int, n: int, kind: Any = float) -> Array:
    """A table of zeros. A wide one starts on a cache line, where vector loads are faster."""
    if n < _WIDE:
        return np.zeros((rows, n), kind)
    cells = np.zeros(rows * n + 8, kind)
    return cells[-cells.ctypes.data % 64 // 8 :][: rows * n].reshape(rows, n)


def chain_of(model: HMM, arithmetic: Arithmetic, reverse: bool = False) -> Chain:
    """The model's links, or with `reverse` those of the chain run backwards from its end."""
    key = ("chain", arithmetic, reverse)
    if key not in model.derived:
        n, table = model.n_states, model.transition.T if reverse else model.transition
        if is_sparse(table):
            columns = table.tocsc()
            first, source, weight = columns.indptr, columns.indices, columns.data
        else:
            target, source = np.nonzero(table.T)
            first, weight = target.searchsorted(np.arange(n + 1)), table[source, target]
        full = transposed = np.empty((0, 0))
        vectorises = arithmetic is not LOGS and arithmetic.form != "exact"
        if vectorises and (n <= _ALWAYS_FULL or len(weight) >= max(_FULL_SHARE * n * n, 2 * n + 1)):
            full, transposed = zeros(n, n), zeros(n, n)
            full[:] = in_form(table.toarray() if is_sparse(table) else table, arithmetic)
            transposed[:] = full.T
        start = in_form(model.start, arithmetic)
        end = filled(n, 1, arithmetic) if model.end is None else in_form(model.end, arithmetic)
        model.derived[key] = Chain(
            *((end, start) if reverse else (start, end)),
            first.astype(np.uint32),
            source.astype(np.uint32),
            in_form(weight, arithmetic),
            full,
            transposed,
        )
    return model.derived[key]


def link_targets(chain: Chain) -> Array:
    """(links,) the state that each link enters."""
    return np.repeat(np.arange(len(chain.start)), np.diff(chain.first.astype(np.intp)))


def is_one_way(model: HMM) -> bool:
    """Whether no move leads to an earlier state, as in a left-to-right chain."""
    if "one way" not in model.derived:
        chain = chain_of(model, SCALED)
        model.derived["one way"] = bool((chain.source <= link_targets(chain)).all())
    return model.derived["one way"]


def evidence_of(model: HMM, arithmetic: Arithmetic, data: Array, bounds: Values) -> Evidence:
    scores, rows = model.emission.tabulate(data)
    if not (rows.flags.writeable and rows.flags.c_contiguous):
        rows = rows.copy()  # or numba would compile again for another kind of array
    if arithmetic.form == "scaled":
        table, shifts, lowest = scores.scaled
        small, watch = _weak_links(model)
        lossy = small or lowest < math.log(SMALL_FACTOR)
        return Evidence(table, shifts, rows, bounds, watch, lossy)
    table = scores.exact if arithmetic.form == "exact" else scores.logs
    return Evidence(table, np.zeros(len(table)), rows, bounds, False, False)


def _weak_links(model: HMM) -> tuple[bool, bool]:
    """Whether any factor is tiny; and whether that, or a forbidden move, could let a state fade."""
    if "weak" not in model.derived:
        chain = chain_of(model, SCALED)
        factors = np.concatenate([chain.start, chain.end, chain.weight])
        small = bool(factors[factors > 0].min() < SMALL_FACTOR)
        model.derived["weak"] = small, small or len(chain.weight) < model.n_states**2
    return model.derived["weak"]
