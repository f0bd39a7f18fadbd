"""From lines to a method's batch, and from its spans to the final ones and their records."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from ..limits import MAX_LINE_CHARS
from ..models.method import Batch, Layout
from ..spans import NO_FIELD, Spans
from .knowledge import Knowledge
from .marks import Line, earlier_of, pins_of, to_spans

if TYPE_CHECKING:
    from ..records import Cleaner, Record


class Labelled(NamedTuple):
    """A batch of texts with their final spans."""

    texts: Sequence[str]
    spans: Spans
    labels: tuple[str, ...]  # what `spans.fields` index
    cleaner: "Cleaner"
    errors: dict[int, str]  # why a text has no spans, by its place in `texts`
    layout: Layout | None = None

    def records(self) -> "Iterator[Record]":
        """One for each text, made on demand: a batch held whole sets off the garbage collector."""
        records, errors = self.cleaner.records(self.texts, self.spans), self.errors
        if not errors:
            return records
        return (
            refused_record(record["text"], errors[index]) if index in errors else record
            for index, record in enumerate(records)
        )

    def named_spans(self) -> list[list[tuple[int, int, str]]]:
        """Each text's fields as (start, end, label)."""
        return [
            [(s.start, s.end, self.labels[s.field]) for s in row if s.field != NO_FIELD]
            for row in self.spans.rows()
        ]

    def split(self) -> "tuple[Spans, Labelled]":
        """For running text: where each record lies in its text, and the records as a batch."""
        from ..records import split_records

        bounds, texts, spans = split_records(self.texts, self.spans)
        return bounds, self._replace(texts=texts, spans=spans)


def refused_record(text: str, error: str) -> "Record":
    record = {"text": text, "fields": {}, "rest": text, "confidence": 0.0, "error": error}
    return cast("Record", record)


def prepare(
    lines: Sequence[str], labels: Sequence[str], running_text: bool = False
) -> tuple[Batch, dict[int, str]]:
    """The batch, in which a line past the limit is empty, and what to say of each such line."""
    texts, errors = list(map(str, lines)), {}
    if not running_text and max(map(len, texts), default=0) > MAX_LINE_CHARS:
        for index, text in enumerate(texts):
            if len(text) > MAX_LINE_CHARS:
                errors[index] = (
                    f"This line has {len(text):,} characters and the limit is {MAX_LINE_CHARS:,}: "
                    "if it holds many records, use ppm_splitter or --split."
                )
                texts[index] = ""
    if Line not in map(type, lines):
        return Batch(texts), errors
    pins, earlier = list(map(pins_of, lines)), cast(list, list(map(earlier_of, lines)))
    for index in errors:
        pins[index], earlier[index] = (), earlier[index] and ()
    return Batch(
        texts,
        to_spans(pins, labels) if any(pins) else None,
        None if None in earlier else to_spans(earlier, labels),
    ), errors


def finish(
    knowledge: Knowledge,
    lines: Sequence[str],
    batch: Batch,
    spans: Spans,
    errors: dict[int, str],
    layout: Layout | None = None,
) -> Labelled:
    """Give a method's spans their final edges, with each pin in its place under its own label."""
    texts, labels, cleaner, pins = batch.texts, knowledge.labels, knowledge.cleaner, None
    if batch.pins is not None:
        rows = [() if index in errors else pins_of(line) for index, line in enumerate(lines)]
        labels = tuple(dict.fromkeys([*labels, *(p.label for row in rows for p in row if p.label)]))
        pins = to_spans(rows, labels)
        if labels != knowledge.labels:
            cleaner = cleaner.with_labels(labels)
    spans = cleaner.widen(texts, spans, pins)
    if errors:
        texts = list(map(str, lines))
    return Labelled(texts, spans, labels, cleaner, errors, layout)
