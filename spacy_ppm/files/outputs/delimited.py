"""CSV and TSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from .rows import Row, Writer, utf8

# What a spreadsheet would run. A signed number and a lone dash are harmless, and stay as they are.
_FORMULA = re.compile(r"(?![-+][\d.,]*(?:[eE][-+]?\d+)?\Z)\s*[-+=@]")
_STARTS = frozenset("-+=@ \t\r\n")  # spares most cells the regex


class CsvWriter(Writer):
    delimiter = ","

    def render(self, rows: Sequence[Row]) -> bytes:
        return self._lines(self.columns.cells(rows))

    def write(self, chunks: Iterable[bytes], stream: BinaryIO) -> None:
        stream.write(self._lines([[name] for name in self.columns.header]))
        super().write(chunks, stream)

    def _lines(self, columns: list[list[Any]]) -> bytes:
        lines = io.StringIO()
        rows = zip(*map(_without_formulas, columns), strict=True)
        csv.writer(lines, delimiter=self.delimiter).writerows(rows)
        return utf8(lines.getvalue())


class TsvWriter(CsvWriter):
    delimiter = "\t"


def _without_formulas(column: list[Any]) -> list[Any]:
    return [
        f"'{cell}" if type(cell) is str and cell[:1] in _STARTS and _FORMULA.match(cell) else cell
        for cell in column
    ]
