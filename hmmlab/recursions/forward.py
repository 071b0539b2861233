"""The left-to-right sweep: Forward when `plus` adds, and Viterbi when it takes the larger."""

from .arithmetic import (
    FAINT,
    HOPELESS,
    IN_LOGS,
    RESCALE_ABOVE,
    RESCALE_BELOW,
    TIE,
    ZERO,
    log_of,
    over,
    plus,
    times,
)
from .hints import FIXED_N, FULL, across, copy, largest, natural, scratch
from .shapes import Chain, Evidence, Sweep, Values


def forward(chain: Chain, evidence: Evidence, only: int | None, psi: Values, out: Sweep) -> None:
    """Sweep every sequence; or `only` one, whose steps then fill `out` from its first row.

    Unless `psi` is None, it gets each step's `packed_pointers`, and `out` only the last step.
    """
    table, shifts, rows, bounds, watch, lossy = evidence
    keep_values, keep_predictions = len(out.values) > 1, len(out.predictions) > 1
    keep_scales, n = len(out.log_scales) > 1, FIXED_N or len(chain.start)
    values, predicted, states = scratch(out.values[-1]), scratch(out.predictions[-1]), across(n)
    for s in range(len(bounds) - 1) if only is None else range(only, only + 1):
        begin, length = natural(bounds[s]), bounds[s + 1] - bounds[s]
        top = begin if only is None else 0
        copy(chain.start, predicted)
        log_scale, drift, stopped = 0.0, 0.0, -1
        for t in range(length):
            scores, shift = table[rows[begin + t]], shifts[rows[begin + t]]
            for j in states:
                values[j] = times(predicted[j], scores[j] - drift if IN_LOGS else scores[j])
            peak = largest(values)
            if not RESCALE_BELOW < peak < RESCALE_ABOVE:
                if peak <= HOPELESS:
                    stopped = t
                    break
                log_scale += rescale(predicted, scores, values)
                drift = 0.0
            elif IN_LOGS:
                # Logs are shifted at every step, by the step before's peak so as not to wait.
                log_scale += drift
                drift = peak
            if not IN_LOGS:
                log_scale += shift

            # predicted[j] = values[i] times a_ij, combined over i
            if FULL:
                spread(values, chain.table, predicted)
            else:
                for j in range(n):
                    predicted[j] = arriving(values, chain, j)

            if psi is not None:
                psi[begin + t] = packed_pointers(values, chain.table, predicted)
                continue
            if keep_values:
                copy(values, out.values[top + t])
            if keep_predictions:
                copy(predicted, out.predictions[top + t])
            if keep_scales:
                out.log_scales[top + t] = log_scale
            if not IN_LOGS and watch and fading(predicted, lossy):
                stopped = t
                break

        closing = closed(values, chain)
        if stopped < 0 and closing <= HOPELESS:
            stopped = length
        out.closing[s], out.closing_scale[s], out.stopped[s] = closing, log_scale, stopped
    out.log_scales[-1] = log_scale
    copy(values, out.values[-1])
    copy(predicted, out.predictions[-1])


def rescale(predicted: Values, scores: Values, values: Values) -> float:
    """Make the values again, with 1 as their largest. Returns the log of what was divided out."""
    for j in across(len(values)):
        values[j] = times(predicted[j], scores[j])
    peak = largest(values)
    # Rescale the scores, not the products: an outlier's would swamp their digits.
    for j in across(len(values)):
        values[j] = times(predicted[j], over(scores[j], peak))
    return log_of(peak)


def closed(values: Values, chain: Chain) -> float:
    """The last step's values, each times its weight for stopping, combined."""
    total = ZERO
    for j in range(len(values)):
        total = plus(total, times(values[j], chain.end[j]))
    return total


def arriving(values: Values, chain: Chain, j: int) -> float:
    """All that reaches state j, visiting only the moves that can happen."""
    first, after = chain.first[j], chain.first[j + 1]
    if first == after:
        return ZERO
    total = times(values[chain.source[first]], chain.weight[first])
    for k in range(first + 1, after):
        total = plus(total, times(values[chain.source[k]], chain.weight[k]))
    return total


def spread(values: Values, table: Values, result: Values) -> None:
    """A vector times a full table, four rows at a time so that the inner loop vectorises well."""
    n = len(result)
    if n == 2:
        a, b, p, q = values[0], values[1], table[0], table[1]
        result[0] = plus(times(a, p[0]), times(b, q[0]))
        result[1] = plus(times(a, p[1]), times(b, q[1]))
        return
    states, i = across(n), 0
    for j in states:
        result[j] = ZERO
    while i + 4 <= n:
        a, b, c, d = values[i], values[i + 1], values[i + 2], values[i + 3]
        p, q, r, s = table[i], table[i + 1], table[i + 2], table[i + 3]
        for j in states:
            upper = plus(times(a, p[j]), times(b, q[j]))
            lower = plus(times(c, r[j]), times(d, s[j]))
            result[j] = plus(result[j], plus(upper, lower))
        i += 4
    while i < n:
        a, p = values[i], table[i]
        for j in states:
            result[j] = plus(result[j], times(a, p[j]))
        i += 1


def packed_pointers(values: Values, table: Values, best: Values) -> int:
    """A step's ψ as one integer. Bit j of byte i says that the best way into j is from above i."""
    psi, above = 0, -1
    for i in range(FIXED_N - 1):
        beaten = 0
        for j in across(FIXED_N):
            beaten |= (times(values[i], table[i][j]) < best[j] - TIE) << j
        above &= beaten
        psi |= above << 8 * i
    return psi


def fading(predicted: Values, lossy: bool) -> bool:
    """Whether a state that may still be reachable is close to rounding to 0."""
    faint = 0
    for j in across(len(predicted)):
        faint |= (predicted[j] < FAINT) & ((predicted[j] > ZERO) | -lossy)
    return faint > 0
