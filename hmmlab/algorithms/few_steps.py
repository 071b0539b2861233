"""A short cut for a few steps of a small model, where arrays would cost more than the recursion.

The usual loops run on lists. Each function gives None for anything else, and for a sequence that
is impossible or near to underflow, which the caller then takes the usual way.
"""

import numpy as np

from ..model import HMM
from ..recursions.arithmetic import LOGS_BEST, SCALED, Arithmetic
from ..recursions.backward import backtrace, smooth
from ..recursions.compiler import as_lists, chosen_policy, plain_version
from ..recursions.forward import forward
from ..recursions.shapes import Chain, Sweep
from ..tables import Array
from .forms import chain_of, evidence_of
from .results import Decoding

_MOST_WORK = 160  # steps x states x states
_MOST_STATES = 4  # which always have a full table


def log_likelihood(model: HMM, data: Array) -> float | None:
    if not (swept := _sweep(model, SCALED, data, 1)):
        return None
    return float(np.log(swept[1].closing[0])) + swept[1].closing_scale[0]


def viterbi(model: HMM, data: Array) -> Decoding | None:
    steps = len(data)
    if not (swept := _sweep(model, LOGS_BEST, data, steps)):
        return None
    (chain, out), path = swept, [0] * steps
    plain_version(backtrace, LOGS_BEST, True)(chain, out.values, -1, 0, steps, path)
    return Decoding(model.states, np.array(path, np.intp), out.closing[0] + out.closing_scale[0])


def smoothed(model: HMM, data: Array) -> Array | None:
    steps = len(data)
    if not (swept := _sweep(model, SCALED, data, steps)):
        return None
    (chain, out), n = swept, model.n_states
    writes = out.predictions, out.values, (), [[0.0] * n, [0.0] * n]
    plain_version(smooth, SCALED, True)(chain, (0, steps), out.stopped, out.values, *writes)
    return np.array(out.values)


def _sweep(
    model: HMM, arithmetic: Arithmetic, data: Array, kept: int
) -> tuple[Chain, Sweep] | None:
    n, key = model.n_states, ("lists", arithmetic)
    small = n <= _MOST_STATES and len(data) * n * n <= _MOST_WORK
    if not small or model.is_exact or chosen_policy():
        return None
    if key not in model.derived:
        (model.derived[key],) = as_lists((chain_of(model, arithmetic),))
    table, shifts, rows, *rest = evidence_of(model, arithmetic, data, [0, len(data)])
    chain, evidence = model.derived[key], (table.tolist(), shifts.tolist(), rows.tolist(), *rest)
    out = Sweep([[0.0] * n for _ in range(kept)], [[0.0] * n], [0.0], [0.0], [0.0], [0])
    plain_version(forward, arithmetic, True)(chain, evidence, None, None, out)
    return (chain, out) if out.stopped[0] < 0 else None
