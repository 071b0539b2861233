"""Loops that follow one path forwards. They take the reversed chain, whose links lead out."""

from .arithmetic import TIE, ZERO, larger, over, times
from .hints import natural
from .shapes import Chain, Evidence, Values


def greedy(outward: Chain, states: Values, evidence: Evidence, previous: int, path: Values) -> int:
    """Take the best next step each time. Returns where there was none, or -1."""
    state = previous
    for t in range(len(path)):
        scores = evidence.table[evidence.rows[t]]
        if state < 0:  # the chain is reversed, so its `end` holds the start weights
            state = best_step(states, outward.end, 0, len(states), scores)
        else:
            first, after = outward.first[state], outward.first[state + 1]
            state = best_step(outward.source, outward.weight, first, after, scores)
        if state < 0:
            return t
        path[t] = state
    return -1


def best_step(targets: Values, weights: Values, first: int, after: int, scores: Values) -> int:
    """The lowest target that ties for the best weight times score, or -1 if all are 0."""
    top, best, choice = ZERO, ZERO, -1
    for k in range(first, after):
        if weights[k] > ZERO:
            top = larger(scores[targets[k]], top)
    if top > ZERO:
        for k in range(first, after):
            score = times(weights[k], over(scores[targets[k]], top))
            if score > best + TIE:
                best, choice = score, int(targets[k])
    return choice


def wander(outward: Chain, rungs: Values, bounds: Values, chances: Values, path: Values) -> int:
    """From the first state of each run, move at random. Returns where a run stopped, or -1.

    rungs[k] is the probability of link k or of an earlier link out of the same state.
    """
    for s in range(len(bounds) - 1):
        state = natural(path[bounds[s]])
        for t in range(bounds[s] + 1, bounds[s + 1]):
            left = chances[t - s - 1] - outward.start[state]  # reversed: the stop weights
            passed = outward.first[state] - 1  # the last link known to be too low
            width = outward.first[state + 1] - 1 - passed
            if left < 0 or width == 0:
                return t
            while width > 1:
                half = width // 2
                passed += half * (rungs[natural(passed + half)] <= left)
                width -= half
            state = path[natural(t)] = natural(outward.source[natural(passed + 1)])
    return -1
