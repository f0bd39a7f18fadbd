"""A text with what is already marked in it, and the way from such marks to arrays."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..names import name_key
from ..spans import NO_FIELD, Span, Spans


class Mark(NamedTuple):
    """A span whose label is a name. The empty name marks words that belong to no field."""

    start: int
    end: int
    label: str = ""
    score: float = 1.0
    opens_record: bool = False


class Line(str):
    """A text with marks. Most lines have none and stay plain strings, which cost far less."""

    pins: Sequence[Mark]  # in order, never overlapping
    earlier: Sequence[Mark] | None  # the spans of the stage before

    def __new__(
        cls, text: str, pins: Sequence[Mark] = (), earlier: Sequence[Mark] | None = None
    ) -> "Line":
        line = super().__new__(cls, text)
        line.pins, line.earlier = pins, earlier
        return line


def pins_of(line: str) -> Sequence[Mark]:
    return line.pins if isinstance(line, Line) else ()


def earlier_of(line: str) -> Sequence[Mark] | None:
    return line.earlier if isinstance(line, Line) else None


def to_spans(rows: Iterable[Sequence[Mark]], labels: Sequence[str]) -> Spans:
    """A label finds its field however it is spelled, and is NO_FIELD if there is none."""
    folded = {name_key(label): field for field, label in enumerate(labels)}
    exact = {label: field for field, label in enumerate(labels)}
    return Spans.from_rows(
        [
            Span(start, end, exact.get(label, folded.get(name_key(label), NO_FIELD)), score, opens)
            for start, end, label, score, opens in row
        ]
        for row in rows
    )


def unmarked(text: str, marks: Sequence[Mark]) -> Iterator[tuple[int, int]]:
    """Between the marks, each stretch from its first word to its last."""
    from ..words import scan

    starts = [0, *(mark.end for mark in marks)]
    ends = [*(mark.start for mark in marks), len(text)]
    words = scan([text[start:end] for start, end in zip(starts, ends, strict=True)])
    for gap, start in enumerate(starts):
        first, after = words.offsets[gap : gap + 2]
        if first < after:
            shift = start - words.text_starts[gap]
            yield int(words.starts[first] + shift), int(words.ends[after - 1] + shift)
