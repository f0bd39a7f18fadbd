"""The many forms in which users give a list or examples, and what to tell them of their KB."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from math import isnan
from os import PathLike, fspath
from typing import Any

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import PPMError
from ..kb import Source


def to_texts(lines: Any) -> Iterator[str]:
    """From strings, Docs, a DocBin, or the path of a list."""
    if isinstance(lines, str | PathLike):
        from ..files.lists import read_list

        return (row.text for row in read_list(fspath(lines)))
    return (line if isinstance(line, str) else _to_text(line) for line in _items(lines))


def to_examples(examples: Any, spans_key: str) -> Iterator[Mapping[str, Any]]:
    """From dicts, Docs, a DocBin, or the path of a file of them."""
    from ..files.examples import from_doc, read_examples

    if isinstance(examples, str | PathLike):
        return read_examples(fspath(examples), spans_key)
    items = _items([examples] if isinstance(examples, Mapping) else examples)
    return (from_doc(item, spans_key) if isinstance(item, Doc) else item for item in items)


def warn_of_losses(sources: Iterable[Source]) -> None:
    """Say what a KB held that was not read as written."""
    for source in sources:
        unread = [f"Entries that could not be read: {source.unreadable:,}."]
        if notes := [*(unread if source.unreadable else ()), *source.notes]:
            warnings.warn(f"{source.name}: {' '.join(notes)}", stacklevel=3)


def _items(items: Any) -> Iterable[Any]:
    if isinstance(items, DocBin):
        # A vocabulary of its own keeps the list's words out of the pipeline's.
        return items.get_docs(Vocab())
    return [items] if isinstance(items, Doc) else items


def _to_text(line: Any) -> str:
    if isinstance(line, Doc | Span):
        return line.text
    if line is None or (isinstance(line, float) and isnan(line)):  # a table's empty cell
        return ""
    raise PPMError(f"A line must be a string or a Doc, but one is of type {type(line).__name__}.")
