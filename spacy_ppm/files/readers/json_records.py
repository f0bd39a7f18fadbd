"""JSON and JSONL, whichever of the two the extension says."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import PPMError
from ...limits import MAX_NESTING, MAX_ROW_CHARS
from ..text import read_lines, read_text
from .rows import TOO_LONG, BadRow, Record, Table

_TOO_DEEP = f"it is nested more than {MAX_NESTING} deep, which is the limit"
_decoder = json.JSONDecoder(strict=False)


def read(path: Path) -> Table:
    lines = (line for line in read_lines(path) if line and not line.isspace())
    head = list(islice(lines, 20))
    # In JSONL, the first line holds a value, or is a damaged one among others that do.
    whole = [not isinstance(_parse_line(line), BadRow) for line in head]
    flush = all(line.startswith("{") for line in head[1:2])
    if not head or (len(head) > 1 and (whole[0] or (flush and sum(whole) >= len(head) / 2))):
        return Table([], map(_parse_line, chain(head, lines)))
    try:
        return from_objects(_parse(read_text(path)))
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at line {error.lineno}"
    except PPMError:
        raise
    except ValueError as error:
        problem = str(error)
    raise PPMError(f"{path} isn't readable JSON: {problem}.")


def from_objects(data: Any) -> Table:
    """Records, `{field: values}`, one record, or records inside a wrapper or under their ids."""
    if isinstance(data, Mapping):
        lists = [value for value in data.values() if isinstance(value, list) and value]
        tables = [value for value in lists if isinstance(value[0], Mapping)]
        if tables and data.keys().isdisjoint(("title", "text")):
            data = max(tables, key=len)
        elif data and all(isinstance(value, Mapping) for value in data.values()):
            inner = next(iter(data.values()))
            return from_objects(inner if len(data) == 1 else list(data.values()))
        elif lists and len(lists) == sum(bool(value) for value in data.values()):
            return from_bags({name: values or () for name, values in data.items()})
        else:
            data = [data]
    return Table([], map(to_record, data if isinstance(data, list) else [data]))


def from_bags(bags: Mapping[str, Iterable[Any]]) -> Table:
    rows = ({name: value} for name, values in bags.items() for value in values)
    return Table(list(bags), rows, bag=True)


def to_record(value: Any) -> Record | BadRow:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, str):
        return {"text": value}
    return BadRow(str(value), "The entry is neither an object nor a string.")


def _parse_line(line: str) -> Record | BadRow:
    if len(line) > MAX_ROW_CHARS:
        return BadRow(line, TOO_LONG)
    try:
        value = _parse(line)
    except ValueError as error:
        return BadRow(line, f"The line isn't readable JSON: {getattr(error, 'msg', error)}.")
    return value if type(value) is dict else to_record(value)


def _parse(text: str) -> Any:
    try:
        value = _decoder.decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if text.count("[") + text.count("{") > MAX_NESTING:
        level = [value]
        for _ in range(MAX_NESTING):
            level = [child for parent in level for child in _containers(parent)]
        if level:
            raise ValueError(_TOO_DEEP)
    return value


def _containers(value: Any) -> Iterator[Any]:
    children = value.values() if isinstance(value, dict) else value
    return (child for child in children if isinstance(child, dict | list))
