"""The other ways to choose a path, and the probability of any path."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ..emissions.symbols import Alphabet
from ..model import HMM
from ..recursions import walks
from ..recursions.arithmetic import TIE_TOLERANCE
from ..recursions.compiler import run
from ..tables import Array, log_table
from .batch import Batch
from .forms import best_arithmetic, chain_of, evidence_of
from .posteriors import posteriors
from .results import Decoding
from .sweeps import block_size, sweep, work_of


def greedy(model: HMM, obs: Any) -> Decoding:
    """Commit at each step to the best transition × emission from the last choice.

    A dead end on a possible sequence gives no path, and sets `stuck_at`.
    """
    batch, arithmetic = Batch.one(model.emission, obs), best_arithmetic(model)
    outward, path = chain_of(model, arithmetic, reverse=True), np.zeros(len(batch.data), np.intp)
    work = work_of(outward, len(path)) // model.n_states
    for block in batch.blocks(block_size(model)):
        evidence = evidence_of(model, arithmetic, *block.batch)
        previous = int(path[block.steps.start - 1]) if block.steps.start else -1
        reads = (outward, np.arange(model.n_states), evidence, previous)
        stuck = run(walks.greedy, arithmetic, work, reads, (path[block.steps],))
        if stuck >= 0:
            return _if_impossible(model, batch) or _no_path(
                model, stuck_at=block.steps.start + stuck
            )
    if model.end is not None and model.end[path[-1]] == 0:
        return _if_impossible(model, batch) or _no_path(model, stuck_at=len(path))
    return scored(model, batch, path)


def posterior_decode(model: HMM, obs: Any) -> Decoding:
    """Take the likeliest state at each step, given all the observations.

    This path expects the fewest wrong steps, yet may use a forbidden transition: it then keeps
    its `path`, and its `joint` is 0.
    """
    batch = Batch.one(model.emission, obs)
    try:
        gamma = posteriors(model, batch).states
    except ValueError:
        if impossible := _if_impossible(model, batch):
            return impossible
        raise
    return scored(model, batch, _first_best(gamma))


def framewise(model: HMM, obs: Any) -> Decoding:
    """Take the state that best explains each observation, ignoring start and transitions."""
    batch, choices = Batch.one(model.emission, obs), []
    for block in batch.blocks(block_size(model)):
        evidence = evidence_of(model, best_arithmetic(model), *block.batch)
        choices.append(_first_best(evidence.table)[evidence.rows])
    decoding = scored(model, batch, np.concatenate(choices))
    return decoding if decoding.log_joint > -math.inf else _if_impossible(model, batch) or decoding


def score_path(model: HMM, obs: Any, path: Any) -> Decoding:
    """The joint probability of the observations and a given path of T state names."""
    batch = Batch.one(model.emission, obs)
    indices = Alphabet(model.states, kind="state").positions(path)
    if len(indices) != len(batch.data):
        raise ValueError(
            f"The path has {len(indices)} states, but there are {len(batch.data)} observations. "
            "Give one state for each."
        )
    if indices.min() < 0:
        raise ValueError(f"The path has no state at position {indices.argmin()}. Name one.")
    return scored(model, batch, indices.copy())


def scored(model: HMM, batch: Batch, path: Array) -> Decoding:
    arithmetic = best_arithmetic(model)
    chain = chain_of(model, arithmetic)
    factors = [chain.start[path[:1]], chain.end[path[-1:]]]
    if len(path) > 1:
        moves = np.asarray(model.transition[path[:-1], path[1:]])
        factors.append(moves if model.is_exact else log_table(moves))
    for block in batch.blocks(block_size(model)):
        evidence = evidence_of(model, arithmetic, *block.batch)
        factors.append(evidence.table[evidence.rows, path[block.steps]])
    if model.is_exact:
        joint = np.concatenate(factors).prod(keepdims=True)
        return Decoding(model.states, path, float(log_table(joint)[0]), joint[0])
    return Decoding(model.states, path, float(sum(logs.sum() for logs in factors)))


def _first_best(rows: Array) -> Array:
    tolerance = 0 if rows.dtype == object else TIE_TOLERANCE
    return (rows >= rows.max(axis=1, keepdims=True) - tolerance).argmax(axis=1)


def _if_impossible(model: HMM, batch: Batch) -> Decoding | None:
    stopped = int(sweep(model, best_arithmetic(model), batch).stopped[0])
    return _no_path(model, impossible_at=stopped) if stopped >= 0 else None


def _no_path(model: HMM, **reason: int) -> Decoding:
    return Decoding(
        model.states, None, -math.inf, Fraction(0) if model.is_exact else None, **reason
    )
