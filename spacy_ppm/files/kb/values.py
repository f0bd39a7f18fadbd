"""Turn the cells of one column into a field's values."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...kb import Field
from ...limits import MAX_LINE_CHARS
from ..readers.tagged import unescape

# A text, or the texts of a list.
Cell = str | tuple[str, ...]

_MISSING = {"", "-", "--", "?", "n/a", "N/A", "#N/A", "null", "NULL", "nan", "NaN", "NaT", "<NA>"}
_PEOPLE = re.compile(r"authors?|editors?|creators?", re.IGNORECASE)
_LIST_LITERAL = re.compile(r"""\[(?:["'].*["'])?\]""")
_POSTCODE = re.compile(r"(?:^|[\W_])(?:zip|post(?:al)?[\W_]?code|plz)", re.IGNORECASE)
_WHOLE_FLOAT = re.compile(r"\d{3,}\.0")
_TAG = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|sc|scp|span)(?: [^<>]{0,200})?>")
# A mark that is in fewer cells than this is more likely punctuation than a separator.
_SEPARATED_SHARE = 0.1
_KNOWN_SHARE = 0.25  # unless this many of the pieces are other cells' whole values


def to_field(name: str, cells: Counter[Cell]) -> Field:
    """`fill` is the number of filled cells, which the caller turns into a share."""
    separator = _separator(name, cells)
    values: dict[str, int] = {}
    filled = repeated = 0
    for cell, count in cells.items():
        found = 0
        for item in _items(cell, separator):
            value = " ".join(item.split())
            if value not in _MISSING and len(value) <= MAX_LINE_CHARS:
                values[value] = values.get(value, 0) + count
                found += 1
        if found:
            filled += count
            if found > 1:
                repeated += count
    # pandas writes a column of years or zip codes as floats if one of its cells is empty.
    if all(_WHOLE_FLOAT.fullmatch(value) for value in values):
        values = {value[:-2]: count for value, count in values.items()}
    if _POSTCODE.search(name) and _lost_leading_zeros(values):
        values = {v.zfill(5) if v.isdecimal() else v: count for v, count in values.items()}
    return Field(Counter(values), filled, repeated / (filled or 1))


def _lost_leading_zeros(codes: Collection[str]) -> bool:
    """Whether these are postcodes of five digits that were stored as numbers."""
    numbers = [code for code in codes if code.isdecimal()]
    return max(map(len, numbers), default=0) == 5 and not any(n[0] == "0" for n in numbers)


def _items(cell: Cell, separator: str | None) -> Sequence[str]:
    if isinstance(cell, tuple):
        return [part for item in cell for part in _split(item, separator)]
    if cell[:1] == "[" and len(cell) <= MAX_LINE_CHARS and _LIST_LITERAL.fullmatch(cell):
        # pandas writes a list into a cell as Python prints it, and other tools as JSON.
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return _items(tuple(map(str, ast.literal_eval(cell))), separator)
    return _split(cell, separator)


def _split(text: str, separator: str | None) -> Sequence[str]:
    """Without the markup that is left in values taken from web pages and catalogues."""
    if "<" in text or "&" in text:
        text = unescape(_TAG.sub("", text))
    return text.split(separator) if separator else (text,)


def _separator(name: str, cells: Counter[Cell]) -> str | None:
    """What a spreadsheet's cells put between several values, if these cells hold several."""
    sample = list(islice(cells, 0, None, len(cells) // 20_000 + 1))
    texts = {cell: ";".join(_items(cell, None)) for cell in sample if cell}
    total = sum(cells[cell] for cell in texts)
    alone = set(texts.values())
    for mark in (";", "|", " and ") if _PEOPLE.fullmatch(name) else (";", "|"):
        marked = [cell for cell, text in texts.items() if mark in text.rstrip("; ")]
        pieces = [piece.strip() for cell in marked for piece in texts[cell].split(mark)]
        common = sum(cells[cell] for cell in marked) >= _SEPARATED_SHARE * total
        if marked and (common or sum(p in alone for p in pieces) > _KNOWN_SHARE * len(pieces)):
            return mark
    return None


def listed(values: Any) -> Iterable[Any]:
    """Whatever holds values, or is one, as values."""
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)  # a set's own order changes with the hash seed
    if isinstance(values, Counter):
        return values.elements()
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
