"""From symbols, in any of the forms people hold them, to their positions in a table."""

from collections.abc import Hashable
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from ..frozen import brief
from ..tables import Array, Names, integers_from, is_missing, lowest
from .observations import one_column, plain_sequence

MISSING = -1
_UNKNOWN = -2
_SHORT = 64  # below this, a dictionary beats setting up arrays
_LONG = 20_000
_PADDING = 700


class Alphabet(dict[Any, int]):
    """The position of each symbol. `unknown` names the symbol that stands for all others."""

    def __init__(self, symbols: Names, unknown: Hashable = None, kind: str = "symbol") -> None:
        super().__init__(zip(symbols, range(len(symbols)), strict=True))
        self.symbols, self.kind = symbols, kind
        self.otherwise = _UNKNOWN if unknown is None else self[unknown]
        self.is_positions = symbols == tuple(range(len(symbols)))

    def __missing__(self, symbol: Any) -> int:
        return MISSING if is_missing(symbol) else self.otherwise

    def positions(self, obs: Any) -> Array:
        """(T,) the position of each observation; -1 where it is missing."""
        obs = plain_sequence(obs)
        if isinstance(obs, np.ndarray):
            obs = one_column(obs, self.kind)
        codes = self._in_bulk(obs) if len(obs) > _SHORT else None
        if codes is None:
            codes = self._one_by_one(obs.tolist() if isinstance(obs, np.ndarray) else obs)
        if lowest(codes) == _UNKNOWN:
            raise ValueError(self._complaint(obs, int(codes.argmin())))
        return codes

    def _in_bulk(self, obs: Any) -> Array | None:
        """Look each distinct value up once, if the values are whole numbers in a short range."""
        name: Any = int
        if isinstance(obs, str):
            obs, name = np.frombuffer(obs.encode("utf-32-le", "surrogatepass"), "<u4"), chr
        if not isinstance(obs, np.ndarray) or obs.dtype.kind not in "iu":
            return None
        low, high = int(obs.min()), int(obs.max())
        if low < 0:
            return None
        if name is int and self.is_positions and high < len(self):
            return obs.astype(np.intp, copy=False)
        if high > max(len(obs), 1 << 16) or high - low > len(obs):
            return None
        table = np.empty(high + 1, dtype=np.intp)
        table[low:] = [self[name(value)] for value in range(low, high + 1)]
        return table.take(obs.astype(np.intp, copy=False))

    def _one_by_one(self, obs: Any) -> Array:
        try:
            return integers_from((self._roomy if len(obs) > _LONG else self).__getitem__, obs)
        except TypeError:
            return np.array([self._of_anything(entry) for entry in obs], dtype=np.intp)

    @cached_property
    def _roomy(self) -> "Alphabet":
        """A padded copy. Its hash table is larger, so that names seldom collide in it."""
        roomy = copy(self)
        roomy.update((object(), _UNKNOWN) for _ in range(_PADDING))
        return roomy

    def _of_anything(self, entry: Any) -> int:
        try:
            return self[entry]
        except TypeError:
            return MISSING if is_missing(entry) else _UNKNOWN

    def _complaint(self, obs: Any, t: int) -> str:
        entry = obs[t].item() if isinstance(obs[t], np.generic) else obs[t]
        mend = f"Use one of {brief(self.symbols)}."
        if isinstance(entry, list | np.ndarray):
            mend = f"Give one sequence, with one {self.kind} per step."
        elif isinstance(obs, str) and any(len(str(symbol)) > 1 for symbol in self.symbols):
            mend += " A string is read letter by letter, so give a list of names."
        shown = brief(entry) if isinstance(entry, list | np.ndarray) else repr(entry)
        return f"{shown} at position {t} is an unknown {self.kind}. {mend}"


def names_seen(obs: Any) -> Names:
    """The distinct values in a sequence: sorted if they can be, else as first met."""
    obs = plain_sequence(obs)
    if isinstance(obs, np.ndarray):
        obs = one_column(obs, "symbol").tolist()
    try:
        seen = [value for value in dict.fromkeys(obs) if not is_missing(value)]
    except TypeError:
        raise ValueError("A sequence holds lists. Give one name or number per step.") from None
    try:
        return tuple(sorted(seen))
    except TypeError:
        return tuple(seen)


def named(names: Names, positions: Array) -> list[Any]:
    """The name at each position."""
    if len(positions) <= _SHORT:
        return [names[k] for k in positions.tolist()]
    return np.fromiter(names, object, len(names)).take(positions).tolist()
