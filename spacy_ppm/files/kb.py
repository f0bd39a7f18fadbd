"""Read a KB from files, folders, starters and Python objects."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import PPMError
from ..kb import Field, Source
from ..limits import MAX_FIELDS, MAX_NESTING
from ..names import name_key
from . import screening
from .columns import Choice, Columns
from .readers import delimited, json_records, tagged
from .readers.exports import as_references
from .readers.rows import BadRow, Record, Table, cell_text
from .tables import check_columns, has_reader, open_table
from .text import read_lines
from .values import Cell, to_field

STARTERS = Path(__file__).parent.parent / "starters"
# A typed list of fifty states and one of five streets says nothing of which is more often there.
_BAG_FILL = 0.8
_HEAD_ROWS = 100
_KINDS = "a file, a folder, a starter's name, records or {field: values}"


def starter_names() -> list[str]:
    return sorted(path.stem for path in STARTERS.glob("*.json"))


def read_kb(source: Any, columns: Columns = None) -> list[Source]:
    """Read a path, a folder, a starter's name, records, `{field: values}`, or a list of those."""
    choice = Choice.parse(columns)
    given = _split(source)
    starters = [item for item in given if _is_starter(item)]
    others = [item for item in given if not _is_starter(item)]
    sources = [_read_table(name, table, choice) for name, table in _tables(others)]
    sources += [_read_starter(name, choice, picking=not others) for name in starters]
    if any(source.records for source in sources):
        choice.check()
    for read in sources:
        # A file that has none of the picked columns may be empty beside others.
        if not read.fields and not (choice.picks and any(other.fields for other in sources)):
            raise PPMError(_why_empty(read))
    return sources


def _split(source: Any) -> list[Any]:
    """The separate sources in what the user gave."""
    if isinstance(source, str | os.PathLike | Mapping):
        return [source]
    if hasattr(source, "columns") and hasattr(source, "to_json"):  # a pandas DataFrame
        return [json.loads(source.to_json(orient="records", date_format="iso"))]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise PPMError(f"A KB is {_KINDS}, not {type(source).__name__}.")
    if isinstance(source, list | tuple) and any(isinstance(s, str | os.PathLike) for s in source):
        return list(source)
    items = iter(source)
    head = list(islice(items, 1))
    if head and isinstance(head[0], str | os.PathLike):
        return sorted([*head, *items], key=str)
    return [chain(head, items)]


def _is_starter(item: Any) -> bool:
    return isinstance(item, str) and item in starter_names()


def _tables(items: list[Any]) -> Iterator[tuple[str, Table]]:
    paths = [Path(item).expanduser() for item in items if isinstance(item, str | os.PathLike)]
    files = []
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an impossible name)
            raise PPMError(
                f"There is no file or folder {str(path)[:200]!r}, and the starter KBs are "
                f"{', '.join(starter_names())}."
            )
        if not path.is_dir():
            files.append(path)
            continue
        inside = sorted(p for p in path.iterdir() if p.is_file() and p.name[0] not in ".~")
        tables = [p for p in inside if has_reader(p)]
        bags = {p.stem: read_lines(p) for p in inside if _is_bag(p)}
        if bags or not tables:
            yield str(path), json_records.from_bags(bags)
        files += tables
    bibtex = [path for path in files if path.suffix.lower() in (".bib", ".bibtex")]
    for path in files:
        if path not in bibtex:
            yield str(path), _open(path)
        elif path is bibtex[0]:
            yield ", ".join(map(str, bibtex)), open_table(*sorted(set(bibtex)))
    for item in items:
        if isinstance(item, Mapping):
            listed = {name: _listed(values) for name, values in item.items()}
            yield "the given values", json_records.from_bags(listed)
        elif not isinstance(item, str | os.PathLike):
            rows = (row if isinstance(row, Mapping) else BadRow("", "") for row in _listed(item))
            yield "the given records", Table([], rows)


def _is_bag(path: Path) -> bool:
    return path.suffix.lower() in (".txt", "") and path.stem.lower() not in ("readme", "license")


def _listed(values: Any) -> Iterable[Any]:
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)  # a set's own order changes with the hash seed
    if isinstance(values, Counter):
        return values.elements()
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _open(path: Path) -> Table:
    if has_reader(path):
        return open_table(path)
    # Text is either tagged values or what Excel saves as "Unicode Text".
    first = next((line for line in read_lines(path) if line.strip()), "")
    if first.lstrip().startswith("<"):
        return tagged.read(path)
    return delimited.read(path) if "\t" in first else open_table(path)


def _read_table(name: str, table: Table, choice: Choice) -> Source:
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
    items = cell if type(cell) is list else _listed(cell)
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


def _read_starter(name: str, choice: Choice, picking: bool) -> Source:
    fields = json.loads((STARTERS / f"{name}.json").read_bytes())["fields"]
    choice.meet(fields)
    source = Source({}, name=name, records=max(len(known["values"]) for known in fields.values()))
    source.aliases = {}
    for column, known in fields.items():
        reason = choice.objection(column, picking)
        if reason in ("dropped", "not picked"):
            source.left_out[column] = reason
        else:
            label = choice.name_for(column) or column
            source.fields[label] = Field(Counter(known["values"]), known["fill"], known["repeats"])
            source.aliases[label] = known["aliases"]
    return source


def _why_empty(source: Source) -> str:
    if source.left_out and source.records:
        reasons = ", ".join(f"{column} ({why})" for column, why in source.left_out.items())
        return f"No column of {source.name} is of use, so pick some by name: {reasons}."
    if source.unreadable:
        return f"None of the entries in {source.name} could be read, so check its format."
    return f"The KB is empty: {source.name} must hold some known values for each field."
