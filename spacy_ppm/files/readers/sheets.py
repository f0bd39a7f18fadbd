"""Workbooks: the largest sheet, and every other that has the same header."""

import inspect
import re
import zipfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path, PurePosixPath

from lxml import etree
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from ...errors import PPMError
from ...limits import MAX_SHEET_CELLS
from ..text import check_size, open_bytes
from .grid import to_table
from .rows import Table, cell_text

# {(row, column): number format}, for cells whose format pads them with zeros.
Padding = dict[tuple[int, int], str]

_SAFE = {"resolve_entities": False, "no_network": True}
# New releases warn without this option, and the last for Python 3.10 doesn't have it.
_SHEET_OPTIONS = dict.fromkeys(
    {"load_merged_cells"} & set(inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters),
    False,
)
_PADDED = re.compile(r"00[0 -]*")
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="([A-Z]+\d+):([A-Z]+\d+)"')


def read(path: Path) -> Table:
    with open_bytes(path) as file:
        check_size(path, path.stat().st_size)
        try:
            padding = _inspect(path) if zipfile.is_zipfile(file) else {}
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            sheets = [
                book.get_sheet_by_name(about.name, **_SHEET_OPTIONS)
                for about in book.sheets_metadata
                if about.visible == SheetVisibleEnum.Visible
            ]
        except PPMError:
            raise
        except Exception as error:
            raise PPMError(
                f"{path} is damaged, locked or not a workbook ({error}), so save it again."
            ) from None
    sizes = {sheet.name: sheet.height * sheet.width for sheet in sheets}
    tables = {s.name: to_table(_cells(s, padding.get(s.name, {}))) for s in sheets if sizes[s.name]}
    if not tables:
        return Table([], iter(()))
    main = tables[max(tables, key=sizes.__getitem__)]
    alike = {name: table.rows for name, table in tables.items() if table.header == main.header}
    main.rows = chain.from_iterable(alike.values())
    main.notes += [
        f"Skipped the sheet {name!r}, whose columns differ from those of the largest."
        for name in tables
        if name not in alike
    ]
    return main


def _cells(sheet: CalamineSheet, padding: Padding) -> Iterator[list[str]]:
    # Rows start at the top of the sheet, and columns at the first that is in use.
    left = sheet.start[1] if sheet.start else 0
    for row, cells in enumerate(sheet.iter_rows()):
        texts = list(map(cell_text, cells))
        if padding:
            texts = [_pad(text, padding.get((row, at))) for at, text in enumerate(texts, left)]
        yield texts


def _pad(text: str, pattern: str | None) -> str:
    """2134 under the format 00000 is the zip code 02134."""
    if pattern is None or not text.isdecimal() or len(text) > pattern.count("0"):
        return text
    return pattern.replace("0", "{}").format(*text.zfill(pattern.count("0")))


def _inspect(path: Path) -> dict[str, Padding]:
    """Refuse what is too large to load, and read the number formats, which calamine doesn't."""
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(part.file_size for part in archive.infolist()))
        parts = {PurePosixPath(name).name: name for name in archive.namelist()}

        def elements(part: str, query: str) -> list[etree._Element]:
            if part not in parts:
                return []
            return etree.parse(archive.open(parts[part]), etree.XMLParser(**_SAFE)).findall(query)

        codes = {
            found.get("numFmtId"): re.sub(r'[\\"]', "", found.get("formatCode", ""))
            for found in elements("styles.xml", "{*}numFmts/{*}numFmt")
        }
        styles = {
            str(at): code
            for at, style in enumerate(elements("styles.xml", "{*}cellXfs/{*}xf"))
            if _PADDED.fullmatch(code := codes.get(style.get("numFmtId"), ""))
        }
        links = {e.get("Id"): e.get("Target") for e in elements("workbook.xml.rels", "*")}
        padding: dict[str, Padding] = {}
        for sheet in elements("workbook.xml", "{*}sheets/{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            part = parts[PurePosixPath(links[link]).name]
            _check_extent(path, archive.open(part).read(4096))
            cells = padding[sheet.get("name")] = {}
            if styles:
                for _, row in etree.iterparse(archive.open(part), tag="{*}row", **_SAFE):
                    padded = (cell for cell in row if cell.get("s") in styles and cell.get("r"))
                    cells.update(
                        (xl_cell_to_rowcol(c.get("r")), styles[c.get("s")]) for c in padded
                    )
                    row.clear()
        return padding


def _check_extent(path: Path, xml: bytes) -> None:
    if extent := _EXTENT.search(xml):
        (top, left), (bottom, right) = (
            xl_cell_to_rowcol(corner.decode()) for corner in extent.groups()
        )
        if (bottom - top + 1) * (right - left + 1) > MAX_SHEET_CELLS:
            raise PPMError(
                f"A sheet of {path} reaches {extent[2].decode()}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells, so delete any stray cells or save it as CSV."
            )
