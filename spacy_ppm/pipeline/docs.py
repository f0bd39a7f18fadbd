"""Read lines from Docs, and write results to them."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from spacy.tokens import Doc, SpanGroup
from spacy.util import filter_spans

from ..core.marks import Line, Mark
from ..core.results import Labelled
from ..spans import records_key
from .retokenize import split_tokens
from .tokenizer import text_of

PINS_KEY = "ppm_pins"


def read_line(doc: Doc, earlier_key: str | None = None) -> str:
    """`earlier_key` names the group that the stage before wrote."""
    groups = doc.spans.data
    if not groups:
        return text_of(doc)
    pins = _marks(groups[PINS_KEY]) if PINS_KEY in groups else ()
    return Line(text_of(doc), pins, _marks(groups[earlier_key]) if earlier_key in groups else None)


def _marks(group: SpanGroup) -> list[Mark]:
    """Of spans that overlap, the longest counts."""
    spans = filter_spans(span for span in group if len(span))
    return [Mark(span.start_char, span.end_char, span.label_) for span in spans]


def write_spans(
    doc: Doc,
    key: str,
    starts: Sequence[int],
    ends: Sequence[int],
    labels: Sequence[int | str],
    attrs: dict[str, Any],
) -> None:
    """Replace the group `key` by spans at these character offsets."""
    spans: list[Any] = list(map(doc.char_span, starts, ends, labels))
    if not all(spans):
        split_tokens(doc, [*starts, *ends])
        spans = list(map(doc.char_span, starts, ends, labels))
    groups = doc.spans.data
    if PINS_KEY in groups:  # a pin comes out with its ids too
        pins = {(pin.start, pin.end, pin.label): pin for pin in groups[PINS_KEY]}
        spans = [pins.get((span.start, span.end, span.label), span) for span in spans]
    groups[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def write_fields(docs: Sequence[Doc], labelled: Labelled, key: str, blocks: bool = False) -> None:
    """With `blocks`, spans that have no field are written too, with an empty label."""
    offsets, all_starts, all_ends, all_fields, all_scores = [x.tolist() for x in labelled.spans[:5]]
    names = (*labelled.labels, "")  # NO_FIELD counts from the end
    # spaCy makes a span sooner from a label's hash, which the Doc's vocabulary must know.
    stores = {doc.vocab.strings for doc in docs}
    hashes = {field: strings.add(names[field]) for field in set(all_fields) for strings in stores}
    all_labels = [hashes[field] for field in all_fields]
    make_attrs = labelled.cleaner.attrs
    for doc, a, b in zip(docs, offsets, offsets[1:], strict=False):
        starts, ends, labels = all_starts[a:b], all_ends[a:b], all_labels[a:b]
        attrs = make_attrs(all_fields[a:b], all_scores[a:b])
        if blocks:
            attrs["scores"] = all_scores[a:b]
        elif not all(labels):
            starts, ends, labels = (list(compress(x, labels)) for x in (starts, ends, labels))
        write_spans(doc, key, starts, ends, labels, attrs)
    for index, error in labelled.errors.items():
        docs[index].spans[key].attrs.update(confidence=0.0, error=error)


def write_records(docs: Sequence[Doc], labelled: Labelled, key: str) -> None:
    """Beside the fields in the group `key`, one span for each record of running text."""
    bounds, _ = labelled.split()
    offsets, starts, ends, _, scores = (column.tolist() for column in bounds[:5])
    for doc, a, b in zip(docs, offsets, offsets[1:], strict=False):
        labels, attrs = ["record"] * (b - a), {"scores": scores[a:b]}
        write_spans(doc, records_key(key), starts[a:b], ends[a:b], labels, attrs)
