"""RIS, as EndNote, Zotero, Scopus and PubMed write it."""

import re
from pathlib import Path

import rispy

from ..text import read_text
from .references import reference, to_table
from .rows import BadRow, Record, Table

_START = re.compile(r"^(?=TY  -)", re.MULTILINE)
_TAG = re.compile(r"^[ \t]{0,8}([A-Z][A-Z0-9])[ \xa0]{1,2}[-–](?:[ \xa0]|$)", re.MULTILINE)
_KINDS = {
    **dict.fromkeys(("CHAP", "CONF", "CPAPER", "ECHAP", "BOOK", "EDBOOK", "ENCYC"), "part"),
    "RPRT": "report",
    "THES": "thesis",
}
# Each part's tags, the most telling first.
_PARTS = {
    "title": ("TI", "T1", "CT"),
    "container": ("JF", "T2", "JO", "BT", "JA", "J2", "J1"),
    "volume": ("VL",),
    "number": ("IS", "M1"),
    "date": ("PY", "Y1", "DA"),
    "publisher": ("PB",),
    "location": ("CY", "PP"),
    "genre": ("M3",),
    "note": ("N1",),
    "abstract": ("AB", "N2"),
    "doi": ("DO",),
    "url": ("UR",),
    "isbn": ("SN",),
    "keywords": ("KW",),
}
_PEOPLE = {"author": ("AU", "A1"), "editor": ("ED", "A2")}
_TAGS = ["TY", "SP", "EP", "UK", *(t for tags in (_PARTS | _PEOPLE).values() for t in tags)]


def read(path: Path) -> Table:
    parser = rispy.RisParser(
        mapping={tag: tag for tag in _TAGS},
        list_tags=[tag for tags in _PEOPLE.values() for tag in tags],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    # Cut at each record's start, so that one which lacks its end is still read on its own.
    chunks = _START.split(_TAG.sub(r"\1  - ", read_text(path)))[1:]
    return to_table(_record(parser, chunk) for chunk in chunks)


def _record(parser: rispy.RisParser, chunk: str) -> Record | BadRow:
    entry = parser.parse(chunk + "\nER  - ")[0]
    if len(entry) == 1:
        return BadRow(chunk, "The record is empty.")
    parts = {
        name: next((entry[tag] for tag in tags if entry.get(tag)), "")
        for name, tags in (_PARTS | _PEOPLE).items()
    }
    parts["pages"] = "-".join(dict.fromkeys(entry[tag] for tag in ("SP", "EP") if entry.get(tag)))
    kind = _KINDS.get(entry["TY"], "article")
    if kind == "report":
        parts["number"] = parts["number"] or parts.pop("isbn")
    return reference(kind, parts)
