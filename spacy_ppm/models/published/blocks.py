"""Blocks, the runs of words that take one label each, and their way to and from spans."""

from typing import NamedTuple

import numpy as np

from ...spans import Spans
from ...words import Words
from ..content import Segments, expand

NOBODY = -1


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

    def read(self, spans: Spans) -> np.ndarray:
        """The index of the span that each block starts in, or NOBODY."""
        return span_of_words(self.words, spans)[self.segments.first]

    def to_spans(self, fields: np.ndarray, scores: np.ndarray) -> Spans:
        shift = self.words.shifts(self.offsets)
        starts = self.words.starts[self.segments.first] - shift
        ends = self.words.ends[self.segments.end - 1] - shift
        return Spans(self.offsets, starts, ends, fields, scores, np.zeros(len(starts), bool))

    def merge(
        self, labels: np.ndarray, scores: np.ndarray, apart: np.ndarray, opens_record: np.ndarray
    ) -> Spans:
        """One span for each run of a label, with its mean score. It is cut where `apart` says."""
        first = self.segments.first
        joined = np.ones(len(self.words.keys), bool)
        joined[first[apart | opens_record | (labels != np.roll(labels, 1))]] = False
        merged = Blocks.cut(self.words, joined)
        runs = Segments(*map(first.searchsorted, merged.segments))
        spans = merged.to_spans(labels[runs.first], runs.sums(scores) / (runs.end - runs.first))
        return spans._replace(opens_record=opens_record[runs.first])


def segments_at(words: Words, starts: np.ndarray, ends: np.ndarray) -> Segments:
    """The words that start in each range of characters of the joined texts."""
    return Segments(words.starts.searchsorted(starts), words.starts.searchsorted(ends))


def segment_of_words(words: Words, segments: Segments) -> np.ndarray:
    """The index of the segment that each word is in, or NOBODY."""
    covered, owners = expand(*segments)
    found = np.full(len(words.keys), NOBODY)
    found[covered] = owners
    return found


def span_of_words(words: Words, spans: Spans) -> np.ndarray:
    shift = words.shifts(spans.offsets)
    return segment_of_words(words, segments_at(words, spans.starts + shift, spans.ends + shift))


def keep_whole(joined: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Make one block of the words of each owner. The words of NOBODY stay as they were."""
    before = np.roll(owners, 1)
    return np.where((owners == NOBODY) & (before == NOBODY), joined, owners == before)
