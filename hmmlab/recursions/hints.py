"""A few words that mean little to Python and much to the compiler. See `jit` for its meanings."""

from typing import Any

from .shapes import Values

# `compiler.run` sets these three to suit the chain, so that only what it needs is compiled.
FULL = True  # whether to use the whole transition table, and not the list of links
FIXED_N = 0  # N, if it is compiled in, as it is for a small model with much to do
PACKED = False  # whether, besides, a step's N x N ties fit in the bits of one path entry


def scratch(row: Values) -> Values:
    """N cells to work in, holding anything: this row, or registers once N is compiled in."""
    return row


def across(n: int) -> Any:
    """range(N), for a loop that treats each state alike. With N compiled in, it is one pass."""
    return range(n)


def natural(index: int) -> int:
    """An index that is known not to be negative, so that it need not be checked at each use."""
    return index


def ones_in(bits: int) -> int:
    return bits.bit_count()


def largest(row: Values) -> Any:
    return max(row)


def copy(source: Values, target: Values) -> None:
    target[:] = source


def add_to(row: Values, i: int, amount: Any) -> None:
    row[i] += amount


def every(count: int) -> Any:
    """range(count), for a loop whose passes are independent. NumPy makes them all at once."""
    return (slice(count),)
