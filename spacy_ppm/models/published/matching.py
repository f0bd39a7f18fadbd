"""Label blocks by their content alone: eq. 9 to 11, and JUDIE's structure-free labelling."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...formats import Rule, find
from ...kb import Field
from ...spans import NO_FIELD, Spans
from ...words import Words, join, scan
from ..content import Segments, ValueFormat, ValueRange, Vocabulary, noisy_or, shares
from ..method import Batch
from .blocking import Blocking
from .blocks import Blocks, keep_whole, segments_at, span_of_words


class Evidence(NamedTuple):
    """What the content of each block says. The tables have a column for each field."""

    blocks: Blocks
    ruled: np.ndarray  # eq. 9
    content: np.ndarray
    allowed: np.ndarray

    def choose(self, *structure: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Eq. 14: each block's best field, or NO_FIELD, and its score."""
        scores = noisy_or(self.content, *structure) * self.allowed
        # Several fields can reach 1. Then a rule decides, with the other evidence, or else content.
        ranks = scores + 2 * self.ruled + 1e-9 * self.content
        labels = ranks.argmax(axis=1)
        rows = np.arange(len(labels))
        best = np.maximum(scores[rows, labels], self.ruled[rows, labels])
        return np.where(best > 0, labels, NO_FIELD), best


class Matching:
    """Each feature is built when it is first used, so a stage that never runs costs nothing."""

    def __init__(self, fields: Mapping[str, Field], rules: Mapping[str, Sequence[Rule]]) -> None:
        self._fields = fields
        self._has_rule = np.array([bool(rules.get(name)) for name in fields])
        self._rule_fields: dict[Rule, list[int]] = {}
        for index, name in enumerate(fields):
            for rule in rules.get(name, ()):
                self._rule_fields.setdefault(rule, []).append(index)

    @cached_property
    def _blocking(self) -> Blocking:
        return Blocking(self._fields)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._fields)

    @cached_property
    def _range(self) -> ValueRange:
        return ValueRange(self._fields)

    @cached_property
    def _format(self) -> ValueFormat:
        return ValueFormat(self._fields)

    def block(self, batch: Batch) -> Blocks:
        words = scan(batch.texts)
        return _cut(words, self._blocking.joins(words, self._find_rules(batch, words)), batch.pins)

    def weigh(self, batch: Batch, given: Spans | None, with_format: bool = False) -> Evidence:
        """The evidence for the `given` blocks, or else for those of Algorithm 1."""
        words = scan(batch.texts)
        matches = self._find_rules(batch, words)
        if given is None:
            joined = self._blocking.joins(words, matches)
        else:
            joined = keep_whole(np.zeros(len(words.keys), bool), span_of_words(words, given))
        blocks = _cut(words, joined, batch.pins)
        first, end = segments = blocks.segments

        ruled = np.zeros((len(first), len(self._fields)), bool)
        for match, fields in zip(matches, self._rule_fields.values(), strict=True):
            at = np.minimum(first.searchsorted(match.first), len(first) - 1)
            ruled[at[(first[at] == match.first) & (end[at] == match.end), None], fields] = True

        # Eq. 11 puts most words near 0, where any position would outvote them: take shares.
        vocabulary = self._vocabulary.score(words, segments, self._blocking.stop_words(words))
        content = noisy_or(shares(vocabulary), self._range.score(words, segments))
        # A block's place alone never makes it a date or a phone number.
        allowed = ~self._has_rule | ruled | (content > 0)
        if with_format:
            content = noisy_or(content, shares(self._format.score(words, segments) * allowed))
        return Evidence(blocks, ruled, content, allowed)

    def _find_rules(self, batch: Batch, words: Words) -> list[Segments]:
        text = join(batch.texts)
        found = (segments_at(words, *find(rule, text).T) for rule in self._rule_fields)
        return [Segments(first[first < end], end[first < end]) for first, end in found]


def _cut(words: Words, joined: np.ndarray, pins: Spans | None) -> Blocks:
    """A pin is one block."""
    if pins is not None:
        joined = keep_whole(joined, span_of_words(words, pins))
    return Blocks.cut(words, joined)
