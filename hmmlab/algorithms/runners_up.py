"""The k likeliest paths.

Read from its end, any path is a better one up to some step, a detour to another state there, and
then Viterbi's pointers. δ prices every detour, so one sweep serves for all k.
"""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import HMM
from ..progress import progress
from ..recursions.backward import backtrace
from ..recursions.compiler import run
from ..tables import Array, log_of, whole_number
from .batch import Batch
from .forms import best_arithmetic, chain_of, filled
from .results import Decoding
from .sweeps import block_size, sweep, work_of
from .viterbi import best_path

_MOST_CELLS = 1 << 27  # of δ and of the paths together: 1 GB
_LONG_WORK = 1e4


def k_best(model: HMM, obs: Any, k: int) -> list[Decoding]:
    """The k likeliest paths, best first, in the order of `all_paths`.

    Paths of probability 0 are left out, so there may be fewer than k. The first entry is always
    what `viterbi` returns: for an impossible sequence it is the only one, and has no path.

    Parameters
    ----------
    model : HMM
    obs : (T,) or (T, D) list, array, pandas object or string
    k : int

    Raises
    ------
    ValueError
        If δ and the paths would hold over 134,217,728 numbers: T × (N + k).
    """
    k, batch = whole_number(k, "k"), Batch.one(model.emission, obs)
    length, n = len(batch.data), model.n_states
    k = min(k, n ** min(length, 64))
    if length * (n + k) > _MOST_CELLS:
        raise ValueError(
            f"{k:,} paths of {length:,} steps through {n:,} states need {length * (n + k):,} "
            f"numbers, and the limit is {_MOST_CELLS:,}. Lower k, or use a shorter sequence."
        )
    best = best_path(model, batch)
    found = [best]
    if best.indices is None or k == 1:
        return found
    search = _Search(model, batch, best.indices, k)
    for _ in progress(range(k - 1), "Paths", k * length > _LONG_WORK):
        if not search.advance():
            break
        path, ratio = search.path[:-1], search.ratio
        if model.is_exact:
            joint = best.joint * ratio
            found.append(Decoding(model.states, path, log_of(joint), joint))
        else:
            found.append(Decoding(model.states, path, best.log_joint + ratio))
    return found


@dataclass(slots=True)
class _Detour:
    """The best path that is in `state` at step t, and follows `parent` from then on."""

    ratio: Any  # its probability over the best path's; a log unless the model is exact
    tie: float
    parent: Array
    t: int
    state: int

    def __lt__(self, other: "_Detour") -> bool:
        if abs(self.ratio - other.ratio) > self.tie:
            return bool(self.ratio > other.ratio)
        since = max(self.t, other.t)
        mine, theirs = self._ending(since), other._ending(since)
        last = np.flatnonzero(mine != theirs)[-1]  # no waiting detour ends with another
        return bool(mine[last] < theirs[last])

    def _ending(self, since: int) -> Array:
        ending = self.parent[since:].copy()
        if since == self.t:
            ending[0] = self.state
        return ending


class _Search:
    """Visits the paths in order. Each closes with an extra state N, entered with weight `end`."""

    def __init__(self, model: HMM, batch: Batch, best: Array, k: int) -> None:
        self.arithmetic, n = best_arithmetic(model), model.n_states
        self.chain = chain = chain_of(model, self.arithmetic)
        self.delta = sweep(model, self.arithmetic, batch, values=True).values
        self.first = np.append(chain.first.astype(np.intp), len(chain.source) + n)
        self.source = np.append(chain.source.astype(np.intp), np.arange(n))
        self.weight = np.append(chain.weight, chain.end)
        self.k, self.block = k, block_size(model)
        self.waiting: list[_Detour] = []
        self.highest: list[Any] = []  # the k best ratios met so far, as a heap
        # The latest path. Before step `free` it follows the pointers, so detours may leave it.
        self.path, self.free = np.append(best, n), len(best)
        self.ratio = filled(1, 1, self.arithmetic).item()

    def advance(self) -> bool:
        """Move on to the next best path, if there is one."""
        for begin in range(0, self.free, self.block):
            self._offer(np.arange(begin, min(begin + self.block, self.free)))
        if not self.waiting:
            return False
        detour = heapq.heappop(self.waiting)
        self.path, self.free, self.ratio = detour.parent.copy(), detour.t, detour.ratio
        self.path[detour.t] = detour.state
        if t := detour.t:
            reads = (self.chain, self.delta[:t], detour.state, 0, t)
            work = work_of(self.chain, t)
            run(backtrace, self.arithmetic, work, reads, (self.path[:t],), len(self.delta))
        return True

    def _offer(self, steps: Array) -> None:
        """Queue the detours at these steps that could be among the k best."""
        t, states, ratios = self._detours(steps)
        tie, floor = self.arithmetic.TIE, self.arithmetic.ZERO
        if len(self.highest) == self.k:
            floor = self.highest[0]
        elif len(ratios) > self.k:
            floor = np.partition(ratios, -self.k)[-self.k]
        kept = np.flatnonzero(ratios >= floor - tie)
        if len(kept) > self.k:
            kept = kept[np.argsort(-ratios[kept])]
            rank = np.append(0, np.cumsum(ratios[kept[1:]] < ratios[kept[:-1]] - tie))
            # Among ties, a lower state than the path's wins late, and a higher one loses late.
            lower = states[kept] < self.path[t[kept]]
            order = np.lexsort((states[kept], np.where(lower, -t[kept], t[kept]), ~lower, rank))
            kept = kept[order[: self.k]]
        for ratio, step, state in zip(
            *(x[kept].tolist() for x in (ratios, t, states)), strict=True
        ):
            heapq.heappush(self.waiting, _Detour(ratio, tie, self.path, step, state))
            push = heapq.heappush if len(self.highest) < self.k else heapq.heappushpop
            push(self.highest, ratio)

    def _detours(self, steps: Array) -> tuple[Array, Array, Array]:
        """The step, state and ratio of each other possible way into the path's next state."""
        arithmetic, after = self.arithmetic, self.path[steps + 1]
        counts = self.first[after + 1] - self.first[after]
        t = np.repeat(steps, counts)
        links = np.arange(len(t)) + np.repeat(self.first[after + 1] - counts.cumsum(), counts)
        states = self.source[links]
        ways = arithmetic.times(self.delta[t, states], self.weight[links])
        taken = states == self.path[t]
        other = np.flatnonzero(~taken & (ways > arithmetic.ZERO))
        cost = arithmetic.over(ways[other], ways[taken][t[other] - steps[0]])
        return t[other], states[other], arithmetic.times(cost, self.ratio)
