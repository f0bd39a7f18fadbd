"""What every reader returns."""

import datetime
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...limits import MAX_ROW_CHARS

Record = Mapping[str, Any]

TOO_LONG = f"The row is over the limit of {MAX_ROW_CHARS:,} characters."


class BadRow(NamedTuple):
    """An entry that couldn't be read."""

    text: str
    problem: str


@dataclass
class Table:
    header: list[str]  # empty if each row names its own columns
    rows: Iterator[Record | BadRow]
    named: bool = True  # False if the file has no header, so that the names are made up
    bag: bool = False  # its rows are loose values, whose number says nothing of records
    # The columns that a KB takes unless told otherwise, where the format decides that.
    fields: tuple[str, ...] | None = None
    notes: list[str] = field(default_factory=list)


def cell_text(cell: Any) -> str:
    """A cell as a person would type it."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        # Spreadsheets keep every number as a float, and show fifteen digits of a fraction.
        if cell.is_integer() and abs(cell) < 1e20:
            return str(int(cell))
        return "" if math.isnan(cell) else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
