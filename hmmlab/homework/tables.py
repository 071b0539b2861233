"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import locale
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from hmmlab.homework.errors import HomeworkError

MAX_TABLE_BYTES = 20 * 2**20
# In this order, after any byte-order mark. Guessing from the text misreads short lists of names.
_ENCODINGS = ["utf-8", locale.getencoding(), "windows-1252"]
_RULES = " \t-=`~:+"  # a row of nothing else is a ruled line or a Markdown fence
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)")


def squash(text: str) -> str:
    """Letters and digits only, without case or accents: "Last name" and "last_name" agree."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


@dataclass
class Table:
    """A header and its rows, all text. `rows` is keyed by line number."""

    path: Path
    header: list[str]
    rows: dict[int, list[str]]

    def column(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has."""
        present = [squash(title) for title in self.header]
        for name in names:
            if present.count(squash(name)) > 1:
                raise HomeworkError(f"{self.path} has two columns called {name!r}. Rename one.")
            if squash(name) in present:
                return present.index(squash(name))
        return None

    def cell(self, row: list[str], *names: str) -> str:
        """The row's entry in the first of these columns that the table has, or ""."""
        position = self.column(*names)
        return "" if position is None else unicodedata.normalize("NFC", row[position].strip())


def read_table(path: Path, titles: Sequence[str], mend: str) -> Table:
    """Read the table whose header is the first row that holds one of `titles`."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise HomeworkError(f"{path} is larger than {MAX_TABLE_BYTES // 2**20} MB.")
    if not path.stat().st_size:
        raise HomeworkError(f"{path} is empty.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=_ENCODINGS).unicode_markup
    if text is None or path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise HomeworkError(f"{path} is not a text file. Save it as CSV (UTF-8).")
    lines = io.StringIO(text.lstrip("\ufeff"), newline="").readlines()
    wanted = {squash(title) for title in titles}
    for start, line in enumerate(lines[:50]):
        splits = {mark: next(csv.reader([line[:100_000]], delimiter=mark)) for mark in ",;\t|"}
        marks = [mark for mark, cells in splits.items() if wanted & set(map(squash, cells))]
        if marks:
            mark = max(marks, key=lambda mark: len(splits[mark]))
            return _parse(path, lines, start, mark)
    listed = ", ".join(repr(title) for title in titles[:5])
    raise HomeworkError(f"{path} has no header row with a column such as {listed}. {mend}")


def _parse(path: Path, lines: list[str], start: int, delimiter: str) -> Table:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(reader)
        numbered = [(start + reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise HomeworkError(
            f"{path}, line {start + reader.line_num}: {error}. Check its quotes."
        ) from None
    rows = {line: row for line, row in numbered if "".join(row).strip().strip(_RULES)}
    width = len(header)
    for line, row in rows.items():
        if "".join(row[width:]).strip():
            raise HomeworkError(
                f"{path}, line {line} has {len(row)} entries under {width} column titles. "
                f"Put quotes around any entry that holds {delimiter!r}."
            )
    padded = {line: (row + [""] * width)[:width] for line, row in rows.items() if row != header}
    return Table(path, header, padded)


def read_number(text: str) -> float | None:
    """A mark written with a decimal point or a decimal comma, or None."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.strip()) else None


def write_number(value: float | None) -> str:
    """A mark to two decimals at most; nothing for no mark."""
    return "" if value is None else f"{round(value, 2):g}"


def as_csv(rows: Iterable[Sequence[str]], *, bom: bool = False) -> bytes:
    """UTF-8 CSV in which no entry can be taken for a formula. Excel needs the `bom` for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_defuse(entry) for entry in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "replace")


def _defuse(entry: str) -> str:
    formula = entry.lstrip().startswith(("=", "+", "-", "@")) and len(entry) > 1
    return f"'{entry}" if formula and read_number(entry) is None else entry
