"""CSV and TSV, with whichever delimiter they were saved."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

from ...limits import MAX_ROW_CHARS, MAX_ROW_LINES
from ..text import read_lines
from .grid import HEAD_ROWS, header_row, is_header, to_table
from .rows import Table

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"


def read(path: Path) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    lines = dropwhile(lambda line: not line.strip(_DELIMITERS + " "), read_lines(path))
    head = list(islice(lines, HEAD_ROWS))
    if head and head[0].lower().startswith("sep=") and len(head[0]) == 5:
        delimiter = head.pop(0)[-1]  # Excel's own hint
    else:
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(head, delimiter))
        if not any(_fit(head, delimiter)):
            delimiter = _NO_DELIMITER
    return to_table(_split(chain(head, lines), delimiter), delimiter)


def _fit(head: list[str], delimiter: str) -> tuple[bool, float]:
    """Whether the delimiter gives a header, and the share of rows that are as wide as the first."""
    rows = list(_split(head, delimiter))
    start = header_row(rows)
    if start is None or len(rows[start]) == 1:
        return False, 0
    widths = Counter(len(row) for row in rows[start:] if row)
    even = widths[len(rows[start])] / widths.total()
    if is_header(rows[start:]):
        return True, even
    # Without a header, commas may as well be part of the text of a single column.
    return False, even if even > 0.9 and not any(rows[:start]) else 0


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Rows of cells. A stray quote stays in its own cell, and swallows no other row."""
    lines = iter(lines)
    taken: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.pop() if again else next(lines, None)) is not None:
            taken.append(line)
            if len(taken) > MAX_ROW_LINES:
                return
            yield line.replace("\0", " ") + "\n"  # Python 3.10 refuses a NUL

    while True:
        try:
            for row in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True):
                yield row if taken[0].strip() else []
                taken.clear()
            return
        except csv.Error:
            if len(taken) > 1:
                again.append(taken.pop())  # its quote may open a proper cell
            yield from (_split_loosely(line, delimiter) for line in taken)
            taken.clear()


def _split_loosely(line: str, delimiter: str) -> list[str]:
    """Cells that open and close with a quote are quoted. Any other quote is text."""
    cells: list[str] = []
    opened = None
    for cell in line.split(delimiter):
        cells.append(cell)
        if cell.lstrip().startswith('"'):
            opened = len(cells) - 1
        if opened is not None and cell.rstrip().endswith('"'):
            whole = delimiter.join(cells[opened:]).strip()
            if len(whole) > 1 and '"' not in whole[1:-1].replace('""', ""):
                cells[opened:] = [whole[1:-1].replace('""', '"')]
            opened = None
    return cells
