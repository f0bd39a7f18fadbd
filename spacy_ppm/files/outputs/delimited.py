"""CSV and TSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from .rows import Row, Writer, utf8

# What a spreadsheet would run. A signed number and a lone dash are harmless, and stay as they are.
_FORMULA = re.compile(r"(?![-+][\d.,]*(?:[eE][-+]?\d+)?\Z)\s*[-+=@]")
_SUSPECT_STARTS = frozenset("-+=@ \t\r\n")


class CsvWriter(Writer):
    delimiter = ","

    def render(self, rows: Sequence[Row]) -> bytes:
        return self._lines(map(self.columns.cells, rows))

    def write(self, chunks: Iterable[bytes], stream: BinaryIO) -> None:
        stream.write(self._lines([self.columns.header]))
        super().write(chunks, stream)

    def _lines(self, table: Iterable[list[Any]]) -> bytes:
        lines = io.StringIO()
        csv.writer(lines, delimiter=self.delimiter).writerows(
            [
                f"'{cell}"
                if isinstance(cell, str) and cell[:1] in _SUSPECT_STARTS and _FORMULA.match(cell)
                else cell
                for cell in cells
            ]
            for cells in table
        )
        return utf8(lines.getvalue())


class TsvWriter(CsvWriter):
    delimiter = "\t"
