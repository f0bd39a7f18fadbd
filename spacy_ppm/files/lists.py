"""Read the lines to label: from text, standard input, a column of a table, or a DocBin."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PPMError
from ..names import name_key
from .docbin import is_docbin, read_docs
from .items import find_items
from .readers import delimited
from .readers.rows import BadRow, Record, Table, cell_text
from .tables import has_reader, read_table
from .text import read_lines, read_pieces

NUMBER_COLUMN = "item"
_NOTHING: Mapping[str, Any] = {}


class Row(NamedTuple):
    text: str
    columns: Mapping[str, Any] = _NOTHING  # the row's other cells
    problem: str | None = None  # why it couldn't be read


@dataclass
class Listing:
    """A stream of rows, and what is known of them before the first."""

    rows: Iterator[Row]
    header: list[str] = field(default_factory=list)  # the names of the other columns
    column: str | None = None  # where the text comes from
    notes: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Row]:
        return self.rows


def read_list(path: str | Path, column: str | None = None) -> Listing:
    """Open a list. `-` is standard input. A line that is too long is passed on like any other."""
    if has_reader(path):
        return _from_table(path, read_table(path), column)
    if is_docbin(path):
        return Listing(Row(doc.text) for doc in read_docs(path))
    if column is not None:
        # Standard input has no extension, and Excel saves "Unicode Text" as .txt.
        return _from_table(path, delimited.read(Path(path)), column)
    numbered, items = find_items(read_lines(path))
    if numbered:
        return Listing((Row(text, {NUMBER_COLUMN: n}) for text, n in items), [NUMBER_COLUMN])
    return Listing(Row(text) for text, _ in items)


def read_running_text(path: str, column: str | None) -> Listing:
    """Each cell of a table's column is a text, and any other file is one."""
    if column or has_rows(path):
        return read_list(path, column)
    text = "".join(read_pieces(path))  # with its own line ends, so that offsets are the file's
    return Listing(iter([Row(text)] if text and not text.isspace() else []))


def has_rows(path: str | Path) -> bool:
    """Whether the file says for itself where each of its texts ends."""
    return has_reader(path) or is_docbin(path)


def _from_table(path: str | Path, table: Table, wanted: str | None) -> Listing:
    if not table.header:
        return Listing(_rows(table.rows, ""))
    names = {name_key(name): name for name in table.header}
    column = wanted if wanted in table.header else names.get(name_key(wanted or "text"))
    if wanted is None and len(table.header) == 1:
        column = table.header[0]
    if column is None:
        listed = ", ".join(table.header[:40])
        if wanted is None:
            raise PPMError(f"Say which column of {path} holds the text: {listed}.")
        raise PPMError(f"{path} has no column {wanted!r}: its columns are {listed}.")
    others = [name for name in table.header if name != column]
    return Listing(_rows(table.rows, column), others, column, table.notes)


def _rows(records: Iterable[Record | BadRow], column: str) -> Iterator[Row]:
    for record in records:
        if isinstance(record, BadRow):
            yield Row(record.text, problem=record.problem)
            continue
        others = dict(record)
        cell = others.pop(column, None)
        if isinstance(cell, list | dict):
            yield Row(str(cell), others, f"The cell in {column!r} isn't text.")
        else:
            yield Row(cell_text(cell), others)
