"""BibTeX and BibLaTeX. Files that are read together share their macros and cross-references."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pybtex.bibtex.utils import split_name_list
from pybtex.database.input.bibtex import LowLevelParser, month_names
from pybtex.exceptions import PybtexError

from ...errors import PPMError
from ...limits import MAX_MACRO_CHARS, MAX_NESTING
from ..text import read_text
from .latex import to_text
from .references import FIELDS, reference, to_table
from .rows import BadRow, Record, Table

Entry = tuple[str, dict[str, str]]  # its type and fields

# Cut before each entry, so that a brace left open spoils only its own.
_ENTRY = re.compile(r"^[ \t]*(?=@\s{0,9}\w+\s{0,9}[{(])", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*%[^\n]*|(?<=,)[ \t]{0,80}%[^\n{}%]*$", re.MULTILINE)
_NAMES = {
    "address": "location",
    "journaltitle": "journal",
    "school": "institution",
    "type": "genre",
    "year": "date",
}
_KINDS = {
    "techreport": "report",
    "report": "report",
    "thesis": "thesis",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_TEXTS = {*FIELDS, "genre", "number", "month", "series", "edition", "organization"}


class _Macros(dict[str, str]):
    """Macros, whatever their case. An unknown one is empty, as in BibTeX, and is noted."""

    def __init__(self) -> None:
        super().__init__(month_names)
        self.unknown: list[str] = []
        self.expanded = 0

    def __getitem__(self, name: str) -> str:
        if name.lower() not in self:
            self.unknown.append(name)
        value = self.get(name.lower(), "")
        self.expanded += len(value)
        if self.expanded > MAX_MACRO_CHARS:
            raise PPMError(
                f"The BibTeX macros expand to more than {MAX_MACRO_CHARS:,} characters, "
                f"which is the limit, so check how {name} is defined."
            )
        return value

    def __setitem__(self, name: str, value: str) -> None:
        super().__setitem__(name.lower(), value)


def read(*paths: Path) -> Table:
    chunks = [c for path in paths for c in _ENTRY.split(_COMMENT.sub("", read_text(path)))[1:]]
    macros = _Macros()
    _define([chunk for chunk in chunks if chunk[:7].lower() == "@string"], macros)
    entries: list[Entry] = []
    by_key: dict[str, dict[str, str]] = {}
    bad = []
    for chunk in chunks:
        try:
            for kind, key, fields in _parse(chunk, macros):
                entries.append((kind, fields))
                by_key.setdefault(key, fields)
        except PybtexError as error:
            bad.append(BadRow(chunk, str(error)))
    notes = []
    if unknown := list(dict.fromkeys(macros.unknown)):
        notes.append(
            f"No @string defines {', '.join(unknown[:3])}{' and others' * (len(unknown) > 3)}, "
            "so add the .bib file that does."
        )
    if len(macros) > len(month_names) and not entries and not bad:
        raise PPMError(
            f"{paths[0]} holds only @string macros, so give it in one list with the .bib files "
            "that use them."
        )
    # An entry that others point to is in the KB through them.
    parents = {id(by_key.get(fields.get("crossref", "").lower())) for _, fields in entries}
    records = [_record(*entry, by_key) for entry in entries if id(entry[1]) not in parents]
    return to_table([*records, *bad], notes)


def _define(chunks: list[str], macros: _Macros) -> None:
    """Read the macros ahead of the entries, going back to those that use a later one."""
    for _ in range(MAX_NESTING):
        waiting = []
        for chunk in chunks:
            with suppress(PybtexError):
                list(_parse(chunk, macros))
            if macros.unknown:
                waiting.append(chunk)
                macros.pop(_defined(chunk), None)
                macros.unknown.clear()
        if len(waiting) == len(chunks):
            return
        chunks = waiting


def _defined(chunk: str) -> str:
    return chunk[7:].partition("=")[0].strip("{( \t\n").lower()


def _parse(chunk: str, macros: _Macros) -> Iterator[tuple[str, str, dict[str, str]]]:
    parser = LowLevelParser(chunk, macros=macros)
    for command, body in parser:
        if (kind := command.lower()) not in ("string", "preamble"):
            key, fields = body
            yield kind, key.lower(), {name.lower(): "".join(parts) for name, parts in fields}
        # What follows an entry is a comment, unless it is another entry on the same line.
        if not chunk[parser.pos :].lstrip(" \t,").startswith("@"):
            return


def _record(kind: str, fields: dict[str, str], by_key: dict[str, dict[str, str]]) -> Record:
    if parent := by_key.get(fields.get("crossref", "").lower()):
        fields = {"booktitle": parent.get("title", ""), **parent, **fields}
        if kind == "article" or "journal" in fields:
            del fields["booktitle"]
    parts: dict[str, str | list[str]] = {"genre": _GENRES.get(kind, "")}
    for name, value in fields.items():
        name = _NAMES.get(name, name)
        if name in ("author", "editor"):
            people = split_name_list(" ".join(value.split()))
            parts[name] = [to_text(person) for person in people if person != "others"]
        else:
            parts[name] = to_text(value) if name in _TEXTS else value
    return reference(_KINDS.get(kind, "part"), parts)
