"""Know a reference manager's export among ordinary tables: CSL-JSON, and Zotero's CSV."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ...names import name_key
from .references import reference, to_table
from .rows import BadRow, Record, Table, cell_text

_KINDS = {
    **dict.fromkeys(("chapter", "paperconference", "entryencyclopedia"), "part"),
    **dict.fromkeys(("booksection", "conferencepaper", "encyclopediaarticle"), "part"),
    "report": "report",
    "thesis": "thesis",
}
_CSL_NAMES = {
    "containertitle": "container",
    "page": "pages",
    "publisherplace": "location",
    "issued": "date",
}
_ZOTERO_NAMES = {
    "publicationtitle": "container",
    "publicationyear": "date",
    "date": "full date",
    "place": "location",
    "type": "genre",
    "itemtype": "type",
}
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal")


def as_references(table: Table) -> Table:
    """The table under our names for references, if it is such an export."""
    head = list(islice(table.rows, 50))
    rows = chain(head, table.rows)
    records = [row for row in head if not isinstance(row, BadRow)]
    columns = {name_key(str(name)) for record in records for name in record}
    if {"itemtype", "publicationtitle"} <= columns:
        names = _ZOTERO_NAMES
    elif any(map(_is_csl, records)):
        names = _CSL_NAMES
    else:
        return replace(table, rows=rows)
    converted = (row if isinstance(row, BadRow) else _convert(row, names) for row in rows)
    return to_table(converted, table.notes)


def _is_csl(record: Record) -> bool:
    people = record.get("author")
    first = people[0] if isinstance(people, list) and people else None
    return (
        "container-title" in record
        or isinstance(record.get("issued"), Mapping)
        or (isinstance(first, Mapping) and not first.keys().isdisjoint(_NAME_PARTS))
    )


def _convert(row: Record, names: Mapping[str, str]) -> Record:
    parts: dict[str, Any] = {}
    for column, value in row.items():
        key = name_key(str(column))
        name = names.get(key, str(column).lower())
        if name in ("author", "editor"):
            people = value if isinstance(value, list) else cell_text(value).split(";")
            parts[name] = list(map(_person, people))
        else:
            parts[name] = _date(value) if name == "date" else _first(value)
    kind = name_key(cell_text(parts.pop("type", "")))
    return reference(_KINDS.get(kind, "article"), parts)


def _first(value: Any) -> Any:
    """Crossref puts even a title in a list."""
    return value[0] if isinstance(value, list) and value else value


def _person(person: Any) -> str:
    if not isinstance(person, Mapping):
        return cell_text(person)
    return " ".join(cell_text(person[part]) for part in _NAME_PARTS if person.get(part))


def _date(date: Any) -> str:
    if not isinstance(date, Mapping):
        return cell_text(date)
    parts = _first(date.get("date-parts"))
    if isinstance(parts, list) and parts:
        return "-".join(map(cell_text, parts))
    return cell_text(date.get("raw") or date.get("literal"))
