"""Add two numbers held as logs, about three times as fast as with `exp` and `log`."""

import numpy as np

from .hints import natural
from .shapes import Values

_NEGLIGIBLE = 37.0  # a gap in logs beyond which the smaller number changes no digit
_POINTS_PER_UNIT = 64.0  # so that six terms leave an error below 1e-16
_ROUNDER = 2.0**52 / _POINTS_PER_UNIT  # adding this rounds a gap to the nearest point


def _taylor_terms() -> Values:
    """The first six Taylor coefficients of log(1 + exp(x)) at x = 0, -1/64, -2/64..."""
    odds = np.exp(-np.arange(_NEGLIGIBLE * _POINTS_PER_UNIT + 1) / _POINTS_PER_UNIT)
    p = odds / (1 + odds)
    v, skew = p * (1 - p), 1 - 2 * p
    terms = [p, v / 2, v * skew / 6, v * (1 - 6 * v) / 24, v * skew * (1 - 12 * v) / 120]
    return np.column_stack([np.log1p(odds), *terms])


_TERMS = _taylor_terms()


def log_add(a: float, b: float) -> float:
    """log(exp(a) + exp(b)), which is high + log(1 + exp(low - high))."""
    high, gap = a if a > b else b, abs(a - b)
    if not gap < _NEGLIGIBLE:  # the gap is NaN if both are -inf
        return high
    point = gap + _ROUNDER - _ROUNDER
    c, x = _TERMS[natural(int(point * _POINTS_PER_UNIT))], point - gap
    xx = x * x
    return high + ((c[0] + x * c[1]) + xx * (c[2] + x * c[3]) + xx * xx * (c[4] + x * c[5]))
