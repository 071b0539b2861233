"""What the grid leaves out: small calls, starting up, compiling, memory and very sparse chains."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from engine_cells import Cell
from engine_timing import best_time
from scipy.sparse import csr_array

import hmmlab as hl

Row = tuple[str, str, str]  # what, measured, target

_TABLES = """
import numpy as np
start, moves = np.array([0.8, 0.2]), np.array([[0.9, 0.1], [0.2, 0.8]])
shows = np.array([[0.7, 0.25, 0.05], [0.1, 0.3, 0.6]])
obs = np.array([0, 0, 1, 2, 2, 1, 0, 2, 2, 2])
"""
_OURS = """
import hmmlab as hl
model = hl.HMM(start=start, transition=moves, emission=hl.Categorical(shows))
"""
_THEIRS = """
from hmmlearn import hmm
peer = hmm.CategoricalHMM(2)
peer.startprob_, peer.transmat_, peer.emissionprob_ = start, moves, shows
"""
_SMALL_CALLS = """
from timeit import timeit
if {gaussian}:
    model = model.replace(emission=hl.Gaussian([0, 2], variances=[1, 1]))
    peer, obs = hmm.GaussianHMM(2), obs + 0.1
    peer.startprob_, peer.transmat_, peer.n_features = start, moves, 1
    peer.means_, peer.covars_ = np.array([[0.0], [2.0]]), np.ones((2, 1))
column, ours, theirs = obs[:, None], [], []
for peer.implementation in ["log", "scaling"] * 100:
    ours.append(timeit(lambda: hl.{ours}(model, obs), number=10))
    theirs.append(timeit(lambda: peer.{theirs}(column), number=10))
print(min(ours) / min(theirs))
"""
# The worst case: the long sequences need logs and the short ones do not, so both get compiled.
_FIRST_CALL = """
import timeit, numpy as np, hmmlab as hl
n, k = {states}, {cluster}
moves = np.kron(np.eye(n // k), np.full((k, k), 1 / k))
emission = hl.Gaussian(np.arange(n), variances=np.ones(n))
model = hl.HMM(start=np.ones(n) / n, transition=moves, emission=emission)
sequences = [np.random.default_rng(0).normal(size=length) for length in [1, 1500] * 100]
first, warm = timeit.repeat(lambda: hl.{call}, number=1, repeat=2)
print(first - warm)
"""
_LONG_DECODE = """
import numpy as np, hmmlab as hl
model = hl.HMM(start=np.full(4, 0.25), transition=np.eye(4) * 0.8 + 0.05,
               emission=hl.Gaussian(np.arange(4), variances=np.ones(4)))
assert len(hl.viterbi(model, np.random.default_rng(0).normal(1.5, 1.5, 10**7)).path) == 10**7
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _in_a_new_process(program: str, **variables: str) -> str:
    command = [sys.executable, "-c", program]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, check=True, encoding="utf-8"
    )
    return done.stdout


def small_calls() -> Iterator[Row]:
    """In a process that has compiled nothing, as in the first lessons."""
    calls = {"log_likelihood": "score", "viterbi": "decode", "smoothed": "predict_proba"}
    for family in ("categorical", "Gaussian"):
        for ours, theirs in calls.items():
            timing = _SMALL_CALLS.format(gaussian=family == "Gaussian", ours=ours, theirs=theirs)
            ratio = float(_in_a_new_process(_TABLES + _OURS + _THEIRS + timing))
            yield (
                f"`{ours}`, 2 states, 10 steps, {family}",
                f"{ratio:.2f} of hmmlearn's time",
                "0.5",
            )


def cold_start() -> Iterator[Row]:
    programs = _OURS + "hl.log_likelihood(model, obs)", _THEIRS + "peer.score(obs[:, None])"
    ours, theirs = (best_time(partial(_in_a_new_process, _TABLES + x), 10, 5) for x in programs)
    yield "From a new process to that answer", f"{ours / theirs:.2f} of hmmlearn's time", "0.25"


def first_compile() -> Iterator[Row]:
    for call in ("viterbi_each(model, sequences)", "baum_welch(model, sequences, max_iter=1)"):
        for states, cluster in ((4, 1), (13, 1), (20, 1), (40, 20)):
            program = _FIRST_CALL.format(states=states, cluster=cluster, call=call)
            with tempfile.TemporaryDirectory() as cache:
                first, cached = (
                    float(_in_a_new_process(program, NUMBA_CACHE_DIR=cache)) for _ in "12"
                )
            what = f"Extra wait for a first large `{call.split('(')[0]}`, {states} states"
            yield what, f"{first:.1f} s; {cached:.1f} s in later processes", "5 s"


def _peak_megabytes(call: Callable[[], Any]) -> float:
    call()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def memory() -> Iterator[Row]:
    cells = [Cell("likelihood", 16, "long", "gaussian", "dense", scale=x) for x in (4, 40)]
    calls = [partial(hl.log_likelihood, cell.model, cell.sequences[0]) for cell in cells]
    peaks = " and ".join(f"{_peak_megabytes(call):.0f} MB" for call in calls)
    steps = " and ".join(f"{cell.size[1]:,}" for cell in cells)
    yield f"Memory for a likelihood, 16 states, {steps} steps", peaks, "no growth"
    if sys.platform == "linux":
        peak = int(_in_a_new_process(_LONG_DECODE)) * 1024 / 1e6
        yield "Whole process, Viterbi on 10,000,000 steps, 4 states", f"{peak:.0f} MB", "500 MB"


def _five_ways_out(n: int) -> hl.HMM:
    rng, sources = np.random.default_rng(0), np.repeat(np.arange(n), 5)
    targets = (sources + np.tile([0, 1, 7, 49, 343], n)) % n
    moves = csr_array((rng.dirichlet(np.ones(5), n).ravel(), (sources, targets)), (n, n))
    shows = hl.Categorical(rng.dirichlet(np.full(4, 5.0), n))
    return hl.HMM(start=np.full(n, 1 / n), transition=moves, emission=shows)


def sparse() -> Iterator[Row]:
    models = _five_ways_out(500), _five_ways_out(5000)
    obs = np.random.default_rng(0).integers(4, size=1000)
    for job in (hl.log_likelihood, hl.viterbi, hl.smoothed):
        few, many = (best_time(partial(job, model, obs), budget=10) for model in models)
        what = f"`{job.__name__}`, 5,000 states against 500, five transitions each"
        yield what, f"{many / few:.0f} times as long", "about 10, not 100"


MEASURES = {
    "small": small_calls,
    "cold": cold_start,
    "compile": first_compile,
    "memory": memory,
    "sparse": sparse,
}
