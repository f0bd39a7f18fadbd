"""References as BibTeX and as CSL-JSON."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

from ...errors import PPMError
from .rows import Columns, Row, Writer, flatten, to_json, utf8


class Names(NamedTuple):
    bibtex: str
    csl: str


_FIELDS = {
    "author": Names("author", "author"),
    "editor": Names("editor", "editor"),
    "title": Names("title", "title"),
    "journal": Names("journal", "container-title"),
    "booktitle": Names("booktitle", "container-title"),
    "series": Names("series", "collection-title"),
    "edition": Names("edition", "edition"),
    "date": Names("year", "issued"),
    "volume": Names("volume", "volume"),
    "issue": Names("number", "issue"),
    "pages": Names("pages", "page"),
    "publisher": Names("publisher", "publisher"),
    "institution": Names("institution", "publisher"),
    "location": Names("address", "publisher-place"),
    "tech": Names("type", "genre"),
    "note": Names("note", "note"),
    "doi": Names("doi", "DOI"),
    "url": Names("url", "URL"),
    "isbn": Names("isbn", "ISBN"),
}
# A user's own table may name its columns as either format does.
_ALIASES = {alias.lower(): name for name in reversed(_FIELDS) for alias in _FIELDS[name]}
_ALIASES |= {"authors": "author", "editors": "editor"} | {name: name for name in _FIELDS}
_PEOPLE = ("author", "editor")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_"}
    | {
        "\\": r"{\textbackslash}",
        "{": r"{\textbraceleft}",  # BibTeX counts even escaped braces
        "}": r"{\textbraceright}",
        "~": r"{\textasciitilde}",
        "^": r"{\textasciicircum}",
    }
)
_URL = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[- ]?)+|[A-Z]{1,3}")
_ET_AL = re.compile(r",? ?\bet\.? al\.?$", re.IGNORECASE)
_SUFFIX = re.compile(r",? (Jr\.?|Sr\.?|II|III)(?=,|$)")


class _BibliographyWriter(Writer):
    """Entries are rendered without their keys, which count the rows of the whole output."""

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.sources: dict[str, str] = {}  # a standard field's name in the KB
        for name in sorted(columns.fields, key=lambda name: name.lower() not in _FIELDS):
            if name.lower() in _ALIASES:
                self.sources.setdefault(_ALIASES[name.lower()], name)
        if not {"author", "title"} & set(self.sources):
            raise PPMError(
                "BibTeX (.bib) and CSL-JSON (.json) hold references, but there is no author or "
                "title field: write .csv, .xlsx or .jsonl instead."
            )

    def render(self, rows: Sequence[Row]) -> list[Any]:
        entries = []
        for record, kept in rows:
            others = dict(record["fields"])
            fields = {k: v for k, name in self.sources.items() if (v := others.pop(name, None))}
            own = {f"ppm_{key}": record.get(key) for key in ("text", *self.columns.details)}
            extras = [*kept.items(), *others.items(), *own.items()]
            entries.append(self.entry(fields, [x for x in extras if x[1] not in (None, "", [])]))
        return entries

    @abstractmethod
    def entry(self, fields: dict[str, Any], extras: list[tuple[str, Any]]) -> Any: ...


class BibtexWriter(_BibliographyWriter):
    def entry(self, fields: dict[str, Any], extras: list[tuple[str, Any]]) -> tuple[str, str]:
        kind, items = _kind(fields).bibtex, {}
        for name, value in fields.items():
            key, text = _FIELDS[name].bibtex, flatten(value)
            if name in _PEOPLE:
                items[key] = " and ".join(map(_bibtex_name, _people(value)))
            elif name in ("url", "doi"):
                items[key] = text.translate(_URL)
            elif name == "date" and (parts := _date_parts(text)):
                items |= dict(zip(("year", "month"), map(str, parts), strict=False))
            else:
                key = "school" if name == "institution" and kind.endswith("thesis") else key
                items[key] = text.translate(_LATEX)
        for name, value in extras:
            key = re.sub(r"[^a-z0-9]+", "_", name.lower())
            while key in items or key in (*_ALIASES, "crossref") or not key[:1].isalpha():
                key = f"ppm_{key}"
            items[key] = flatten(value).translate(_LATEX)
        return kind, "".join(f"  {key} = {{{' '.join(v.split())}}},\n" for key, v in items.items())

    def write(self, chunks: Iterable[list[tuple[str, str]]], stream: BinaryIO) -> None:
        for number, (kind, body) in enumerate(chain.from_iterable(chunks), 1):
            stream.write(utf8(f"@{kind}{{ref{number},\n{body}}}\n\n"))


class CslWriter(_BibliographyWriter):
    def entry(self, fields: dict[str, Any], extras: list[tuple[str, Any]]) -> str:
        item: dict[str, Any] = {"type": _kind(fields).csl}
        custom: dict[str, Any] = {}
        for name, value in fields.items():
            key, text = _FIELDS[name].csl, flatten(value)
            if key in item:
                custom[name] = value
            elif name in _PEOPLE:
                item[key] = _people(value)
            elif name == "date":
                parts = _date_parts(text)
                item[key] = {"date-parts": [parts]} if parts else {"literal": text}
            else:
                item[key] = text
        for name, value in extras:
            while name in custom:
                name = f"ppm_{name}"
            custom[name] = value
        return to_json(item | {"custom": custom})

    def write(self, chunks: Iterable[list[str]], stream: BinaryIO) -> None:
        stream.write(b"[")
        for i, item in enumerate(chain.from_iterable(chunks)):
            stream.write(utf8(f'{"," if i else ""}\n{{"id": "ref{i + 1}", {item[1:]}'))
        stream.write(b"\n]\n")


def _kind(fields: dict[str, Any]) -> Names:
    genre = flatten(fields.get("tech", "")).lower()
    if "journal" in fields:
        return Names("article", "article-journal")
    if "booktitle" in fields:
        if re.search("proc|conf|symp|workshop|meeting|congress", str(fields["booktitle"]).lower()):
            return Names("inproceedings", "paper-conference")
        return Names("incollection", "chapter")
    if re.search("thesis|dissertation", genre):
        return Names("mastersthesis" if "master" in genre else "phdthesis", "thesis")
    if genre or "institution" in fields:
        return Names("techreport", "report")
    return Names("book", "book") if "publisher" in fields else Names("misc", "document")


def _date_parts(text: str) -> list[int]:
    """The year, and the month if it is named or the date is in ISO form. Nothing without a year."""
    year = _YEAR.search(text)
    if not year:
        return []
    months = re.findall(rf"{year[0]}-(0[1-9]|1[0-2])-\d\d", text) or [
        _MONTHS.index(name) + 1 for name in re.findall(rf"\b({'|'.join(_MONTHS)})", text.lower())
    ]
    return [int(year[0]), *map(int, months[:1])]


def _people(value: str | list[str]) -> list[dict[str, str]]:
    people = []
    for name in re.split(r" and |;", value) if isinstance(value, str) else value:
        name, et_al = _ET_AL.subn("", " ".join(name.split()))
        people += [_person(name)] * bool(name) + [{"literal": "others"}] * et_al
    return people


def _person(name: str) -> dict[str, str]:
    """The parts of "Ada de Vries", "de Vries, Ada" or "de Vries A.", under their CSL names."""
    suffix = _SUFFIX.search(name)
    plain = _SUFFIX.sub("", name)
    words = plain.split()
    if plain.count(",") > 1 or len(words) < 2 or "and" in plain.lower().split():
        return {"literal": name}
    initials = [bool(_INITIALS.fullmatch(word)) for word in words]
    if "," in plain:
        family, given = plain.split(",")
    elif initials[-1] and not initials[0]:
        cut = initials.index(True)
        family, given = " ".join(words[:cut]), " ".join(words[cut:])
    else:
        cut = next((i for i, word in enumerate(words) if word.islower()), len(words) - 1)
        given, family = " ".join(words[:cut]), " ".join(words[cut:])
    parts = {"family": family, "suffix": suffix[1] if suffix else "", "given": given}
    return {key: part.strip() for key, part in parts.items() if part.strip()}


def _bibtex_name(person: dict[str, str]) -> str:
    name = ", ".join(person.values()).translate(_LATEX)
    return f"{{{name}}}" if "literal" in person and not name.isalpha() else name
