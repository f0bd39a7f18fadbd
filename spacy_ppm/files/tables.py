"""Open a table with the reader that its extension names."""

from collections.abc import Sized
from pathlib import Path

from ..errors import PPMError
from ..limits import MAX_COLUMNS
from ..registry import readers
from .readers.rows import BadRow, Table


def has_reader(path: str | Path) -> bool:
    return Path(path).suffix.lower() in readers


def open_table(path: Path, *others: Path) -> Table:
    """The table as its reader gives it, which may be without a header."""
    if not has_reader(path):
        raise PPMError(
            f"Can't tell what kind of table {path} is, so give it one of these extensions: "
            f"{', '.join(sorted(readers.get_all()))}."
        )
    table = readers.get(path.suffix.lower())(path, *others)
    return table if isinstance(table, Table) else Table([], iter(table))


def read_table(path: str | Path) -> Table:
    """The table with its full header, which takes a first pass if each row names its columns."""
    table = open_table(Path(path))
    if not table.header:
        names: dict[str, object] = {}
        for row in open_table(Path(path)).rows:
            if not isinstance(row, BadRow):
                names.update(row)
                check_columns(path, names)
        table.header = list(names)
    return table


def check_columns(path: str | Path, names: Sized) -> None:
    if len(names) > MAX_COLUMNS:
        raise PPMError(f"{path} has more than {MAX_COLUMNS:,} columns, which is the limit.")
