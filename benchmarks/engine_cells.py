"""The grid's cells: a job, a model and data drawn from that model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import hmmlab as hl

JOBS = ("likelihood", "viterbi", "smoothing", "baum-welch", "sampling")
STATES = (2, 4, 8, 16, 64, 256)
SHAPES = ("long", "short")
FAMILIES = ("categorical", "gaussian", "mixture", "poisson")
CHAINS = ("dense", "left-to-right")
FORMS = ("array", "names", "string")

UPDATES = 3
LETTERS = "ACDEFGHIKLMNPQRSTVWY"
# Sizes shrink as states grow, so that the peers finish the grid in minutes.
_LONG_STEPS = {2: 200_000, 4: 200_000, 8: 100_000, 16: 50_000, 64: 10_000, 256: 2_500}
_SHORT_STEPS = {2: 20, 4: 20, 8: 20, 16: 20, 64: 10, 256: 5}
_SEQUENCES = 10_000
_LONG_SAMPLE = 10_000  # steps


@dataclass(frozen=True)
class Cell:
    job: str
    states: int
    shape: str
    family: str
    chain: str
    form: str = "array"
    scale: float = 1.0
    seed: int = 0

    def __str__(self) -> str:
        return f"{self.job} {self.states} {self.shape} {self.family} {self.chain} {self.form}"

    @property
    def size(self) -> tuple[int, int]:
        """How many sequences, and the steps in each."""
        if self.shape == "long":
            steps = _LONG_SAMPLE if self.job == "sampling" else _LONG_STEPS[self.states]
            return 1, max(2, round(steps * self.scale))
        return max(2, round(_SEQUENCES * self.scale)), _SHORT_STEPS[self.states]

    @cached_property
    def model(self) -> hl.HMM:
        """A long left-to-right run crosses every state. Short ones may start anywhere."""
        rng, n = np.random.default_rng([self.seed, self.states]), self.states
        start = np.full(n, 1 / n)
        moves = 0.7 * np.eye(n) + 0.3 * rng.dirichlet(np.ones(n), n)
        if self.chain == "left-to-right":
            leave = min(0.5, 1.5 * n / self.size[1])
            moves = (1 - leave) * np.eye(n) + leave * np.eye(n, k=1)
            moves[-1, -1] = 1
            start = np.eye(n)[0] if self.shape == "long" else start
        return hl.HMM(start=start, transition=moves, emission=self._emission(rng))

    def _emission(self, rng: np.random.Generator) -> hl.Emission:
        n = self.states
        if self.family == "categorical":
            symbols = {"array": None, "names": [f"amino {x}" for x in LETTERS], "string": LETTERS}
            return hl.Categorical(rng.dirichlet(np.full(len(LETTERS), 2.0), n), symbols[self.form])
        if self.family == "poisson":
            return hl.Poisson(rng.uniform(1, 30, n))
        shape = (n, 3) if self.family == "gaussian" else (n, 2, 3)
        means, variances = rng.normal(0, 1.5, shape), rng.uniform(0.5, 2, shape)
        if self.family == "gaussian":
            return hl.Gaussian(means, variances=variances)
        return hl.GaussianMixture(rng.dirichlet([5, 5], n), means, variances=variances)

    @cached_property
    def sequences(self) -> list[Any]:
        """The observations in the cell's form, as a list."""
        count, length = self.size
        runs = [
            run.observations for run in hl.sample_each(self.model, [length] * count, seed=self.seed)
        ]
        convert: Any = {"array": np.array, "names": list, "string": "".join}[self.form]
        return [convert(run) for run in runs]

    def stacked(self) -> np.ndarray:
        """(sequences, steps, columns) numbers, as the peers take them."""
        if self.form == "array":
            return np.reshape(self.sequences, (*self.size, -1))
        position = {name: k for k, name in enumerate(self.model.emission.symbols)}
        names = (name for run in self.sequences for name in run)
        return np.fromiter(map(position.__getitem__, names), int).reshape(*self.size, 1)
