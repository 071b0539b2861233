"""Learning without labels: count in expectation, re-estimate, repeat."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..emissions import Rules
from ..emissions.base import NO_COUNT
from ..emissions.moments import weighted_sums
from ..frozen import Shown, brief
from ..model import HMM
from ..progress import progress
from ..recursions.arithmetic import SCALED
from ..tables import Array, is_sparse, whole_number
from .batch import Batch
from .forms import chain_of, link_targets
from .inference import log_likelihoods
from .parameters import distributions, frozen_names, n_parameters
from .posteriors import Posteriors, posteriors

MAX_ITER = 500
TOL = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Shown):
    """A learned model, and how learning went.

    Attributes
    ----------
    model : HMM
    log_likelihoods : (updates + 1,) array
        Entry k is the log-likelihood of all the sequences after k updates.
    objectives : (updates + 1,) array
        The same plus the log prior that a pseudocount stands for. This never falls.
    converged : bool
        Whether an update gained less than `tol`. Reaching `max_iter` is not convergence.
    notes : tuple of str
        Anything to know before trusting the model, such as a state that got no data.
    n_parameters, n_observations : int
        The counts behind `aic` and `bic`.
    models : tuple of HMM
        With `keep_models`, entry k is the model after k updates.
    restarts : tuple of Fit
        From `fit`, every restart, in the order tried.
    """

    model: HMM
    log_likelihoods: Array
    objectives: Array
    converged: bool
    notes: tuple[str, ...]
    n_parameters: int
    n_observations: int
    models: tuple[HMM, ...] = ()
    restarts: tuple["Fit", ...] = ()

    @property
    def aic(self) -> float:
        """Akaike's criterion: lower is better."""
        return float(2 * self.n_parameters - 2 * self.log_likelihoods[-1])

    @property
    def bic(self) -> float:
        """The Bayesian information criterion: lower is better."""
        penalty = self.n_parameters * math.log(max(self.n_observations, 1))
        return float(penalty - 2 * self.log_likelihoods[-1])

    def __repr__(self) -> str:
        head = (
            f"Fit({self.model.n_states} states, log_likelihood={brief(self.log_likelihoods[-1])}, "
            f"updates={len(self.log_likelihoods) - 1}, converged={self.converged})"
        )
        return "\n".join([head, *self.notes])


def baum_welch(
    model: HMM,
    sequences: Any,
    *,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    freeze: Iterable[str] = (),
    pseudocount: float = 0.0,
    keep_models: bool = False,
) -> Fit:
    """Improve `model` on unlabelled sequences, up to a local optimum. Zeros stay zero.

    Parameters
    ----------
    model : HMM
        Where to start.
    sequences : list of sequences
        For one sequence, pass `[obs]`.
    max_iter : int
        The most updates to make.
    tol : float or None
        Stop when an update gains less than this. None makes exactly `max_iter` updates.
    freeze : set of str
        Constructor arguments to leave as they are, such as {"start", "means"} or {"emission"}.
    pseudocount : float
        Added to the expected count of every probability that is not 0.
    keep_models : bool
        Keep the model after every update, in `Fit.models`.
    """
    model = model.in_floats()
    batch = Batch.many(model.emission, sequences)
    rules = rules_for(model.emission, batch, frozen_names(model, freeze), pseudocount)
    return climb(model, batch, rules, max_iter, tol, keep_models)


def rules_for(emission: Any, batch: Batch, freeze: frozenset[str], pseudocount: float) -> Rules:
    if not isinstance(pseudocount, Real) or not 0 <= pseudocount < math.inf:
        raise ValueError(f"pseudocount is {pseudocount!r}. Give a finite number, 0 or more.")
    return Rules(freeze, float(pseudocount), emission.floor(batch.data))


def climb(
    model: HMM,
    batch: Batch,
    rules: Rules,
    max_iter: int,
    tol: float | None,
    keep_models: bool = False,
) -> Fit:
    max_iter = whole_number(max_iter, "max_iter", least=0)
    if tol is not None and not (isinstance(tol, Real) and tol >= 0):
        raise ValueError(f"tol is {tol!r}. Give a number, 0 or more, or None never to stop early.")
    present = model.emission.present(batch.data)
    steps = slice(None) if present.all() else present
    logs: list[float] = []
    objectives: list[float] = []
    notes: list[str] = []
    models, converged = [], False
    free = n_parameters(model, rules.freeze)  # now, since a zero that is learned was still free
    for update in progress(range(max_iter + 1), "Baum-Welch", worthwhile=max_iter > 1):
        if update == max_iter > 0:  # the last model needs a score, but no counts
            logs.append(float(log_likelihoods(model, batch).sum()))
        else:
            expected = posteriors(model, batch, flows="summed")
            logs.append(float(expected.log_likelihoods.sum()))
        objectives.append(logs[-1] + _log_prior(model, rules))
        models += [model] * keep_models
        converged = bool(update and tol is not None and objectives[-1] - objectives[-2] <= tol)
        if converged or update == max_iter:
            break
        notes = []
        chain = _new_chain(model, batch, expected, rules, notes)
        emission = _new_emission(model, batch.data[steps], expected.states[steps], rules, notes)
        model = model.replace(**chain, emission=emission)
        del expected  # so that the next update's table can take its place

    notes += _warnings(model, rules)
    if tol is not None and not converged:
        notes.append(f"Not converged after {max_iter} updates. Raise max_iter to go on.")
    return Fit(
        model,
        np.array(logs),
        np.array(objectives),
        converged,
        tuple(notes),
        free,
        int(present.sum()),
        tuple(models),
    )


def _new_chain(
    model: HMM, batch: Batch, expected: Posteriors, rules: Rules, notes: list[str]
) -> dict[str, Any]:
    new: dict[str, Any] = {}
    if "start" not in rules.freeze:
        new["start"] = rules.rows(expected.states[batch.bounds[:-1]].sum(axis=0), model.start)
    if "transition" in rules.freeze:
        return new  # which fixes end too, as what is left of each row
    chain, n = chain_of(model, SCALED), model.n_states
    counts, stops = expected.flows[0] + rules.pseudocount, np.zeros(n)
    learns_end = model.end is not None and "end" not in rules.freeze
    if learns_end:
        stops = expected.states[batch.bounds[1:] - 1].sum(axis=0)
        stops += rules.pseudocount * (chain.end > 0)
    totals = np.bincount(chain.source, counts, n) + stops
    counted = totals > NO_COUNT
    totals[~counted] = 1.0
    room = np.ones(n) if learns_end or model.end is None else np.maximum(1 - model.end, 0)
    weights = np.where(counted[chain.source], counts * (room / totals)[chain.source], chain.weight)
    links = (chain.source, link_targets(chain))
    if is_sparse(model.transition):
        new["transition"] = type(model.transition)((weights, links), shape=(n, n))
    else:
        new["transition"] = np.zeros((n, n))
        new["transition"][links] = weights
    if learns_end:
        new["end"] = np.where(counted, stops / totals, chain.end)
    notes += _about(model, ~counted, "No move out of {} was expected, so its transitions are kept.")
    return new


def _new_emission(model: HMM, data: Array, weights: Array, rules: Rules, notes: list[str]) -> Any:
    old = model.emission
    if rules.freeze.issuperset(old.parameters):
        return old
    starved = weighted_sums(weights) <= NO_COUNT
    notes += _about(
        model, starved, "No data was expected in {}, so the data did not set its emission."
    )
    if starved.all():
        return old
    kept = {name: table for name, table in old.parameters.items() if name in rules.freeze}
    new = old.reestimate(data, weights, rules)
    return new.replace(**kept) if kept else new


def _log_prior(model: HMM, rules: Rules) -> float:
    if not rules.pseudocount:
        return 0.0
    tables = distributions(model, rules.freeze).values()
    return rules.pseudocount * sum(float(np.log(table[table > 0]).sum()) for table in tables)


def _warnings(model: HMM, rules: Rules) -> list[str]:
    spreads_frozen = rules.freeze & {"variances", "covariances"}
    collapsed = [] if spreads_frozen else model.emission.collapsed(rules)
    notes = _about(model, collapsed, "The variance of {} is at its floor: its data hardly varies.")
    tables = [table.reshape(model.n_states, -1) for table in model.emission.parameters.values()]
    if tables:
        fractions, powers = np.frexp(np.hstack(tables))
        first: dict[bytes, int] = {}
        for j, row in enumerate(np.ldexp(fractions.round(12), powers)):
            i = first.setdefault(row.tobytes(), j)
            if (
                i != j
                and len(notes) < 10
                and not rules.freeze.issuperset(model.emission.parameters)
            ):
                notes.append(
                    f"States {model.states[i]!r} and {model.states[j]!r} are identical in what "
                    "they emit. Start them apart, or let hl.fit choose the start."
                )
    return notes


def _about(model: HMM, which: Any, sentence: str) -> list[str]:
    names = [model.states[j] for j in np.arange(model.n_states)[which]]
    return [sentence.format(f"state {name!r}") for name in names]
