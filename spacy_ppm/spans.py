"""The labelled spans of a batch of texts, as flat arrays."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

NO_FIELD = -1
SPANS_KEY = "ppm"  # the group of a Doc that holds them, unless a setting names another


def records_key(spans_key: str) -> str:
    return f"{spans_key}_records"


class Span(NamedTuple):
    """One span, in characters from the start of its own text."""

    start: int
    end: int
    field: int = NO_FIELD
    score: float = 1.0
    opens_record: bool = False


class Spans(NamedTuple):
    """Text `i` owns items `offsets[i]:offsets[i + 1]`, which are ordered and never overlap."""

    offsets: np.ndarray  # int64, one more than there are texts
    starts: np.ndarray  # int64
    ends: np.ndarray  # int64
    fields: np.ndarray  # int64: an index into the model's labels, or NO_FIELD
    scores: np.ndarray  # float64: the chance that the span is right
    opens_record: np.ndarray  # bool: in running text, a record starts with this span

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Span]]) -> "Spans":
        rows = list(rows)
        table = np.array([span for row in rows for span in row], np.float64).reshape(-1, 5).T
        starts, ends, fields = table[:3].astype(np.int64, order="C")
        offsets = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        return cls(offsets, starts, ends, fields, table[3].copy(), table[4].astype(bool))

    def rows(self) -> list[list[Span]]:
        spans = list(map(Span, *(column.tolist() for column in self[1:])))
        offsets = self.offsets.tolist()
        return [spans[a:b] for a, b in zip(offsets, offsets[1:], strict=False)]
