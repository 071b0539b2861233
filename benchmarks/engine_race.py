"""Time one cell for every library, and compare their answers."""

import sys
from dataclasses import replace
from typing import Any, NamedTuple

import engine_entrants
import numpy as np
from engine_cells import Cell
from engine_timing import best_time

import hmmlab as hl

_TRIAL_SHARE = 0.04
_TRIAL_SECONDS = 0.003  # a shorter trial says too little to rule a peer out
_OUT_OF_THE_RACE = 1.5  # times the fastest peer so far
_BRIEF_SECONDS, _REMATCHES = 1.0, 2
REFERENCE = "hmmlearn log"  # the one peer that neither clips nor drops small probabilities


class Result(NamedTuple):
    cell: Cell
    seconds: float
    peers: dict[str, float]  # those timed on the whole input
    disputes: list[str]  # peers whose answer differs from hmmlab's

    @property
    def fastest(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest] / self.seconds


def race(cell: Cell) -> Result:
    """hmmlab's time, and that of every peer that could be the fastest.

    Peers that loop over steps as they come first run a small trial, and one that is far behind
    is spared the whole input. dynamax, which would compile again for that, always runs it whole.
    In a brief race, hmmlab and the fastest peer take further turns, so that one stall of the
    machine settles nothing for either.
    """
    peers, trial = engine_entrants.peers(cell.job), replace(cell, scale=cell.scale * _TRIAL_SHARE)
    disputes, trials = set(), {"dynamax": 0.0}
    small_answer = engine_entrants.hmmlab(trial).answer()
    for name in sorted(peers.keys() - trials.keys()):
        peer = peers[name](trial)
        if not agree(trial, small_answer, peer.answer()):
            disputes.add(name)
        try:
            trials[name] = best_time(peer.run, budget=0.02)
        except ValueError:  # a state got no data: time one update, in the peer's favour
            trials[name] = best_time(peer.answer, budget=0.02)

    ours = engine_entrants.hmmlab(cell)
    answer, own_time, seconds = ours.answer(), best_time(ours.run), dict[str, float]()
    for name in sorted(trials, key=trials.__getitem__):
        limit = _OUT_OF_THE_RACE * min(seconds.values(), default=np.inf) * _TRIAL_SHARE
        if trials[name] > max(limit, _TRIAL_SECONDS):
            continue
        peer = peers[name](cell)
        if not agree(cell, answer, peer.answer()):
            disputes.add(name)
        try:
            seconds[name] = best_time(peer.run)
        except ValueError as error:  # hmmlearn cannot go on once a state has had no data
            print(f"{cell}: {name} failed: {error}", file=sys.stderr)
            continue
        if seconds[name] == min(seconds.values()):
            rival, rival_run = name, peer.run
    if seconds[rival] < _BRIEF_SECONDS:
        for _ in range(_REMATCHES):
            own_time = min(own_time, best_time(ours.run))
            seconds[rival] = min(seconds[rival], best_time(rival_run))
    return Result(cell, own_time, seconds, sorted(disputes))


def agree(cell: Cell, ours: Any, theirs: Any) -> bool:
    if cell.job == "sampling":
        return _plausible(cell, *ours) and _plausible(cell, *theirs)
    if cell.job == "viterbi":  # libraries may break ties differently
        ours, theirs = _log_joint(cell, ours), _log_joint(cell, theirs)
    ours, theirs = np.asarray(ours), np.reshape(theirs, np.shape(ours))
    if cell.job == "baum-welch":  # libraries treat a state with no data differently
        used = np.concatenate(hl.smoothed_each(cell.model, cell.sequences))
        visits = used.reshape(*cell.size, -1)[:, :-1].sum(axis=(0, 1))
        ours, theirs = ours[visits > 0.01], theirs[visits > 0.01]
    return bool(np.abs(ours - theirs).max() <= 1e-6 + 1e-10 * np.abs(ours).max())


def _log_joint(cell: Cell, paths: Any) -> float:
    model, paths = cell.model, np.reshape(paths, cell.size).astype(int)
    steps = [step for obs in cell.sequences for step in obs] if cell.form != "array" else None
    scores = hl.emission_scores(model, steps or np.concatenate(cell.sequences))
    with np.errstate(divide="ignore"):
        moves = np.log(model.transition[paths[:, :-1], paths[:, 1:]]).sum()
        starts = np.log(model.start[paths[:, 0]]).sum()
    return float(starts + moves + scores[np.arange(paths.size), paths.ravel()].sum())


def _plausible(cell: Cell, states: Any, observations: Any) -> bool:
    """Whether stays and observations are within 6 standard errors of what the states imply."""
    model, paths = cell.model, np.reshape(states, cell.size)
    if not model.transition[paths[:, :-1], paths[:, 1:]].all():
        return False
    stays = (paths[:, 1:] == paths[:, :-1]) - np.diag(model.transition)[paths[:, :-1]]
    shown = np.reshape(observations, (paths.size, -1))[:, 0]
    means = model.emission.sort_keys()[paths.ravel(), 0]
    errors = (stays, (shown - means) * (1 + means - means.mean()))
    return all(abs(error.sum()) <= 6 * np.sqrt(np.square(error).sum() + 1) for error in errors)
