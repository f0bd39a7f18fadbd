"""`doc._.ppm_record` and `span._.ppm_record`: getters, so that they survive a DocBin."""

from bisect import bisect_left
from math import prod
from operator import attrgetter
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, SpanGroup

from ..core.results import refused_record
from ..spans import SPANS_KEY, records_key

if TYPE_CHECKING:
    from ..records import Record


def record(doc: Doc | Span, key: str = SPANS_KEY) -> "Record | None":
    """The record of the fields in `doc.spans[key]`, or of those within a span.

    It is None if there is no such group.
    """
    from ..records import read_record

    whole = doc.doc
    if key not in whole.spans:
        return None
    group = whole.spans[key]
    spans, attrs, shift = group, group.attrs, 0
    if "error" in attrs:
        return refused_record(doc.text, attrs["error"])
    if isinstance(doc, Span):
        spans, shift = [group[i] for i in _within(group, doc)], doc.start_char
        attrs = {**attrs, "confidence": _confidence(doc, key)}
    triples = [(span.start_char - shift, span.end_char - shift, span.label_) for span in spans]
    return read_record(doc.text, triples, attrs)


def _within(group: SpanGroup, outer: Span) -> range:
    """Found by bisection, since a long text has many records and each asks in turn."""
    first = bisect_left(group, outer.start, key=attrgetter("start"))
    return range(first, bisect_left(group, outer.end + 1, first, key=attrgetter("end")))


def _confidence(span: Span, key: str) -> float:
    """That of the records that the span holds, or else that of its fields."""
    for name in (records_key(key), key):
        group = span.doc.spans.get(name)
        if group and (inside := _within(group, span)):
            return prod(group.attrs.get("scores", ())[inside.start : inside.stop], start=1.0)
    return 1.0


Doc.set_extension("ppm_record", getter=record, force=True)
Span.set_extension("ppm_record", getter=record, force=True)
