"""Excel workbooks, written row by row. Text is stored as text, so it is never a formula."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, BinaryIO

from .rows import Row, Writer, utf8

SHEET_ROWS = 1_048_576
CELL_CHARS = 32_767
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits


class XlsxWriter(Writer):
    def render(self, rows: Sequence[Row]) -> list[Sequence[Any]]:
        return list(zip(*self.columns.cells(rows), strict=True))

    def write(self, chunks: Iterable[list[Sequence[Any]]], stream: BinaryIO) -> None:
        import xlsxwriter

        with tempfile.TemporaryDirectory() as scratch:
            options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
            book = xlsxwriter.Workbook(stream, options)
            sheet, number = self._add_sheet(book), 0
            for cells in chain.from_iterable(chunks):
                number += 1
                if number == SHEET_ROWS:
                    sheet, number = self._add_sheet(book), 1
                _write_row(sheet, number, cells)
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise error.args[0] from None

    def _add_sheet(self, book: Any) -> Any:
        sheet, header = book.add_worksheet(), self.columns.header
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, len(header) - 1, 18)
        sheet.set_column(len(self.columns.kept), len(self.columns.kept), 60)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        _write_row(sheet, 0, header)
        return sheet


def _write_row(sheet: Any, row: int, cells: Sequence[Any]) -> None:
    """What a cell has no room for goes on in new cells at the end of its row."""
    end = len(cells)
    for column, cell in enumerate(cells):
        if cell is None or cell == "":
            continue
        if isinstance(cell, (int, float)) and abs(cell) < _LARGEST_EXACT and math.isfinite(cell):
            sheet.write(row, column, cell)
            continue
        text = utf8(str(cell)).decode()
        _write_text(sheet, row, column, text[:CELL_CHARS])
        for at in range(CELL_CHARS, len(text), CELL_CHARS):
            _write_text(sheet, row, end, text[at : at + CELL_CHARS])
            end += 1


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>"):  # xlsxwriter would take it for the markup of rich text
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)
