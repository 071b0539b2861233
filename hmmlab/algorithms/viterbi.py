"""The likeliest whole path."""

from typing import Any

import numpy as np

from ..model import HMM
from ..recursions.backward import backtrace, sweep_and_trace
from ..recursions.compiler import run
from ..recursions.shapes import Chain, Sweep
from ..tables import Array, highest, whole_number
from . import few_steps
from .batch import Batch, Listed
from .forms import best_arithmetic, chain_of, evidence_of, filled, zeros
from .results import Decoding, Decodings
from .sweeps import blank_sweep, by_groups, log_totals, sweep, work_of

_MOST_CELLS = 1 << 23  # of δ held at once: 64 MB


def viterbi(model: HMM, obs: Any, *, max_cells: int = _MOST_CELLS) -> Decoding:
    """The path with the largest P(path, obs). Ties go to the lower state index.

    Parameters
    ----------
    model : HMM
    obs : (T,) or (T, D) list, array, pandas object or string
    max_cells : int
        The most entries of δ to hold at once. Past that, one row is kept as a checkpoint for each
        stretch, and the stretch is swept again during the backtrace. The path is the same.
    """
    data, max_cells = model.emission.encode(obs), whole_number(max_cells, "max_cells")
    return few_steps.viterbi(model, data) or best_path(model, Batch.whole(data), max_cells)


def viterbi_each(model: HMM, sequences: Any) -> Decodings:
    """`viterbi` for each sequence in a list, in one fast call."""
    batch = Listed(model.emission, sequences)
    count, path = len(batch.bounds) - 1, np.empty(batch.bounds[-1], np.intp)
    logs, dead = np.empty(count), np.empty(count, np.intp)
    exact = np.empty(count, object) if model.is_exact else None

    def decode(group: Batch, sequences: slice, steps: slice) -> None:
        way = _all_at_once if len(group.bounds) > 2 else _in_stretches
        result = way(model, group, path[steps])
        logs[sequences] = log_totals(best_arithmetic(model), result)
        dead[sequences] = result.stopped
        if exact is not None:
            exact[sequences] = result.closing

    list(by_groups(model, batch, decode))
    if highest(dead) >= 0:
        path[np.repeat(dead >= 0, np.diff(batch.bounds))] = -1
    return Decodings(model.states, path, batch.bounds, logs, dead, exact)


def best_path(model: HMM, batch: Batch, max_cells: int = _MOST_CELLS) -> Decoding:
    """For a batch of one sequence."""
    path = np.empty(len(batch.data), np.intp)
    result = _in_stretches(model, batch, path, max_cells)
    logs, exact = log_totals(best_arithmetic(model), result), result.closing
    return Decodings(
        model.states, path, batch.bounds, logs, result.stopped, exact if model.is_exact else None
    )[0]


def _all_at_once(model: HMM, group: Batch, path: Array) -> Sweep:
    """Fill in `path` for a group of short sequences."""
    arithmetic, steps = best_arithmetic(model), len(path)
    chain, longest = chain_of(model, arithmetic), highest(group.bounds[1:] - group.bounds[:-1])
    result = blank_sweep(
        model, arithmetic, group, zeros(longest + 1, model.n_states, chain.start.dtype)
    )
    reads = chain, evidence_of(model, arithmetic, *group)
    run(sweep_and_trace, arithmetic, work_of(chain, steps), reads, (result, path), steps)
    return result


def _in_stretches(model: HMM, batch: Batch, path: Array, max_cells: int = _MOST_CELLS) -> Sweep:
    """Fill in `path` for one sequence: keep the way into each stretch, and trace back."""
    arithmetic = best_arithmetic(model)
    chain, scale = chain_of(model, arithmetic), 0.0
    links = chain._replace(end=filled(model.n_states, 1, arithmetic))
    checkpoints: list[tuple[slice, Batch, Chain]] = []
    for block in batch.blocks(max(1, max_cells // model.n_states)):
        links = links._replace(end=chain.end) if block.closes else links
        result = sweep(model, arithmetic, block.batch, links, values=block.closes)
        result.closing_scale[0] = scale = scale + result.closing_scale[0]
        if result.stopped[0] >= 0:
            result.stopped[0] += block.steps.start
            return result
        if not block.closes:
            checkpoints.append((block.steps, block.batch, links))
            links = links._replace(start=result.predictions[0])
    _trace(model, links, result.values, -1, path[block.steps])
    result = result._replace(values=None)
    for steps, part, links in reversed(checkpoints):
        delta = sweep(model, arithmetic, part, links, values=True).values
        _trace(model, links, delta, path[steps.stop], path[steps])
        del delta
    return result


def _trace(model: HMM, chain: Chain, delta: Array, after: int, path: Array) -> None:
    reads = (chain, delta, int(after), 0, len(path))
    run(backtrace, best_arithmetic(model), work_of(chain, len(path)), reads, (path,), len(path))
