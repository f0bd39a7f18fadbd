"""Read labelled lines: `{"text", "spans": [{"start", "end", "label"}]}`."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import PPMError
from ..spans import SPANS_KEY, records_key
from .docbin import is_docbin, read_docs
from .readers import json_records
from .readers.rows import BadRow

if TYPE_CHECKING:
    from spacy.tokens import Doc

_SHAPE = '{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}'


def read_examples(path: str | Path, key: str = SPANS_KEY) -> Iterator[dict[str, Any]]:
    """From JSONL, JSON or a DocBin. A bad one is an error, since a skipped label would mislead."""
    if is_docbin(path):
        rows: Iterator[Any] = (from_doc(doc, key) for doc in read_docs(path))
    else:
        rows = json_records.read(Path(path)).rows
    for number, row in enumerate(rows, 1):
        yield check_example(row, f"Example {number} of {path}")


def from_doc(doc: "Doc", key: str = SPANS_KEY) -> dict[str, Any]:
    """The spans under the key, or else under spancat's, or else the entities."""
    found = next((doc.spans[name] for name in (key, "sc") if name in doc.spans), doc.ents)
    spans = [{"start": s.start_char, "end": s.end_char, "label": s.label_} for s in found]
    example = {"text": doc.text, "spans": spans}
    if records := doc.spans.get(records_key(key)):
        example["records"] = [{"start": r.start_char, "end": r.end_char} for r in records]
    return example


def check_example(example: Any, name: str = "An example") -> dict[str, Any]:
    """The example with its spans in order."""
    if isinstance(example, BadRow):
        raise PPMError(f"{name} can't be read. {example.problem}")
    if not (
        isinstance(example, Mapping)
        and isinstance(example.get("text"), str)
        and isinstance(example.get("spans"), list | tuple)
        and all(map(_is_span, example["spans"]))
    ):
        raise PPMError(f"{name} must have the form {_SHAPE}.")
    spans = sorted(example["spans"], key=lambda span: span["start"])
    end = 0
    for span in spans:
        place = f"from {span['start']} to {span['end']}"
        if not 0 <= span["start"] < span["end"] <= len(example["text"]):
            raise PPMError(f"{name} has a span {place}, which is empty or outside its text.")
        if span["start"] < end:
            raise PPMError(f"{name} has a span {place}, which overlaps another.")
        end = span["end"]
    return {**example, "spans": spans}


def _is_span(span: Any) -> bool:
    return (
        isinstance(span, Mapping)
        and all(isinstance(span.get(edge), Integral) for edge in ("start", "end"))
        and isinstance(span.get("label"), str)
        and bool(span["label"])
    )
