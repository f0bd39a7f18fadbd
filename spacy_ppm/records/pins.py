"""Put pinned spans among a method's spans, exactly as they were given."""

import re
from collections.abc import Sequence

import numpy as np

from ..spans import NO_FIELD, Span, Spans

_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?", re.S)


def insert_pins(texts: Sequence[str], spans: Spans, pins: Spans) -> tuple[Spans, np.ndarray]:
    """The spans with the pins in place, and their fields with NO_FIELD for each pin."""
    rows, free = [], []
    for text, found, pinned in zip(texts, spans.rows(), pins.rows(), strict=True):
        rows.append(_merge(text, found, pinned) if pinned else found)
        fixed = {pin.start for pin in pinned}
        free += [NO_FIELD if span.start in fixed else span.field for span in rows[-1]]
    return Spans.from_rows(rows), np.array(free, np.int64)


def _merge(text: str, found: list[Span], pins: list[Span]) -> list[Span]:
    """Each span keeps the words that no pin covers."""
    pins, row, first = list(pins), [], 0
    corrected = any(pin.opens_record for pin in pins)  # then they alone say where records start
    for span in found:
        while first < len(pins) and pins[first].end <= span.start:
            first += 1
        at, opens, index = span.start, span.opens_record and not corrected, first
        while at < span.end:
            pinned = index < len(pins) and pins[index].start < span.end
            if words := _FIRST_TO_LAST_WORD.search(
                text, at, pins[index].start if pinned else span.end
            ):
                end = words.end() if pinned else span.end
                row.append(span._replace(start=words.start(), end=end, opens_record=opens))
                opens = False
            if not pinned:
                break
            if opens:
                pins[index], opens = pins[index]._replace(opens_record=True), False
            at, index = pins[index].end, index + 1
    return sorted(row + pins)
