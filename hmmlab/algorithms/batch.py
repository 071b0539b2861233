"""Checked observations: one or many sequences, laid end to end."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from operator import attrgetter, countOf
from typing import Any, NamedTuple

import numpy as np

from ..emissions import Emission
from ..emissions.observations import plain_sequence
from ..tables import Array, integers_from, is_missing


class Block(NamedTuple):
    """One part of a long sequence."""

    steps: slice
    batch: "Batch"  # those steps, as a sequence of their own
    closes: bool


class Batch(NamedTuple):
    """Sequence s is data[bounds[s]:bounds[s + 1]]."""

    data: Array
    bounds: Array

    @classmethod
    def whole(cls, data: Array) -> "Batch":
        return cls(data, np.array([0, len(data)], dtype=np.intp))

    @classmethod
    def one(cls, emission: Emission, obs: Any) -> "Batch":
        return cls.whole(emission.encode(obs))

    @classmethod
    def many(cls, emission: Emission, sequences: Any) -> "Batch":
        return Listed(emission, sequences).part(slice(0, len(sequences)))

    def part(self, sequences: slice) -> "Batch":
        if sequences.stop - sequences.start == len(self.bounds) - 1:
            return self
        bounds = self.bounds[sequences.start : sequences.stop + 1]
        return Batch(self.data[bounds[0] : bounds[-1]], bounds - bounds[0])

    def select(self, sequences: Array) -> tuple["Batch", Array | slice]:
        """Some of the sequences, and where their steps are in this batch."""
        if len(sequences) == len(self.bounds) - 1:
            return self, slice(None)
        lengths = np.diff(self.bounds)[sequences]
        bounds = np.concatenate([[0], lengths.cumsum()])
        steps = np.arange(bounds[-1]) + np.repeat(self.bounds[sequences] - bounds[:-1], lengths)
        return Batch(self.data[steps], bounds), steps

    def blocks(self, size: int) -> Iterator[Block]:
        """A batch of one sequence, in order, at most `size` steps at a time."""
        assert len(self.bounds) == 2
        for t in range(0, len(self.data), size):
            stop = min(t + size, len(self.data))
            yield Block(slice(t, stop), Batch.whole(self.data[t:stop]), stop == len(self.data))


class Listed:
    """Sequences that are joined and checked a part at a time, by whichever thread takes it."""

    def __init__(self, emission: Emission, sequences: Any) -> None:
        self._encode = emission.encode
        self._sequences, self._kinds, self.bounds = _measured(sequences, "sequences")

    def part(self, sequences: slice) -> Batch:
        chosen = self._sequences[sequences]
        bounds = self.bounds[sequences.start : sequences.stop + 1] - self.bounds[sequences.start]
        try:
            return Batch(self._encode(_end_to_end(chosen, self._kinds, bounds[-1])), bounds)
        except ValueError:  # name the sequence at fault, if one is
            return Batch(np.concatenate(for_each(self._encode, chosen, sequences.start)), bounds)


def parted(whole: Any, bounds: Array) -> list[Any]:
    """The opposite of `joined`: whole[bounds[s]:bounds[s + 1]] for each s."""
    count = len(bounds) - 1
    if count > 1 and type(whole) is np.ndarray and not np.diff(bounds, 2).any():
        return list(whole[bounds[0] : bounds[-1]].reshape(count, -1, *whole.shape[1:]))
    return [whole[begin:end] for begin, end in pairwise(bounds.tolist())]


def groups(bounds: Array, size: int) -> list[tuple[slice, slice]]:
    """The sequences and the steps of runs of about `size` steps. A longer sequence stands alone."""
    pieces = -(-bounds[-1] // size)
    cuts = bounds.searchsorted(np.arange(1, pieces + 1) * bounds[-1] // pieces)
    long = cuts[bounds[cuts] - bounds[cuts - 1] > size]
    return [
        (slice(first, after), slice(bounds.item(first), bounds.item(after)))
        for first, after in pairwise(sorted({0, *cuts.tolist(), *(long - 1).tolist()}))
    ]


def joined(sequences: Any, name: str = "sequences") -> tuple[Any, Array]:
    """All the sequences as one, and (S + 1,) where each begins."""
    sequences, kinds, bounds = _measured(sequences, name)
    return _end_to_end(sequences, kinds, bounds[-1]), bounds


def _measured(sequences: Any, name: str) -> tuple[Any, set[type], Array]:
    """The sequences in plain forms; those forms; and (S + 1,) where each would begin."""
    bare = not isinstance(sequences, list | tuple)
    if bare or any(
        np.isscalar(x) and not isinstance(x, str) or is_missing(x) for x in sequences[:1]
    ):
        what = f"a bare {type(sequences).__name__}" if bare else "a single sequence"
        raise ValueError(
            f"{name} is {what}, but must be a list of sequences. "
            "For one sequence, put it in square brackets: [obs]."
        )
    if not sequences:
        raise ValueError(f"{name} is empty. Give at least one sequence.")
    kinds = {type(sequences[0])}
    if countOf(map(type, sequences), *kinds) < len(sequences):
        kinds = set(map(type, sequences))
    try:
        lengths = integers_from(len, sequences)
        plain = kinds <= {list, tuple, str, np.ndarray} and lengths.all()
    except TypeError:
        plain = False
    if not plain:
        return _measured(for_each(plain_sequence, sequences), name)
    bounds = np.zeros(len(lengths) + 1, dtype=np.intp)
    lengths.cumsum(out=bounds[1:])
    return sequences, kinds, bounds


def _end_to_end(sequences: Any, kinds: set[type], steps: int) -> Any:
    if len(sequences) == 1:
        return sequences[0]
    if kinds == {str}:
        return "".join(sequences)
    if kinds == {np.ndarray}:
        with suppress(TypeError, ValueError):
            return _plain_numbers(sequences, steps)
        with suppress(TypeError, ValueError):  # other kinds or shapes are judged entry by entry
            return np.concatenate(sequences, casting="no")
    return list(chain.from_iterable(sequences))


def _plain_numbers(arrays: Any, steps: int) -> Array:
    """Join unbroken arrays of one number per step as bytes, in half the time that NumPy takes."""
    kind = arrays[0].dtype
    if arrays[0].ndim > 1 or kind.kind not in "iuf":
        raise TypeError("These are not one number per step.")
    if countOf(map(attrgetter("dtype"), arrays), kind) < len(arrays):
        raise TypeError("The arrays hold different kinds of number.")
    return np.frombuffer(bytearray().join(arrays), kind).reshape(steps)


def for_each(function: Any, sequences: Any, first: int = 0) -> list[Any]:
    """Apply a function to each sequence, naming the sequence in any complaint."""
    results = []
    for s, obs in enumerate(sequences, first):
        try:
            results.append(function(obs))
        except ValueError as error:
            mend = ""
            if isinstance(obs, str):
                mend = " If these are the steps of one sequence, put them in brackets: [obs]."
            raise ValueError(f"In sequence {s}: {error}{mend}") from None
    return results
