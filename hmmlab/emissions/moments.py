"""Weighted means and spreads for Gaussian states: centred, floored, and allowing for gaps."""

from collections.abc import Iterator

import numpy as np

from ..tables import Array
from ..threads import in_threads
from .base import NO_COUNT, in_rows

_FLOOR_SHARE = 1e-8  # of the squared robust scale
_MOST_POINTS = 2048
_BLOCK_CELLS = 1 << 16
_FEWEST_STEPS = 256
_LEAST_EIGENVALUE = 1e-10  # of a correlation matrix that floats can still factor


def variance_floor(data: Array) -> Array:
    """(D,) the least variance for each column of (T, D) data, in the data's own units."""
    floors = [_FLOOR_SHARE * _robust_scale(column[~np.isnan(column)]) ** 2 for column in data.T]
    return np.maximum(floors, np.finfo(float).tiny)


def _robust_scale(values: Array) -> float:
    """A typical distance from the median or from the last value, whichever is less."""
    if len(values) == 0:
        return 1.0
    stride = -(-len(values) // _MOST_POINTS)
    middle = float(np.median(values[::stride]))
    gaps = [np.abs(values[::stride] - middle), np.abs(values[1::stride] - values[:-1:stride])]
    scales = [float(np.median(gap[gap > 0])) for gap in gaps if gap.any()]
    scale = min(scales) if scales else float(np.ptp(values)) or abs(middle) or 1.0
    return max(scale, 1e-11 * abs(middle))


def gap_patterns(data: Array) -> Iterator[tuple[Array | slice, Array]]:
    """Each group of rows that have the same columns present, and (D,) which columns."""
    if not np.isnan(data.min()):
        yield slice(None), np.ones(data.shape[1], dtype=bool)
        return
    patterns, which = np.unique(~np.isnan(data), axis=0, return_inverse=True)
    order = np.argsort(which.ravel(), kind="stable")
    groups = np.split(order, np.bincount(which.ravel()).cumsum()[:-1])
    yield from zip(groups, patterns, strict=True)


def diagonal_moments(
    data: Array, weights: Array, means: Array, variances: Array, move_means: bool
) -> tuple[Array, Array]:
    """New (N, D) means and variances. A state with no weight keeps its own."""
    parts = in_threads(
        lambda span: _block_moments(data[span], weights[span]), spans(*weights.shape)
    )
    counts, centres, spreads = np.stack(list(parts), axis=1)
    counted = counts.sum(axis=0) > NO_COUNT
    shares = counts / np.where(counted, counts.sum(axis=0), 1.0)
    if move_means:
        anchor = np.take_along_axis(centres, counts.argmax(axis=0)[None], axis=0)[0]
        means = np.where(counted, anchor + (shares * (centres - anchor)).sum(axis=0), means)
    pooled = (shares * spreads + shares * (centres - means) * (centres - means)).sum(axis=0)
    return means, np.where(counted, pooled, variances)


def spans(steps: int, width: int) -> list[slice]:
    """The steps, in blocks of which a table this wide stays in the processor's cache."""
    size = max(_FEWEST_STEPS, _BLOCK_CELLS // width)
    return [slice(t, t + size) for t in range(0, steps, size)]


def weighted_sums(weights: Array, values: Array | None = None) -> Array:
    """(N,) each state's total weight, or its weighted sum of (T,) values.

    Blocks keep BLAS from starting its threads, which would go on spinning during the next sweep.
    """
    total = np.zeros(weights.shape[1])
    for span in spans(*weights.shape):
        part = weights[span]
        total += (np.ones(len(part)) if values is None else values[span].astype(float)) @ part
    return total


def _block_moments(data: Array, weights: Array) -> Array:
    """(3, N, D) total weights, means and variances."""
    by_state = in_rows(weights.T)
    result, gaps = np.zeros((3, len(by_state), data.shape[1])), np.empty_like(by_state)
    whole = _shares(by_state)
    for d, column in enumerate(in_rows(data.T)):
        totals, shares, heaviest = whole
        if np.isnan(column.min()):
            totals, shares, heaviest = _shares(by_state * ~np.isnan(column))
            column = np.nan_to_num(column)
        anchor = column[heaviest]
        mean = anchor + _row_dots(shares, np.subtract(column, anchor[:, None], out=gaps))
        np.square(np.subtract(column, mean[:, None], out=gaps), out=gaps)
        result[:, :, d] = totals, mean, _row_dots(shares, gaps)
    return result


def _row_dots(a: Array, b: Array) -> Array:
    return np.einsum("nt,nt->n", a, b)  # BLAS would start threads of its own


def _shares(by_state: Array) -> tuple[Array, Array, Array]:
    totals = by_state.sum(axis=1)
    return totals, by_state * (1 / np.maximum(totals, 1e-300))[:, None], by_state.argmax(axis=1)


def full_moments(
    data: Array, weights: Array, means: Array, covariances: Array, move_means: bool
) -> tuple[Array, Array]:
    """New (N, D) means and (N, D, D) covariances; a gap counts as its expected value."""
    means, covariances = means.copy(), covariances.copy()
    gaps = [(rows, seen) for rows, seen in gap_patterns(data) if not seen.all()]
    columns = np.ascontiguousarray(data.T)
    for j, share in enumerate(np.ascontiguousarray(weights.T)):
        total = share.sum()
        if total <= NO_COUNT:
            continue
        share = share / total
        filled, doubt = columns.copy() if gaps else columns, np.zeros_like(covariances[j])
        for rows, seen in gaps:
            across, lost = covariances[j][seen][:, ~seen], np.ix_(~seen, ~seen)
            slope = np.linalg.solve(covariances[j][seen][:, seen], across)
            guess = means[j, ~seen] + (data[rows][:, seen] - means[j, seen]) @ slope
            filled[np.ix_(~seen, rows)] = guess.T  # type: ignore[arg-type]
            doubt[lost] += share[rows].sum() * (covariances[j][lost] - across.T @ slope)
        if move_means:
            anchor = filled[:, share.argmax()]
            means[j] = anchor + (filled - anchor[:, None]) @ share
        centred = filled - means[j][:, None]
        centred *= np.sqrt(share)
        covariances[j] = centred @ centred.T + doubt
    return means, covariances


def floored(covariances: Array, floor: Array, old: Array) -> Array:
    """The likeliest (N, D, D) covariances that are at least diag(floor) in every direction."""
    result = covariances.copy()
    for j in np.flatnonzero(near_floor(covariances, floor)):
        lifted = _lift(covariances[j], np.sqrt(floor), 1.0)
        lifted = _lift(lifted, np.sqrt(np.maximum(np.diag(lifted), floor)), _LEAST_EIGENVALUE)
        better = _misfit(lifted, covariances[j]) <= _misfit(old[j], covariances[j])
        result[j] = lifted if better else old[j]
    return result


def near_floor(covariances: Array, floor: Array) -> Array:
    """(N,) whether a covariance is within a factor of two of the least allowed."""
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    least = np.maximum(floor, _LEAST_EIGENVALUE * variances)
    units = np.sqrt(np.maximum(variances, floor))
    excess = covariances - 2 * least[:, None, :] * np.eye(len(floor))
    return np.linalg.eigvalsh(excess / units[:, None, :] / units[:, :, None])[:, 0] <= 0


def _lift(covariance: Array, units: Array, least: float) -> Array:
    values, vectors = np.linalg.eigh(covariance / units / units[:, None])
    return (
        covariance + (vectors * np.maximum(least - values, 0)) @ vectors.T * units * units[:, None]
    )


def _misfit(covariance: Array, scatter: Array) -> float:
    return np.linalg.slogdet(covariance)[1] + np.trace(np.linalg.solve(covariance, scatter))
