"""The right-to-left sweeps. Each asks of Forward's values: given state j next, who came before?

Smoothing shares j's posterior among the candidates, Viterbi takes the best, and path sampling
draws one. None needs the emission scores again.
"""

from .arithmetic import FAINT, TIE, ZERO, larger, share, times
from .forward import arriving, closed, forward, packed_pointers, spread
from .hints import FIXED_N, FULL, PACKED, across, add_to, copy, largest, natural, ones_in, scratch
from .shapes import Chain, Evidence, Sweep, Values


def smooth(
    chain: Chain,
    bounds: Values,
    stopped: Values,
    values: Values,
    predictions: Values,
    posteriors: Values,
    flows: Values,
    spare: Values,
) -> None:
    """Fill `posteriors`, which may be `values` itself, with γ, and add each link's ξ to `flows`.

    `flows` has one row, for totals, or one per step. With a full table it is instead (N, N), or
    empty if not wanted, and ξ(i, j) comes to flows[j][i] times a_ij. If Forward kept its
    `predictions`, each becomes γ[t + 1] / predictions[t], from which that is one matrix product.
    """
    n = FIXED_N or len(chain.start)
    counting, each_step, kept = len(flows) > 0, len(flows) > 1, len(predictions) > 1
    later, now, states = scratch(spare[0]), scratch(spare[1]), across(n)
    for s in range(len(bounds) - 1):
        if stopped[s] >= 0:
            continue
        last = bounds[s + 1] - 1
        finish(values[last], chain, later)
        copy(later, posteriors[last])
        for t in range(last - 1, bounds[s] - 1, -1):
            alpha, gamma = values[t], posteriors[t]
            if not FULL:
                total = hand_back(alpha, later, chain, flows[t * each_step], now)
                for i in range(n):
                    later[i], gamma[i] = now[i], now[i] / total
                continue
            if kept:
                divide(later, predictions[t])
                copy(later, predictions[t])
            else:
                spread(alpha, chain.table, now)
                divide(later, now)
            if counting:
                for j in range(n):
                    for k in states:
                        flows[j][k] += later[j] * alpha[k]
            spread(later, chain.transposed, now)
            for k in states:
                gamma[k] = later[k] = now[k] * alpha[k]


def divide(posterior: Values, predicted: Values) -> None:
    """A prediction below FAINT is 0, and then so is the posterior."""
    for j in across(len(posterior)):
        posterior[j] *= 1 / larger(predicted[j], FAINT)


def finish(alpha: Values, chain: Chain, posterior: Values) -> None:
    """The last step's posterior."""
    total = closed(alpha, chain)
    for j in range(FIXED_N or len(chain.start)):
        posterior[j] = share(times(alpha[j], chain.end[j]), total)


def hand_back(alpha: Values, later: Values, chain: Chain, flows: Values, new: Values) -> float:
    """Share each state's posterior among the links into it, and so among the states before.

    Returns the sum of the shares: 1, but for rounding.
    """
    handed = later[0] * 0
    for i in range(FIXED_N or len(chain.start)):
        new[i] = later[i] * 0
    for j in range(FIXED_N or len(chain.start)):
        if later[j] > 0:
            total = arriving(alpha, chain, j)
            for k in range(chain.first[j], chain.first[j + 1]):
                i = chain.source[k]
                part = share(times(alpha[i], chain.weight[k]), total)
                if part > 0:
                    add_to(new, i, later[j] * part)
                    if len(flows):
                        flows[k] += later[j] * part
                    handed += later[j] * part
    return handed


def backtrace(
    chain: Chain, values: Values, following: int, begin: int, length: int, path: Values
) -> None:
    """Follow the best predecessors back from the best last state, or from `following` if set.

    Step t of the `length` is row t of `values`, and its state goes in path[begin + t].
    """
    n, state, begin = FIXED_N or len(chain.start), following, natural(begin)
    if state < 0:
        length -= 1
        state = path[begin + length] = best_of(values[length], chain.end, n)
    for t in range(length - 1, -1, -1):
        t = natural(t)
        if PACKED:
            best = scratch(values[t])
            spread(values[t], chain.table, best)
            state = unpacked(packed_pointers(values[t], chain.table, best), state)
        elif FULL:
            state = best_of(values[t], chain.transposed[state], n)
        else:
            state = best_source(values[t], chain, state)
        path[begin + t] = state


def sweep_and_trace(chain: Chain, evidence: Evidence, out: Sweep, path: Values) -> None:
    """Viterbi for each sequence in turn. All use the same rows of `out.values`, and one spare."""
    bounds = evidence.bounds
    for s in range(len(bounds) - 1):
        begin, last = natural(bounds[s]), natural(bounds[s + 1] - 1)
        if PACKED:  # each step's pointers wait in the path's own cell
            forward(chain, evidence, s, path, out)
            if out.stopped[s] < 0:
                state = path[last] = best_of(out.values[-1], chain.end, FIXED_N)
                for t in range(last - 1, begin - 1, -1):
                    state = path[natural(t)] = unpacked(path[natural(t)], state)
        else:
            forward(chain, evidence, s, None, out)
            if out.stopped[s] < 0:
                backtrace(chain, out.values, -1, begin, last + 1 - begin, path)


def pointers(chain: Chain, values: Values, table: Values) -> None:
    """Every cell's best predecessor, as a textbook's ψ."""
    for t in range(1, len(values)):
        for j in range(len(chain.start)):
            table[t][j] = best_source(values[t - 1], chain, j)


def best_of(values: Values, weights: Values, n: int) -> int:
    """The lowest state whose weighted value ties with the best."""
    if FULL and FIXED_N:  # with no branch to guess wrong
        weighted, ties = scratch(values), 0
        for j in across(n):
            weighted[j] = times(values[j], weights[j])
        for j in across(n):
            ties |= (weighted[j] >= largest(weighted) - TIE) << j
        return ones_in((ties & -ties) - 1)
    best = ZERO
    for k in range(n):
        best = larger(times(values[k], weights[k]), best)
    k = 0
    while times(values[k], weights[k]) < best - TIE:
        k += 1
    return k


def unpacked(psi: int, state: int) -> int:
    """One state's pointer, out of `packed_pointers`."""
    return ones_in(psi >> state & 0x01010101010101 >> 8 * (8 - FIXED_N))


def best_source(values: Values, chain: Chain, j: int) -> int:
    """The lowest state that ties as the best way into state j."""
    best = arriving(values, chain, j)
    if best > ZERO:
        for k in range(chain.first[j], chain.first[j + 1]):
            if times(values[chain.source[k]], chain.weight[k]) >= best - TIE:
                return int(chain.source[k])
    return 0


def draw_paths(chain: Chain, values: Values, chances: Values, paths: Values) -> None:
    """Given each path's last state, draw the earlier ones from the posterior."""
    for p in range(len(paths)):
        path = paths[p]
        for t in range(len(values) - 2, -1, -1):
            j, left = path[t + 1], chances[p][t]
            total = arriving(values[t], chain, j)
            for k in range(chain.first[j], chain.first[j + 1]):
                part = share(times(values[t][chain.source[k]], chain.weight[k]), total)
                if part > 0 and left >= 0:
                    path[t] = chain.source[k]
                    left -= part
