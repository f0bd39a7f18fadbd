"""Read a KB from files, folders, starters and Python objects."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

from ...errors import PPMError
from ...kb import Source
from .columns import Choice, ColumnSpec
from .counting import to_source
from .opening import open_tables
from .starters import is_starter, read_starter

_KINDS = "a file, a folder, a starter's name, records or {field: values}"


def read_kb(source: Any, columns: ColumnSpec = None) -> list[Source]:
    """Read a path, a folder, a starter's name, records, `{field: values}`, or a list of those."""
    choice = Choice.parse(columns)
    given = _split(source)
    starters = [item for item in given if is_starter(item)]
    others = [item for item in given if not is_starter(item)]
    sources = [to_source(name, table, choice) for name, table in open_tables(others)]
    sources += [read_starter(name, choice, picking=not others) for name in starters]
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


def _why_empty(source: Source) -> str:
    if source.left_out and source.records:
        reasons = ", ".join(f"{column} ({why})" for column, why in source.left_out.items())
        return f"No column of {source.name} is of use, so pick some by name: {reasons}."
    if source.unreadable:
        return f"None of the entries in {source.name} could be read, so check its format."
    return f"The KB is empty: {source.name} must hold some known values for each field."
