"""Each state shows a count."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..tables import Array, highest, log_table, number_table, refuse_entries
from .base import NO_COUNT, Emission, Rules, ScoreTable
from .moments import weighted_sums
from .observations import number_sequence, one_column, refuse_observations
from .symbols import MISSING

_LARGEST_COUNT = 2**53
_STIRLING_FROM = 1000
_COMMON_COUNTS = 100  # are scored once, and kept


class Poisson(Emission):
    """Counts 0, 1, 2... with a mean of its own in each state.

    Parameters
    ----------
    rates : (N,) array_like
        The mean count in each state.
    """

    slow_to_score = False

    def __init__(self, rates: Any) -> None:
        self.rates = number_table(rates, "rates", 1)
        refuse_entries(self.rates < 0, self.rates, "rates", "A rate cannot be negative.")

    def encode(self, obs: Any) -> Array:
        """(T,) whole counts; -1 where missing."""
        whole = type(obs) is np.ndarray and obs.dtype.kind in "iu" and obs.ndim == 1 and obs.size
        if (
            whole and 0 <= int(np.bitwise_or.reduce(obs)) < _LARGEST_COUNT
        ):  # both limits in one pass
            return obs.astype(np.int64, copy=False)
        data = one_column(number_sequence(obs), "count")
        wrong = (data < 0) | (data > _LARGEST_COUNT) | (data > np.floor(data))
        mend = "A count is a whole number from 0 to 2**53, or NaN if it is missing."
        refuse_observations(wrong, data, mend)
        return np.where(np.isnan(data), MISSING, data).astype(np.int64)

    def present(self, data: Array) -> Array:
        return data != MISSING

    def tabulate(self, data: Array) -> tuple[ScoreTable, Array]:
        top = highest(data)
        if top < _COMMON_COUNTS:
            return self._common, data
        if top < len(data):
            counts, rows = np.arange(top + 1), data
        else:
            counts, rows = np.unique(data, return_inverse=True)
            rows[data == MISSING] = MISSING
        return self._table(counts), rows

    @cached_property
    def _common(self) -> ScoreTable:
        return self._table(np.arange(_COMMON_COUNTS))

    def _table(self, counts: Array) -> ScoreTable:
        logs = np.zeros((len(counts) + 1, len(self.rates)))
        logs[:-1] = self.log_density(np.maximum(counts, 0))
        return ScoreTable(logs)

    def log_density(self, data: Array) -> Array:
        # Measured from the best possible rate, the count itself, so huge counts keep their digits.
        counts = np.maximum(data, 1.0)[:, None]
        gap = (self.rates - counts) / counts
        log_ratio = log_table(self.rates) - np.log(counts)
        np.log1p(gap, out=log_ratio, where=np.abs(gap) < 0.5)
        at_best = np.array([_log_peak(count) for count in counts[:, 0].tolist()])
        logs = counts * (log_ratio - gap) + at_best[:, None]
        return np.where(data[:, None] == 0, -self.rates, logs)

    def sample(self, states: Array, rng: np.random.Generator) -> Array:
        return rng.poisson(self.rates[states])

    def reestimate(self, data: Array, weights: Array, rules: Rules) -> Self:
        totals, sums = weighted_sums(weights), weighted_sums(weights, data)
        return self.replace(
            rates=np.divide(sums, totals, out=self.rates.copy(), where=totals > NO_COUNT)
        )

    @classmethod
    def blank(cls, obs: Any, n_states: int) -> Self:
        return cls(np.ones(n_states))

    def free_parameters(self) -> dict[str, int]:
        return {"rates": int(np.count_nonzero(self.rates))}


def _log_peak(count: float) -> float:
    """The log probability of a count when the rate equals it."""
    if count < _STIRLING_FROM:
        return count * math.log(count) - count - math.lgamma(count + 1)
    return -0.5 * math.log(2 * math.pi * count) - 1 / (12 * count) + 1 / (360 * count**3)
