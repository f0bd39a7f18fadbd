"""`method="published"`, whose blocking and matching are also the first two stages of `joint`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...formats import Rule
from ...kb import Field
from ...spans import NO_FIELD, Spans
from ...words import Words, join, scan
from ..content import Segments, ValueRange, Vocabulary, noisy_or, shares
from ..method import Batch, Layout, Settings, State
from .blocks import Blocks, Cooccurrence, find_rule, keep_whole, match_of_words, span_of_words
from .layout import PublishedLayout


class Matched(NamedTuple):
    """Blocks with what their content says. The tables have a column for each field."""

    blocks: Blocks
    ruled: np.ndarray  # eq. 9
    content: np.ndarray
    labels: np.ndarray
    pinned: np.ndarray


class PublishedMethod:
    def __init__(self, fields: Mapping[str, Field], rules: Mapping[str, Sequence[Rule]]) -> None:
        self._fields = {**fields, **{name: Field() for name in rules if name not in fields}}
        self.labels = tuple(self._fields)
        self._rules: dict[Rule, list[int]] = {}
        for index, name in enumerate(self.labels):
            for rule in rules.get(name, ()):
                self._rules.setdefault(rule, []).append(index)

    # A stage that never runs costs nothing.

    @cached_property
    def _cooccurrence(self) -> Cooccurrence:
        return Cooccurrence(self._fields)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._fields)

    @cached_property
    def _range(self) -> ValueRange:
        return ValueRange(self._fields)

    def block(self, batch: Batch) -> Spans:
        """The first stage: a NO_FIELD span for each block. A pin is one block."""
        words = scan(batch.texts)
        blocks = self._block(words, self._find_rules(batch, words), None, batch.pins)
        count = len(blocks.segments.first)
        return blocks.to_spans(np.full(count, NO_FIELD), np.ones(count), np.zeros(count, bool))

    def match(self, batch: Batch, blocks: Spans | None = None) -> Spans:
        """The second stage: the same spans, labelled by content. Unmatched ones stay NO_FIELD."""
        matched = self._match(batch, blocks)
        labels, scores = _choose(matched, [])
        return matched.blocks.to_spans(labels, scores, np.zeros(len(labels), bool))

    def learn(self, batch: Batch, settings: Settings, lessons: State | None = None) -> Layout:
        matched = self._resume(batch)
        return PublishedLayout.count(
            matched.labels, matched.blocks.offsets, len(self.labels), settings
        )

    def label(self, batch: Batch, layout: Layout) -> Spans:
        assert isinstance(layout, PublishedLayout)
        matched = self._resume(batch)
        labels, scores = _choose(matched, layout.scores(matched.labels, matched.blocks.offsets))
        return _merge(matched, labels, scores, np.zeros(len(labels), bool))

    def study(self, examples: Batch, lessons: State | None = None) -> State:
        return lessons or {}

    def layout_from_state(self, state: State) -> Layout:
        return PublishedLayout(**state)

    def _find_rules(self, batch: Batch, words: Words) -> list[Segments]:
        text = join(batch.texts)
        return [find_rule(rule, text, words) for rule in self._rules]

    def _block(
        self, words: Words, matches: list[Segments], given: Spans | None, pins: Spans | None
    ) -> Blocks:
        if given is None:
            joined = keep_whole(self._cooccurrence.joins(words), match_of_words(words, matches))
        else:
            joined = keep_whole(np.zeros(len(words.keys), bool), span_of_words(words, given))
        if pins is not None:
            joined = keep_whole(joined, span_of_words(words, pins))
        return Blocks.cut(words, joined)

    def _match(self, batch: Batch, given: Spans | None) -> Matched:
        words = scan(batch.texts)
        matches = self._find_rules(batch, words)
        blocks = self._block(words, matches, given, batch.pins)
        first, end = segments = blocks.segments
        ruled = np.zeros((len(first), len(self.labels)))
        for match, fields in zip(matches, self._rules.values(), strict=True):
            at = np.minimum(first.searchsorted(match.first), len(first) - 1)
            ruled[at[(first[at] == match.first) & (end[at] == match.end), None], fields] = 1
        content = noisy_or(
            self._vocabulary.score(words, segments), self._range.score(words, segments)
        )
        labels, pinned = np.full(len(first), NO_FIELD), np.zeros(len(first), bool)
        if batch.pins is not None:
            pins = span_of_words(words, batch.pins)[first]
            pinned = pins >= 0
            labels[pinned] = batch.pins.fields[pins[pinned]]
        matched = Matched(blocks, ruled, content, labels, pinned)
        return matched._replace(labels=_choose(matched, [])[0])

    def _resume(self, batch: Batch) -> Matched:
        """Go on from the matcher's spans if it ran as a stage, or else do its work."""
        matched = self._match(batch, batch.matched)
        if batch.matched is not None:
            spans = span_of_words(matched.blocks.words, batch.matched)[
                matched.blocks.segments.first
            ]
            given = (spans >= 0) & ~matched.pinned
            matched.labels[given] = batch.matched.fields[spans[given]]
        return matched


def _choose(matched: Matched, structure: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 14: each block's best field, and that field's share of all the fields' scores."""
    # A rule makes eq. 14 equal 1. Adding it instead lets the other evidence settle such ties.
    scores = noisy_or(matched.content, *structure) + matched.ruled
    labels = np.where(scores.any(axis=1), scores.argmax(axis=1), NO_FIELD)
    confidence = np.where(matched.pinned, 1, shares(scores).max(axis=1))
    return np.where(matched.pinned, matched.labels, labels), confidence


def _merge(matched: Matched, labels: np.ndarray, scores: np.ndarray, opens: np.ndarray) -> Spans:
    """Make one span of each run of blocks with one label. Its score is their mean."""
    words, (first, _), _ = matched.blocks
    apart = opens | matched.pinned | np.roll(matched.pinned, 1) | (labels != np.roll(labels, 1))
    joined = np.ones(len(words.keys), bool)
    joined[first[apart]] = False
    spans = Blocks.cut(words, joined)
    runs = Segments(*(first.searchsorted(edge) for edge in spans.segments))
    means = runs.sums(scores) / (runs.end - runs.first)
    return spans.to_spans(labels[runs.first], means, opens[runs.first])
