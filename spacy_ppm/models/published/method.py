"""`method="published"`, whose blocking and matching are also the first two stages of `joint`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...formats import Rule
from ...kb import Field
from ...names import name_key
from ...spans import NO_FIELD, Spans
from ..method import Batch, Layout, Settings, State
from .blocks import NOBODY, Blocks
from .cycles import Cycle, discover, open_records
from .layout import PublishedLayout, count_positions, count_transitions
from .matching import Evidence, Matching

_EDGE = ""  # what lessons call a record's start and its end


class PublishedMethod:
    def __init__(self, fields: Mapping[str, Field], rules: Mapping[str, Sequence[Rule]]) -> None:
        fields = {**fields, **{name: Field() for name in rules if name not in fields}}
        self.labels = tuple(fields)
        self._matching = Matching(fields, rules)

    def block(self, batch: Batch) -> Spans:
        """The first stage: a NO_FIELD span for each block."""
        blocks = self._matching.block(batch)
        count = len(blocks.segments.first)
        return blocks.to_spans(np.full(count, NO_FIELD), np.ones(count))

    def match(self, batch: Batch, blocks: Spans | None = None) -> Spans:
        """The second stage: the same spans, labelled by content. Unmatched ones stay NO_FIELD."""
        evidence = self._matching.weigh(batch, blocks)
        labels, scores = evidence.choose()
        return evidence.blocks.to_spans(_relabel(labels, evidence.blocks, batch.pins), scores)

    def learn(self, batch: Batch, settings: Settings, lessons: State | None = None) -> Layout:
        evidence, labels = self._start(batch, settings.split)
        texts = records = evidence.blocks.offsets
        if settings.split:
            sketch = discover(labels, texts)
            records = _offsets(_find_records(labels, evidence.blocks, batch.pins, sketch))
        layout = PublishedLayout.estimate(
            count_transitions(labels, records, len(self.labels)) + self._recall(lessons),
            count_positions(labels, records, len(self.labels)),
            settings,
        )
        if not settings.split:
            return layout
        labels, _ = evidence.choose(*layout.scores(labels, records))
        labels = _relabel(labels, evidence.blocks, batch.pins)
        return replace(layout, sketch=sketch, cycles=discover(labels, texts))

    def label(self, batch: Batch, layout: Layout) -> Spans:
        assert isinstance(layout, PublishedLayout)
        evidence, labels = self._start(batch, layout.split)
        blocks, pins = evidence.blocks, batch.pins
        records, opens = blocks.offsets, np.zeros(len(labels), bool)
        if layout.split:
            records = _offsets(_find_records(labels, blocks, pins, layout.sketch))
        labels, scores = evidence.choose(*layout.scores(labels, records))
        labels = _relabel(labels, blocks, pins)
        if layout.split:
            opens = _find_records(labels, blocks, pins, layout.cycles)
        pinned = np.zeros_like(opens) if pins is None else blocks.read(pins) != NOBODY
        return blocks.merge(labels, np.where(pinned, 1, scores), pinned | np.roll(pinned, 1), opens)

    def study(
        self, examples: Batch, lessons: State | None = None, layout: State | None = None
    ) -> State:
        """Corrected lines add their blocks' transitions to the sequential model, and no more."""
        blocks = self._matching.block(Batch(examples.texts))
        labels = _relabel(np.full(len(blocks.segments.first), NO_FIELD), blocks, examples.pins)
        records = _offsets(_find_records(np.full_like(labels, NO_FIELD), blocks, examples.pins, ()))
        counts = count_transitions(labels, records, len(self.labels))
        steps = Counter({(a, b): count for a, b, count in (lessons or {}).get("steps", ())})
        names = [*self.labels, _EDGE]
        steps.update({(names[a], names[b]): int(counts[a, b]) for a, b in np.argwhere(counts)})
        return {"steps": [[a, b, count] for (a, b), count in steps.items()]}

    def layout_from_state(
        self, state: State, settings: Settings, lessons: State | None = None
    ) -> Layout:
        return PublishedLayout(**state)

    def _start(self, batch: Batch, split: bool) -> tuple[Evidence, np.ndarray]:
        """The blocks with their first labels: the matcher's, if it ran as a stage of its own."""
        evidence = self._matching.weigh(batch, batch.matched, with_format=split)
        labels = _relabel(evidence.choose()[0], evidence.blocks, batch.matched)
        return evidence, _relabel(labels, evidence.blocks, batch.pins)

    def _recall(self, lessons: State | None) -> np.ndarray:
        index = {name_key(name): i for i, name in enumerate([*self.labels, _EDGE])}
        counts = np.zeros((len(self.labels) + 1,) * 2)
        for a, b, count in (lessons or {}).get("steps", ()):
            if name_key(a) in index and name_key(b) in index:
                counts[index[name_key(a)], index[name_key(b)]] += count
        return counts


def _relabel(labels: np.ndarray, blocks: Blocks, spans: Spans | None) -> np.ndarray:
    """Give each block that starts in one of the spans that span's field."""
    if spans is None:
        return labels
    owners = blocks.read(spans)
    return np.where(owners == NOBODY, labels, np.append(spans.fields, NO_FIELD)[owners])


def _find_records(
    labels: np.ndarray, blocks: Blocks, pins: Spans | None, cycles: Sequence[Cycle]
) -> np.ndarray:
    """Whether a record starts at each block. In a text whose pins mark records, only those do."""
    opens = open_records(labels, blocks.offsets, cycles)
    if pins is not None:
        owners = blocks.read(pins)
        marked = np.append(pins.opens_record, False)[owners] & (np.diff(owners, prepend=-1) != 0)
        texts = np.repeat(np.arange(len(blocks.offsets) - 1), np.diff(blocks.offsets))
        opens = np.where(np.isin(texts, texts[marked]), marked, opens)
    opens[blocks.offsets[:-1][np.diff(blocks.offsets) > 0]] = True
    return opens


def _offsets(opens: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.append(opens, True))
