"""Open files, folders and Python objects as tables."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...errors import PPMError
from ..readers import delimited, json_records, tagged
from ..readers.rows import BadRow, Table
from ..tables import has_reader, open_table
from ..text import read_lines
from .starters import starter_names
from .values import listed


def open_tables(items: list[Any]) -> Iterator[tuple[str, Table]]:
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
            given = {name: listed(values) for name, values in item.items()}
            yield "the given values", json_records.from_bags(given)
        elif not isinstance(item, str | os.PathLike):
            rows = (row if isinstance(row, Mapping) else BadRow("", "") for row in listed(item))
            yield "the given records", Table([], rows)


def _is_bag(path: Path) -> bool:
    return path.suffix.lower() in (".txt", "") and path.stem.lower() not in ("readme", "license")


def _open(path: Path) -> Table:
    if has_reader(path):
        return open_table(path)
    # Text is either tagged values or what Excel saves as "Unicode Text".
    first = next((line for line in read_lines(path) if line.strip()), "")
    if first.lstrip().startswith("<"):
        return tagged.read(path)
    return delimited.read(path) if "\t" in first else open_table(path)
