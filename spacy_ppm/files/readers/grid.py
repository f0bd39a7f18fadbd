"""Find the table in a grid of cells: below any title, without the blank rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median_high

from ...errors import PPMError
from ...limits import MAX_COLUMNS, MAX_ROW_CHARS
from ...names import name_key
from .rows import TOO_LONG, BadRow, Record, Table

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
    if usual == 1 and not any(sizes[at] > 1 and is_header(head[at:]) for at in filled[:4]):
        return _single_header(head, filled)
    for at in filled[:_TITLE_ROWS]:
        set_apart = at != filled[-1] and not sizes[at + 1]
        labelled = "".join(head[at][:1]).rstrip().endswith(":")
        short = sizes[at] < max(usual, 2)
        if not (short and (sizes[at] <= max(usual / 2, 1) or set_apart or labelled)):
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


def _single_header(head: list[list[str]], filled: list[int]) -> int:
    """Above a single column, a title is known by the gap or the remarks that follow it."""
    texts = [" ".join(row).strip() for row in head]
    for before, at in pairwise(filled[:6]):
        if " " not in texts[filled[0]] and _NAME.fullmatch(texts[filled[0]]):
            break
        remark = texts[before].startswith("#") or ": " in texts[before]
        is_name = texts[at].count(" ") < 2 and _NAME.fullmatch(texts[at])
        if is_name and (remark or (at > before + 1 and before == filled[0])):
            return at
    return filled[0]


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
        text = "".join(row)
        # In a single column, a blank row is an empty cell. Joined exports repeat their header.
        if (not text.strip() and (row != [""] or width > 1)) or row == header:
            continue
        if len(text) > MAX_ROW_CHARS:
            yield BadRow(delimiter.join(row), TOO_LONG)
        elif len(row) > width and _filled(row[width:]):
            yield BadRow(delimiter.join(row), "The row has more cells than the header.")
        else:
            yield dict(zip(header, row + [""] * (width - len(row)), strict=False))
