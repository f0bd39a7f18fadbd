"""`<field>value</field>` files: loose values, or records of them.

Those in use are seldom well-formed XML (a bare "&", no root), so tags are only matched in pairs.
No entity is ever declared or fetched.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..text import read_text
from .rows import BadRow, Record, Table

_TAG = re.compile(r"<(/?)([^\W\d][^\s<>/]{0,100})(?:\s[^<>]{0,1000})?(?<!/)>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,8};")
_INLINE = re.compile(r"</?(?:i|b|u|em|sub|sup|br)\s?/?>")


def read(path: Path) -> Table:
    text = _CDATA.sub(lambda found: html.escape(found[1] or ""), read_text(path))
    groups = list(_groups(_INLINE.sub("", text)))
    records = [group for group in groups if not isinstance(group, BadRow)]
    if len(records) != 1:
        return Table([], iter(groups))
    loose = ({name: value} for name, values in records[0].items() for value in values)
    return Table([], iter([*loose, *(group for group in groups if isinstance(group, BadRow))]))


def unescape(text: str) -> str:
    """Only entities that end in a semicolon: `html.unescape` would also change "?a=1&copy=2"."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _groups(text: str) -> Iterator[Record | BadRow]:
    """The values within each enclosing element."""
    group: dict[str, list[str]] = defaultdict(list)
    opened = None
    for tag in _TAG.finditer(text):
        closes, name = tag.groups()
        value = text[opened.end() : tag.start()].strip() if opened else ""
        if opened and closes and name.lower() == opened[2].lower():
            group[opened[2]].append(unescape(value))
        elif value:
            yield BadRow(value, "The value has no closing tag.")
        elif closes and group:
            yield group
            group = defaultdict(list)
        opened = None if closes else tag
    if group:
        yield group
