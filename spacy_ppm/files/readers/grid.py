"""Find the table in a grid of cells: below any title, without the blank rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_high

from ...alignment import name_key
from ...errors import PPMError
from ...limits import MAX_COLUMNS
from .rows import BadRow, Record, Table

HEAD_ROWS = 200
_TITLE_ROWS = 20
_NAME = re.compile(r"\D{0,100}(?:(?<=\D)\d{1,2}\D{0,3})?")  # "Address 2", but no other number
_DIGIT = re.compile(r"\d")


def to_table(grid: Iterable[list[str]], delimiter: str = ",") -> Table:
    grid = iter(grid)
    head = list(islice(grid, HEAD_ROWS))
    start = header_row(head)
    if start is None:
        return Table([], iter(()))
    titles = [" ".join(row).strip() for row in head[:start] if _filled(row)]
    notes = [f"Skipped {title[:60]!r}, above the table." for title in titles]
    head = head[start:]
    named = is_header(head)
    # Cells with no name above them are a column if they are common, and otherwise a slip.
    width = max(len(head[0]), median_high(len(row) for row in head if _filled(row)))
    if width > MAX_COLUMNS:
        raise PPMError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    titled = (head[0] if named else []) + [""] * width
    names = _unique(" ".join(title.split()) or f"column{i + 1}" for i, title in enumerate(titled))
    used = [
        i for i in range(width) if titled[i].strip() or any(_filled(r[i : i + 1]) for r in head)
    ]
    header = names[: used[-1] + 1]
    rows = _records(header, chain(head[named:], grid), delimiter)
    return Table(header, rows, named, notes=notes)


def header_row(head: list[list[str]]) -> int | None:
    """The first row that isn't blank, a title or a remark."""
    sizes = list(map(_filled, head))
    filled = [at for at, size in enumerate(sizes) if size]
    if not filled:
        return None
    usual = median_high(sizes[at] for at in filled)
    for at in filled[:_TITLE_ROWS]:
        set_apart = at != filled[-1] and not sizes[at + 1]
        if usual == 1 and sizes[at] == 1:
            # Either a full header is still to come, or this is a single column.
            below = [row for row in filled[:4] if row > at]
            if below and sizes[below[0]] > 1 and is_header(head[below[0] :]):
                continue
            if set_apart and _is_short_name(head[below[0]]) and not _is_short_name(head[at]):
                continue
            return at
        labelled = "".join(head[at][:1]).rstrip().endswith(":")
        if sizes[at] >= usual or not (sizes[at] <= usual / 2 or set_apart or labelled):
            return at
    return filled[0]


def is_header(head: list[list[str]]) -> bool:
    """Whether the first row is all names, or at least has a name over a column of numbers."""
    names = [bool(_NAME.fullmatch(cell.strip())) for cell in head[0]]
    body = [row for row in head[1:] if _filled(row)]
    numbered = [
        sum(bool(_DIGIT.search("".join(row[at : at + 1]))) for row in body) > 0.9 * len(body)
        for at, cell in enumerate(head[0])
        if names[at] and cell.strip()
    ]
    return all(names) or any(numbered)


def _is_short_name(row: list[str]) -> bool:
    text = " ".join(row)
    return len(text.split()) <= 2 and bool(_NAME.fullmatch(text))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _unique(names: Iterable[str]) -> list[str]:
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        count = counts[name_key(name)] = counts.get(name_key(name), 0) + 1
        unique.append(name if count == 1 else f"{name} ({count})")
    return unique


def _records(
    header: list[str], grid: Iterable[list[str]], delimiter: str
) -> Iterator[Record | BadRow]:
    width = len(header)
    for row in grid:
        # In a single column, a blank row is an empty cell. Joined exports repeat their header.
        if (not "".join(row).strip() and not len(row) == width == 1) or row == header:
            continue
        if len(row) < width:
            row = row + [""] * (width - len(row))
        elif len(row) > width and _filled(row[width:]):
            yield BadRow(delimiter.join(row), "The row has more cells than the header.")
            continue
        yield dict(zip(header, row, strict=False))
