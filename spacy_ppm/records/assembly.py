"""Put records together from texts and their final spans. Nothing here needs the KB."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import prod
from typing import Any, TypedDict

import numpy as np

from ..characters import FRACTION, KINDS, MARK, SYMBOL, UPPER
from ..jit import jit
from ..spans import NO_FIELD, Span, Spans
from ..words import lay_out
from .edges import CLOSES, LAST_ROLE, LEADS, OPENS, PAUSES, ROLES, TRAILS
from .values import Style, make_reader, tidy, unwrap

Value = str | list[str]

DOUBTFUL = 0.5  # a line less sure than this is more likely wrong than right
# A line of words in which no field was found is worth a look, however sure the method is.
_NOTHING_FOUND = 0.25
_BLANK, _DOT = map(ord, " .")
# Punctuation that clings to a field, such as the quotes around a title.
_AFTER_FIELD, _BEFORE_FIELD = re.compile(r"^[^\w\s]+\s"), re.compile(r"\s[^\w\s]+\Z")


class Record(TypedDict):
    text: str
    fields: dict[str, Value]
    rest: str
    confidence: float


def confidence(fields: Sequence[int], scores: Sequence[float]) -> float:
    """The chance that a whole line is right, from all its spans, those of NO_FIELD included."""
    nothing_found = fields and fields[0] == NO_FIELD and max(fields) == NO_FIELD
    # A wrong boundary spoils two spans, so the plain product would count it twice.
    return prod(scores, start=1.0) ** 0.5 * (_NOTHING_FOUND if nothing_found else 1)


def write_styles(styles: Mapping[str, Style]) -> str:
    """One short string, so that every Doc can share it and carry it through a DocBin."""
    special = {name: style for name, style in styles.items() if style != Style()}
    return json.dumps(special, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=32)
def _readers(styles: str) -> dict[str, Callable[[str], Value]]:
    return {
        name: make_reader(Style(kind, *map(tuple, words)))
        for name, (kind, *words) in json.loads(styles).items()
    }


def build_records(
    texts: Sequence[str], spans: Spans, labels: Sequence[str], styles: str
) -> Iterator[Record]:
    codes, text_starts = lay_out(texts)
    untidy, has_rest = np.zeros(len(spans.starts), np.bool_), np.zeros(len(texts), np.bool_)
    _inspect(codes, KINDS, ROLES, text_starts, *spans[:4], untidy, has_rest)
    offsets, starts, ends, fields, scores = (column.tolist() for column in spans[:5])
    readers = list(map(_readers(styles).get, labels))
    each_span = zip(fields, starts, ends, untidy.tolist(), strict=True)

    for text, first, last, rest in zip(
        texts, offsets, offsets[1:], has_rest.tolist(), strict=False
    ):
        values: dict[str, Any] = {}
        for field, start, end, is_untidy in islice(each_span, last - first):
            if field == NO_FIELD:
                continue
            value: Any = text[start:end]
            if is_untidy:
                value = unwrap(value) or value
            if read := readers[field]:
                value = read(value)
            label = labels[field]
            if label in values:
                value = values[label] + ("; " + value if isinstance(value, str) else value)
            values[label] = value
        own = fields[first:last]
        yield {
            "text": text,
            "fields": values,
            "rest": _rest(text, starts[first:last], ends[first:last], own) if rest else "",
            "confidence": confidence(own, scores[first:last]),
        }


def read_record(
    text: str, spans: Iterable[tuple[int, int, str]], attrs: Mapping[str, Any]
) -> Record:
    """The record of a span group, as it now is: `spans` are its (start, end, label) triples.

    The confidence remains the model's. Spans that a user made from scratch are taken as certain.
    """
    kept = sorted(span for span in spans if span[0] < span[1] and span[2])
    row = [Span(start, end, field) for field, (start, end, _) in enumerate(kept)]
    labels, styles = [label for _, _, label in kept], attrs.get("cleaning", "{}")
    (record,) = build_records([text], Spans.from_rows([row]), labels, styles)
    record["confidence"] = attrs.get("confidence", 1.0)
    return record


def split_records(texts: Sequence[str], spans: Spans) -> tuple[Spans, list[str], Spans]:
    """Cut running texts at `opens_record`: each record's bounds, its text and its own spans.

    The bounds are scored with the record's confidence. They take in the punctuation that clings
    to the record's first and last span, such as its final full stop.
    """
    bounds, pieces, rows = [], [], []
    for text, row in zip(texts, spans.rows(), strict=True):
        cuts = [i for i, span in enumerate(row) if span.opens_record or i == 0] + [len(row)]
        found, end = [], 0
        for first, last in zip(cuts, cuts[1:], strict=False):
            low, high = end, row[last].start if last < len(row) else len(text)
            start, end = row[first].start, row[last - 1].end
            while start > low and not text[start - 1].isspace():
                start -= 1
            while (
                end < high
                and not text[end].isspace()
                and not ROLES[min(ord(text[end]), LAST_ROLE)] & OPENS
            ):
                end += 1
            own = [s._replace(start=s.start - start, end=s.end - start) for s in row[first:last]]
            score = confidence([span.field for span in own], [span.score for span in own])
            found.append(Span(start, end, NO_FIELD, score, True))
            pieces.append(text[start:end])
            rows.append(own)
        bounds.append(found)
    return Spans.from_rows(bounds), pieces, Spans.from_rows(rows)


def _rest(text: str, starts: list[int], ends: list[int], fields: list[int]) -> str:
    gaps, at = [], 0
    for start, end, field in zip([*starts, len(text)], [*ends, 0], [*fields, 0], strict=True):
        if field != NO_FIELD:
            if start > at and any(map(str.isalnum, text[at:start])):
                gap = _AFTER_FIELD.sub("", text[at:start]) if at else text[:start]
                gaps.append(tidy(_BEFORE_FIELD.sub("", gap) if start < len(text) else gap))
            at = max(at, end)
    return " ".join(gaps)


@jit
def _inspect(
    codes: np.ndarray,
    kinds: np.ndarray,
    roles: np.ndarray,
    text_starts: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    fields: np.ndarray,
    untidy: np.ndarray,
    has_rest: np.ndarray,
) -> None:
    """Mark the few spans that need tidying and the texts with words outside every field."""
    for text in range(len(has_rest)):
        base = covered = text_starts[text]
        for i in range(offsets[text], offsets[text + 1] + 1):
            start = end = text_starts[text + 1] - 1
            if i < offsets[text + 1]:
                if fields[i] == NO_FIELD:
                    continue
                start, end = base + starts[i], base + ends[i]
                untidy[i] = _is_untidy(codes, kinds, roles, start, end)
            for at in range(covered, start):
                has_rest[text] |= kinds[codes[at]] <= FRACTION
            covered = max(covered, end)


@jit
def _is_untidy(
    codes: np.ndarray, kinds: np.ndarray, roles: np.ndarray, start: int, end: int
) -> bool:
    depth = 0
    for at in range(start, end):
        if kinds[codes[at]] == SYMBOL:
            role = roles[min(codes[at], LAST_ROLE)]
            depth += (role & OPENS != 0) - (role & CLOSES != 0)
            if depth < 0:
                return True
        elif kinds[codes[at]] >= MARK and (codes[at] != _BLANK or codes[at + 1] == _BLANK):
            return True
    first, last = roles[min(codes[start], LAST_ROLE)], roles[min(codes[end - 1], LAST_ROLE)]
    initial = end - start > 3 and kinds[codes[end - 2]] == UPPER and codes[end - 3] == _BLANK
    abbreviated = codes[end - 1] == _DOT and (initial or roles[min(codes[end], LAST_ROLE)] & PAUSES)
    opens_well = kinds[codes[start]] <= FRACTION or first & (LEADS | OPENS)
    ends_well = kinds[codes[end - 1]] <= FRACTION or last & (TRAILS | CLOSES) or abbreviated
    enclosed = first & OPENS and kinds[codes[end - 1]] > FRACTION
    return bool(depth or enclosed or not opens_well or not ends_well)
