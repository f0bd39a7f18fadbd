"""One set of field names for references, whatever format they came in."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from .rows import BadRow, Record, Table, cell_text

FIELDS = (
    *("author", "title", "journal", "booktitle", "editor", "volume", "issue", "pages", "date"),
    *("publisher", "location", "institution", "tech", "note"),
)
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_NUMERIC_DATE = re.compile(r"(\d{4})(?:[-/](\d{0,2})(?:[-/T ].*)?)?")
_DASHES = re.compile(r"[-–—]+")
# What catalogues and reference managers write into notes: "Publisher: ...", "Cited By :5".
_MACHINE_NOTE = re.compile(
    r"(?!Last |Accessed|Available|Also |In\b)[\w. -]{2,30} ?:(?!//)|cited by|this csl|<|.{200}",
    re.IGNORECASE,
)


def to_table(references: Iterable[Record | BadRow], notes: Iterable[str] = ()) -> Table:
    return Table(list(FIELDS), iter(references), fields=FIELDS, notes=list(notes))


def reference(kind: str, parts: Mapping[str, Any]) -> Record:
    """A record from parts that have our names, and others whose place depends on the kind of work.

    Those are `container`, `number`, `genre` and `month`. Kinds are "article", "report", "thesis"
    and "part", for what appeared in a book or at a conference.
    """
    record = {name: value for name, value in parts.items() if value}
    container, number, genre, month = (
        cell_text(record.pop(name, "")) for name in ("container", "number", "genre", "month")
    )
    record.setdefault("booktitle" if kind == "part" else "journal", container)
    if kind in ("report", "thesis"):
        genre = genre or ("Technical Report" if kind == "report" else "Thesis")
        record["tech"] = f"{genre} {number}"
        if "institution" not in record:
            record["institution"] = record.pop("publisher", "")
    else:
        record.setdefault("issue", number)
    record["date"] = _date(cell_text(record.get("date")), month)
    record["pages"] = _DASHES.sub("-", cell_text(record.get("pages")))
    if _MACHINE_NOTE.match(cell_text(record.get("note"))):
        del record["note"]
    return record


def _date(date: str, month: str) -> str:
    """As references give it: the year, after the month's name if there is one."""
    if numeric := _NUMERIC_DATE.fullmatch(date):
        date, month = numeric[1], month or numeric[2] or ""
    if month.isdecimal():
        month = MONTHS[int(month) - 1] if len(month) < 3 and 1 <= int(month) <= 12 else ""
    return f"{month} {date}".strip()
