"""Corrected lines, remembered by a digest of their text, since a saved model holds no line."""

import hashlib
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from ..errors import PPMError
from .lines import Line, Mark, unmarked

_SHAPE = '{"text": ..., "spans": [{"start": ..., "end": ..., "label": ...}]}'


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).digest()


def read_example(example: Mapping[str, Any], number: int) -> Line:
    """The example as a line whose every word is pinned: to its field, or else to none."""
    try:
        text = example["text"]
        marks = sorted(Mark(span["start"], span["end"], span["label"]) for span in example["spans"])
        record_starts = [int(record["start"]) for record in example.get("records", ())]
    except (KeyError, TypeError, ValueError):
        raise PPMError(f"Example {number} must look like {_SHAPE}.") from None
    if not isinstance(text, str):
        raise PPMError(f"Example {number} must look like {_SHAPE}.")
    reached = 0
    for start, end, label, *_ in marks:
        whole_numbers = isinstance(start, Integral) and isinstance(end, Integral)
        if not (whole_numbers and 0 <= start < end <= len(text) and text[start:end].strip()):
            raise PPMError(
                f"Example {number} has a span from {start!r} to {end!r}, which marks nothing in "
                f"its text of {len(text)} characters: correct the offsets."
            )
        if not (isinstance(label, str) and label.strip()):
            raise PPMError(f"Example {number} has a span with no label: name its field.")
        if start < reached:
            raise PPMError(f"Example {number} has spans that overlap at {start}: keep one of them.")
        reached = end
    marks = [_without_outer_spaces(text, mark) for mark in marks]
    marks = sorted([*marks, *(Mark(*gap) for gap in unmarked(text, marks))])
    openers = {next((m for m in marks if m.end > start), None) for start in [0, *record_starts]}
    return Line(text, [mark._replace(opens_record=mark in openers) for mark in marks])


def _without_outer_spaces(text: str, mark: Mark) -> Mark:
    """A Doc has no span that starts or ends with the space after a token."""
    value = text[mark.start : mark.end]
    start = int(mark.end) - len(value.lstrip())
    return Mark(start, start + len(value.strip()), mark.label)
