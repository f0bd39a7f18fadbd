"""Tell which columns of a table can't help to label a line."""

import re
from collections.abc import Sequence

from ...kb import Field
from ..readers.rows import Record, cell_text

_SAMPLE = 300
_MOST = 0.8
_LONG_TEXT = 250

_INDEX_NAME = re.compile(r"key|idx|index|row(?: no| number)?|unnamed \d+|")
_ID_NAME = re.compile(r"(?:.* )?(?:id|uuid|guid)|pk|rowid")
# Numbers that lines do hold, though they may happen to look like ids.
_VALUE_NAME = re.compile(
    r"house|haus|street|num[eé]ro|^number$|zip|post|plz|phone|year|qty|quantity|amount|vol|issue"
)
_SERIAL = re.compile(r"\D{0,20}(\d{1,12})")
_CODE = re.compile(r"[A-Za-z]{0,4}\d{4,}")
_NOTE_NAME = re.compile(r"notes?|remarks?|comments?|extra|source|log|meta|origin")
_BY_NAME = {
    "row ids": _ID_NAME,
    "long text": re.compile(r"abstract(?: note)?"),
    "coordinates": re.compile(r"(?:.* )?(?:lat|latitude|lon|lng|longitude|coordinates)"),
    "bookkeeping": re.compile(
        r"(?:date |last )?(?:added|created|modified|updated|imported)(?: at| on| by)?|timestamp"
    ),
}
_BY_VALUE = {
    "row ids": re.compile(r"(?=.*[a-f])(?=.*\d)[\da-f]{8}[\da-f-]{8,}", re.IGNORECASE),
    "file paths": re.compile(
        r"(?![a-z]+://)[^@]*\.(?:pdf|docx?|xlsx?|png|jpe?g|gif|tiff?|html?|txt|csv|json|xml|epub)"
        r"|(?:[a-z]:\\|\\\\|file:|~?/[\w.-]+/).*",
        re.IGNORECASE,
    ),
    "timestamps": re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:(?!00$)\d\d[\d.:+Z -]*(?:UTC)?"),
    "coordinates": re.compile(r"(?:-?\d{1,3}[.,]\d{5,}[,; ]{0,2}){1,2}"),
    "machine-made notes": re.compile(
        r"(?:<[a-z]+[ >]|\{[\"']|(?:auto-?)?(?:imported|exported|generated|synced|migrated|scraped)"
        r" (?:automatically|by|on|at|via|from .*\d)).*",
        re.IGNORECASE,
    ),
}


def objection(column: str, field: Field, head: Sequence[Record]) -> str | None:
    """Why a column is no use, given its values and the table's first records."""
    name = _words(column)
    values = list(field.sample(_SAMPLE))
    if _INDEX_NAME.fullmatch(name) and len(field.values) > 0.5 * field.values.total():
        return "row ids"
    if not _VALUE_NAME.search(name) and (_counts_rows(column, head) or _leads_to_id(column, head)):
        return "row ids"
    for reason, pattern in _BY_NAME.items():
        if pattern.fullmatch(name):
            return reason
    if sum(map(len, values)) > _LONG_TEXT * len(values):
        return "long text"
    for reason, pattern in _BY_VALUE.items():
        if sum(bool(pattern.fullmatch(value[:500])) for value in values) > _MOST * len(values):
            return reason
    if _NOTE_NAME.search(name) and len(head) >= 10 and _is_boilerplate(values):
        return "machine-made notes"
    return "repeats other columns" if _holds_others(column, head) else None


def _words(column: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))).lower()


def _cells(column: str, head: Sequence[Record]) -> list[str]:
    return [cell_text(record.get(column)).strip() for record in head]


def _counts_rows(column: str, head: Sequence[Record]) -> bool:
    """Whether it goes 1, 2, 3 or C-1001, C-1002. Years and zip codes start elsewhere."""
    numbers = [int(found[1]) for found in map(_SERIAL.fullmatch, _cells(column, head)) if found]
    counts = (list(range(start, start + len(head))) for start in (0, 1, 100, 101, 1000, 1001))
    return len(head) >= 5 and numbers in counts


def _leads_to_id(column: str, head: Sequence[Record]) -> bool:
    """Whether it is among the codes that open each row, up to its id: keys to other tables."""
    codes = []
    for other in dict.fromkeys(name for record in head for name in record):
        if _ID_NAME.fullmatch(_words(str(other))):
            return column in codes
        if not all(_CODE.fullmatch(cell) for cell in _cells(other, head) if cell):
            break
        codes.append(other)
    return False


def _is_boilerplate(values: list[str]) -> bool:
    """Whether they are all one sentence, but for its numbers."""
    return len({re.sub(r"\d+", "0", value) for value in values}) == 1 and values[0].count(" ") >= 3


def _holds_others(column: str, head: Sequence[Record]) -> bool:
    """Whether it is the whole line, whose words would then be known under two fields."""
    filled = holding = 0
    for record in head:
        if whole := cell_text(record.get(column)).casefold():
            cells = {cell_text(cell).casefold() for cell in record.values()}
            parts = [cell for cell in cells if cell and cell != whole and cell in whole]
            filled += 1
            holding += " " in whole and len(parts) >= 2 and sum(map(len, parts)) > len(whole) / 2
    return filled >= 5 and holding > 0.7 * filled
