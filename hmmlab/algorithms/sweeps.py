"""Run the left-to-right sweep over a batch, a block of emission scores at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from ..model import HMM
from ..progress import progress
from ..recursions.abreast import forward_abreast
from ..recursions.arithmetic import EXACT, LOGS, SCALED, Arithmetic
from ..recursions.compiler import run
from ..recursions.forward import forward
from ..recursions.shapes import Chain, Evidence, Sweep
from ..tables import Array, highest, log_table
from ..threads import in_threads
from .batch import Batch, Block, Listed, groups
from .forms import chain_of, evidence_of, filled, is_one_way, zeros

_BLOCK_CELLS = 1 << 17  # scores that fit in a processor's cache
_MOST_BLOCK_WORK = 1 << 28  # so that an interrupt is noticed soon
_LONG_WORK = 1e9  # from which a progress bar may be needed
_LONG_RUN = 2000  # steps, within which a one-way chain nearly always leaves a state far behind
_MANY_STATES = 32  # from which sequences advance abreast
_FIRST = slice(0, 1)

Steps = Array | slice


def block_size(model: HMM, links: int = 1) -> int:
    return max(2, min(_BLOCK_CELLS // model.n_states, _MOST_BLOCK_WORK // max(links, 1)))


def work_of(chain: Chain, steps: int) -> int:
    return steps * (max(len(chain.weight), chain.table.size) + 3 * len(chain.start))


def by_groups(
    model: HMM, batch: Batch | Listed, job: Callable[[Batch, slice, slice], Any]
) -> Iterable[Any]:
    """job(group, its sequences, its steps) for groups of sequences that fit the cache, in order."""
    if len(batch.bounds) == 2:
        return [job(batch.part(_FIRST), _FIRST, slice(None))]
    chain = chain_of(model, EXACT if model.is_exact else SCALED)
    places = groups(batch.bounds, block_size(model, len(chain.weight)))
    results = in_threads(lambda place: job(batch.part(place[0]), *place), places)
    long = len(places) > 1 and work_of(chain, batch.bounds.item(-1)) > _LONG_WORK
    return (result for _, result in zip(progress(places, "Sequences", long), results, strict=True))


def room_abreast(chain: Chain, arithmetic: Arithmetic, batch: Batch) -> tuple[Array, Array] | None:
    """`work` and `owners` for the loops in `abreast`, if they suit this batch."""
    count, n = len(batch.bounds) - 1, len(chain.table)
    if n < _MANY_STATES or count < 2 or arithmetic is not SCALED:
        return None
    return zeros(2 * (count + 1), n).reshape(2, -1, n), np.arange(count)


def blank_sweep(
    model: HMM,
    arithmetic: Arithmetic,
    batch: Batch,
    values: bool | Array,
    predictions: bool = False,
    log_scales: bool = False,
) -> Sweep:
    steps, count, n = len(batch.data), len(batch.bounds) - 1, model.n_states
    kind = object if arithmetic.form == "exact" else float
    return Sweep(
        zeros(steps if values else 1, n, kind) if isinstance(values, bool) else values,
        zeros(steps if predictions else 1, n, kind),
        np.zeros(steps if log_scales else 1),
        np.zeros(count, kind),
        np.zeros(count),
        np.zeros(count, np.intp),
    )


def sweep(
    model: HMM,
    arithmetic: Arithmetic,
    batch: Batch,
    chain: Chain | None = None,
    *,
    values: bool | Array = False,
    predictions: bool = False,
    log_scales: bool = False,
) -> Sweep:
    """One sweep of a sequence, or of one of `by_groups`' groups.

    Each flag keeps that table whole, not just its last row. `values` may be the table to fill.
    Rows past where a sequence stopped hold anything.
    """
    chain = chain or chain_of(model, arithmetic)
    out = blank_sweep(model, arithmetic, batch, values, predictions, log_scales)
    steps, size = len(batch.data), block_size(model, len(chain.weight))
    if len(batch.bounds) == 2 and steps > size * 2:
        _in_blocks(model, arithmetic, list(batch.blocks(size)), chain, out)
        return out
    reads, work = (chain, evidence_of(model, arithmetic, *batch)), work_of(chain, steps)
    if room := room_abreast(chain, arithmetic, batch):
        run(forward_abreast, arithmetic, work, reads, (out, *room))
    else:
        run(forward, arithmetic, work, (*reads, None, None), (out,), steps)
    return out


def _in_blocks(
    model: HMM, arithmetic: Arithmetic, blocks: list[Block], chain: Chain, out: Sweep
) -> None:
    """Sweep one long sequence, while other threads score the blocks to come."""

    def score(block: Block) -> Evidence:
        return evidence_of(model, arithmetic, *block.batch)

    steps = blocks[-1].steps.stop
    work, links = work_of(chain, steps), chain._replace(end=filled(model.n_states, 1, arithmetic))
    with closing(in_threads(score, blocks, model.emission.slow_to_score)) as scored:
        for block, evidence in zip(
            progress(blocks, "Sweeping", work > _LONG_WORK), scored, strict=True
        ):
            tables = (table[block.steps] if len(table) > 1 else table for table in out[:3])
            part, scale = Sweep._make((*tables, *out[3:])), out.closing_scale[0]
            links = links._replace(end=chain.end) if block.closes else links
            run(forward, arithmetic, work, (links, evidence, None, None), (part,), steps)
            part.log_scales[:] += scale
            out.closing_scale[0] += scale
            if out.stopped[0] >= 0:
                out.stopped[0] += block.steps.start
                return
            links = links._replace(start=part.predictions[-1].copy())


def starts_in_logs(model: HMM, batch: Batch) -> bool:
    long = len(batch.data) >= _LONG_RUN * (len(batch.bounds) - 1)
    return long and not model.is_exact and is_one_way(model)


def safe_sweeps(
    model: HMM, batch: Batch, values: bool | Array = False, predictions: bool = False
) -> Iterator[tuple[Arithmetic, Batch, Steps, Steps, Sweep]]:
    """Forward in scaled probabilities, then again in logs for each sequence that needs them.

    Yields the arithmetic, the sequences swept, their places and their steps' places in `batch`,
    and the sweep. In any but a scaled sweep, a sequence that stopped is impossible.
    """
    arithmetic = EXACT if model.is_exact else SCALED
    if starts_in_logs(model, batch):
        arithmetic, predictions = LOGS, False
    result = sweep(model, arithmetic, batch, values=values, predictions=predictions)
    yield arithmetic, batch, slice(None), slice(None), result
    if arithmetic is SCALED and highest(result.stopped) >= 0:
        again = np.flatnonzero(result.stopped >= 0)
        part, steps = batch.select(again)
        values = values if part is batch else values is not False
        yield LOGS, part, again, steps, sweep(model, LOGS, part, values=values)


def log_totals(arithmetic: Arithmetic, result: Sweep) -> Array:
    """(S,) the log of each sequence's total weight; -inf where the sweep stopped."""
    if arithmetic.form != "exact" and highest(result.stopped) < 0:
        closing = result.closing if arithmetic.form == "logs" else np.log(result.closing)
        return closing + result.closing_scale
    closing = result.closing if arithmetic.form == "logs" else log_table(result.closing)
    return np.where(result.stopped < 0, closing + result.closing_scale, -np.inf)


def refuse_impossible(stopped: Array, places: Steps, batch: Batch | Listed, first: int = 0) -> None:
    """Raise if an exact or log sweep stopped. Its `places` count from the batch's `first`."""
    if highest(stopped) < 0:
        return
    k = int((stopped >= 0).argmax())
    s = first + (k if isinstance(places, slice) else int(places[k]))
    which = "The sequence" if len(batch.bounds) == 2 else f"Sequence {s}"
    reason = (
        "where it ends, no state that it can be in is able to stop. Raise an entry of end"
        if stopped[k] == batch.bounds[s + 1] - batch.bounds[s]
        else "no state that can be reached there can emit its observation. "
        "Check that observation, or raise a zero in the model"
    )
    raise ValueError(f"{which} is impossible under this model at position {stopped[k]}: {reason}.")
