"""What every writer is given: rows, and the columns that they may have."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple

from ...names import free_names

to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


class Row(NamedTuple):
    record: Mapping[str, Any]  # "text", "fields", and any of `Columns.details`
    kept: Mapping[str, Any] = {}  # the input's other cells


@dataclass(frozen=True)
class Columns:
    fields: tuple[str, ...]
    kept: tuple[str, ...] = ()  # the input's other columns
    details: tuple[str, ...] = ("rest", "confidence", "error")

    @cached_property
    def header(self) -> list[str]:
        """The kept columns, the text, the fields and the details, each with a name of its own."""
        own = free_names(["text", *self.details, *self.fields], self.kept)
        first_field = 1 + len(self.details)
        return [*self.kept, own[0], *own[first_field:], *own[1:first_field]]

    def cells(self, rows: Sequence[Row]) -> list[list[Any]]:
        """For each name in the header, a column of strings, numbers and Nones."""
        records, kept = [row.record for row in rows], [row.kept for row in rows]
        fields = [record["fields"] for record in records]
        columns = [[cells.get(name) for cells in kept] for name in self.kept]
        columns.append([record["text"] for record in records])
        columns += [[values.get(name) for values in fields] for name in self.fields]
        for name in self.details:
            details = [record.get(name) for record in records]
            columns.append([round(x, 3) if type(x) is float else x for x in details])
        return list(map(_flat, columns))


def _flat(column: list[Any]) -> list[Any]:
    if {list, dict}.isdisjoint(map(type, column)):
        return column
    return [flatten(cell) if type(cell) in (list, dict) else cell for cell in column]


def flatten(value: Any) -> str:
    """Several values in one cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return to_json(value)


def utf8(text: str) -> bytes:
    """Half of a surrogate pair, which JSON input can hold, is written as its escape."""
    return text.encode("utf-8", "backslashreplace")


class Writer(ABC):
    """Any process can `render` some rows; one process then writes the chunks in order."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    @abstractmethod
    def render(self, rows: Sequence[Row]) -> Any: ...

    def write(self, chunks: Iterable[Any], stream: BinaryIO) -> None:
        for chunk in chunks:
            stream.write(chunk)
            stream.flush()
