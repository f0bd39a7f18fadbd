"""Count a table's cells, and make a field of each column that is of use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from ...errors import PPMError
from ...kb import Field, Source
from ...limits import MAX_FIELDS, MAX_NESTING
from ...names import name_key
from ..readers.exports import as_references
from ..readers.rows import BadRow, Record, Table, cell_text
from ..tables import check_columns
from . import screening
from .columns import Choice
from .values import Cell, listed, to_field

# A typed list of fifty states and one of five streets says nothing of which is more often there.
_BAG_FILL = 0.8
_HEAD_ROWS = 100


def to_source(name: str, table: Table, choice: Choice) -> Source:
    if not table.named and not choice.made:
        raise PPMError(f"{name} seems to have no header, so add a first row that names the fields.")
    if not table.bag and table.fields is None:
        table = as_references(table)
    source = Source({}, name=name, notes=table.notes)
    head = list(islice(table.rows, _HEAD_ROWS))
    cells = _count(chain(head, table.rows), table.header, choice, source)
    choice.meet(cells)
    first = [row for row in head if not isinstance(row, BadRow)]
    for column, counts in cells.items():
        chosen = choice.name_for(column)
        reason = choice.objection(column)
        if not reason and not chosen and table.fields and column not in table.fields:
            reason = "not a part of a reference"
        if not reason and not column.strip():
            reason = "no name"
        if not reason:
            field = to_field(column, counts)
            if not field.values:
                reason = "no text values"
            elif not (chosen or table.bag or table.fields):
                reason = screening.objection(column, field, first)
        if not reason:
            _add(source, chosen or column.strip(), field)
        elif not table.fields or any(counts):
            source.left_out[column] = reason
        counts.clear()
    most = max((field.fill for field in source.fields.values()), default=1)
    for field in source.fields.values():
        field.fill = _BAG_FILL if table.bag else field.fill / most
    return source


def _count(
    rows: Iterable[Record | BadRow], header: list[str], choice: Choice, source: Source
) -> dict[str, Counter[Cell]]:
    """How often each cell occurs in each column, so that it is cleaned only once."""
    cells: dict[str, Counter[Cell]] = defaultdict(Counter, {name: Counter() for name in header})
    joins = choice.joins
    # Small chunks: rows that live longer make the garbage collector walk all the counts.
    while chunk := list(islice(rows, 100)):
        columns: dict[str, list[Cell]] = defaultdict(list)
        for row in chunk:
            if isinstance(row, BadRow):
                source.unreadable += 1
                continue
            source.records += 1
            for column, cell in (_join(row, joins) if joins else row).items():
                if type(cell) is str:
                    columns[column].append(cell)
                elif type(cell) is dict:
                    for name, leaf in _flatten(str(column), cell):
                        columns[name].append(leaf)
                else:
                    columns[column].append(_to_cell(cell))
        for column, found in columns.items():
            cells[column].update(found)
        check_columns(source.name, cells)
    return {str(column): counts for column, counts in cells.items()}


def _flatten(column: str, cell: Any, depth: int = 0) -> Iterator[tuple[str, Cell]]:
    """An object within a record gives columns such as `address.city`."""
    if isinstance(cell, dict):
        for name, inner in cell.items() if depth < MAX_NESTING else ():
            yield from _flatten(f"{column}.{name}", inner, depth + 1)
    else:
        yield column, _to_cell(cell)


def _to_cell(cell: Any) -> Cell:
    if isinstance(cell, str) or not hasattr(cell, "__iter__"):
        return cell_text(cell)
    items = cell if type(cell) is list else listed(cell)
    return tuple([cell_text(item) for item in items if not isinstance(item, (dict, list))])


def _join(row: Record, joins: Mapping[str, list[str]]) -> Record:
    by_key = {
        name_key(name): leaf
        for column, cell in row.items()
        for name, leaf in _flatten(str(column), cell)
    }
    joined = dict(row)
    for name, columns in joins.items():
        if cells := [by_key[key] for key in map(name_key, columns) if key in by_key]:
            joined[name] = " ".join(c if isinstance(c, str) else " ".join(c) for c in cells)
    return joined


def _add(source: Source, name: str, field: Field) -> None:
    """Columns whose names differ only in case are one field."""
    name = next((known for known in source.fields if name_key(known) == name_key(name)), name)
    same = source.fields.setdefault(name, field)
    if same is not field:
        same.values.update(field.values)
        same.fill += field.fill
        same.repeats = max(same.repeats, field.repeats)
    if len(source.fields) > MAX_FIELDS:
        raise PPMError(
            f"There are too many fields in {source.name}: the limit is {MAX_FIELDS}, "
            "so pick the columns that the list holds."
        )
