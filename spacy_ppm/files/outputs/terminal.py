"""Rows for a person to read: a grid where it fits the terminal, or else a field a line."""

import os
import sys
import textwrap
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import fmean
from typing import Any, BinaryIO

from .rows import Columns, Row, Writer

_GAP = "  "
_MOST_WRAPPED = 0.1  # a grid is easy to read while few of its rows take a second line
_NARROWEST = 6
_WIDEST_PADDED = 200
_LONGEST_SHOWN = 5_000
# Text must not move the cursor, change colours or break its row.
_VISIBLE = {
    code: " " if chr(code).isspace() else "\ufffd"
    for code in (*range(32), *range(127, 160), 0x2028, 0x2029)
}


class TerminalWriter(Writer):
    """Each chunk is a page with its own header, since later rows may fill other columns."""

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.width = _terminal_width()

    def render(self, rows: Sequence[Row]) -> str:
        if not rows:
            return ""
        shape = replace(self.columns, fields=_in_reading_order(rows))
        named = zip(shape.header, shape.cells(rows), strict=True)
        columns = [list(map(_show, [name, *cells])) for name, cells in named]
        text = columns[len(self.columns.kept)]
        others = [column for column in columns if column is not text and any(column[1:])]
        whole = [column for column in columns if column is text or any(column[1:])]
        lines = self._grid(whole) or self._grid(others) or self._cards(text, others)
        return "".join([line.rstrip() + "\n" for line in lines])

    def write(self, chunks: Iterable[str], stream: BinaryIO) -> None:
        encoding = sys.stdout.encoding if stream.isatty() else "utf-8"
        pages = (("\n" if i else "") + page for i, page in enumerate(filter(None, chunks)))
        super().write((page.encode(encoding, "backslashreplace") for page in pages), stream)

    def _grid(self, columns: list[list[str]]) -> list[str]:
        """No lines if the columns don't fit."""
        sizes = [list(map(_width, column)) for column in columns]
        widths = _fit(sizes, self.width or sys.maxsize)
        if not widths:
            return []
        rows = list(zip(*columns, strict=True))
        wrapped: set[int] = set()
        if self.width:
            for column, width in zip(sizes, widths, strict=True):
                wrapped.update(i for i, size in enumerate(column) if size > width)
        if len(wrapped) > _MOST_WRAPPED * len(rows):
            return []
        lines = []
        for i, row in enumerate(rows):
            parts = [row]
            if i in wrapped:
                parts = list(zip_longest(*map(textwrap.wrap, row, widths), fillvalue=""))
            lines += [_GAP.join(map(_pad, part, widths)) for part in parts]
        lines.insert(1, _GAP.join("-" * width for width in widths))
        return lines

    def _cards(self, text: list[str], columns: list[list[str]]) -> Iterator[str]:
        margin = max((_width(column[0]) for column in columns), default=0) + 2 * len(_GAP)
        width = max(self.width, margin + 20)
        for i in range(1, len(text)):
            yield textwrap.fill(text[i], width)
            for column in columns:
                if column[i]:
                    name = _pad(_GAP + column[0], margin)
                    yield textwrap.fill(
                        column[i], width, initial_indent=name, subsequent_indent=" " * margin
                    )
            yield ""


def _fit(sizes: list[list[int]], room: int) -> list[int]:
    """Narrow the columns where the fewest cells would wrap. No widths if headers would."""
    widths = [min(max(column), _WIDEST_PADDED) for column in sizes]
    ranked = list(map(sorted, sizes))
    while sum(widths) + len(_GAP) * len(widths) > room:
        loose = [i for i, width in enumerate(widths) if width > max(sizes[i][0], _NARROWEST)]
        if not loose:
            return []
        widths[max(loose, key=lambda i: bisect_left(ranked[i], widths[i]))] -= 1
    return widths


def _in_reading_order(rows: Sequence[Row]) -> tuple[str, ...]:
    places = defaultdict(list)
    for row in rows:
        for place, name in enumerate(row.record["fields"]):
            places[name].append((place + 0.5) / len(row.record["fields"]))
    return tuple(sorted(places, key=lambda name: fmean(places[name])))


def _terminal_width() -> int:
    """0 without a terminal. Output piped to a pager ends up on the terminal of the messages."""
    for stream in (sys.stdout, sys.stderr):
        if stream.isatty():
            return os.get_terminal_size(stream.fileno()).columns
    return 0


def _show(cell: Any) -> str:
    text = "" if cell is None else str(cell)
    if len(text) > _LONGEST_SHOWN:
        text = f"{text[:_LONGEST_SHOWN]}... ({len(text):,} characters)"
    return text if text.isprintable() else text.translate(_VISIBLE)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.category(char) in ("Mn", "Cf") for char in text)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
