"""Blocks: the runs of words that take one label each. Algorithm 1 of Huynh and Zhou makes them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ... import formats
from ...kb import Field
from ...spans import Spans
from ...words import Words
from ..content import Segments, expand, scan_values


class Blocks(NamedTuple):
    """Every word is in one block. Text `i` owns the blocks `offsets[i]:offsets[i + 1]`."""

    words: Words
    segments: Segments
    offsets: np.ndarray

    @classmethod
    def cut(cls, words: Words, joined: np.ndarray) -> "Blocks":
        """`joined` tells of each word whether it goes on from the one before."""
        edges = np.append(~joined, True)
        edges[words.offsets] = True
        cuts = np.flatnonzero(edges)
        return cls(words, Segments(cuts[:-1], cuts[1:]), cuts.searchsorted(words.offsets))

    def to_spans(self, fields: np.ndarray, scores: np.ndarray, opens_record: np.ndarray) -> Spans:
        shift = np.repeat(self.words.text_starts[:-1], np.diff(self.offsets))
        starts = self.words.starts[self.segments.first] - shift
        ends = self.words.ends[self.segments.end - 1] - shift
        return Spans(self.offsets, starts, ends, fields, scores, opens_record)


def segments_at(words: Words, starts: np.ndarray, ends: np.ndarray) -> Segments:
    """The words that start in each range of characters of the joined texts."""
    return Segments(words.starts.searchsorted(starts), words.starts.searchsorted(ends))


def span_of_words(words: Words, spans: Spans) -> np.ndarray:
    """The index of the span that each word is in, or -1."""
    shift = np.repeat(words.text_starts[:-1], np.diff(spans.offsets))
    covered, owners = expand(*segments_at(words, spans.starts + shift, spans.ends + shift))
    found = np.full(len(words.keys), -1)
    found[covered] = owners
    return found


def keep_whole(joined: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Make one block of the words of each owner. Words whose owner is -1 stay as they were."""
    before = np.roll(owners, 1)
    return np.where((owners < 0) & (before < 0), joined, owners == before)


def find_rule(rule: formats.Rule, text: str, words: Words) -> Segments:
    first, end = segments_at(words, *np.reshape(formats.find(rule, text), (-1, 2)).T)
    return Segments(first[first < end], end[first < end])


def match_of_words(words: Words, matches: Iterable[Segments]) -> np.ndarray:
    """The rule match that each word is in, or -1. Of overlapping ones, the first and longest."""
    reach = np.zeros(len(words.keys), np.int64)
    for first, end in matches:
        np.maximum.at(reach, first, end)
    starts = np.flatnonzero(reach)
    kept, free = [], 0
    for start, stop in zip(starts.tolist(), reach[starts].tolist(), strict=True):
        if start >= free:
            kept.append(start)
            free = stop
    covered, owners = expand(np.array(kept, np.int64), reach[kept])
    found = np.full(len(words.keys), -1)
    found[covered] = owners
    return found


class Cooccurrence:
    """Which words the KB has seen together in one value."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        parts = [np.zeros(1, np.int64)]
        for field in fields.values():
            for words, owners, _ in scan_values(field):
                parts.append(np.unique(_pairs(words.keys)[np.diff(owners, prepend=-1) == 0]))
        self._pairs = np.sort(np.concatenate(parts))

    def joins(self, words: Words) -> np.ndarray:
        pairs = _pairs(words.keys)
        return self._pairs.take(self._pairs.searchsorted(pairs), mode="clip") == pairs


def _pairs(keys: np.ndarray) -> np.ndarray:
    """A hash of each word with the one before."""
    return np.roll(keys, 1) * 0x1E3779B97F4A7C15 + keys
