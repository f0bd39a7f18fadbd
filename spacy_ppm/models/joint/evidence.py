"""Add up all that is known of each word into its scores, as [word, role, field]."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...characters import FOLDS
from ...jit import jit, jit_with_arrays
from ...spans import NO_FIELD, Spans
from ...words import Words
from .decoder import FIRST, INNER, LAST
from .lexicon import (
    AS_FIRST,
    AS_INNER,
    AS_LAST,
    BEFORE_ANOTHER,
    ELSEWHERE,
    OWN,
    OWNER,
    UNKNOWN,
    Lexicon,
    slide,
)
from .lookup import Lookup, find, pair_key, sum_by_key
from .observations import KIND, POSITION, WORD
from .style import PLAN

_RULED_OUT = -1e4


@dataclass(frozen=True)
class WordScores:
    """What a list or its corrections add to the scores of particular words."""

    keys: np.ndarray
    scores: np.ndarray  # [word, role, field]

    def __add__(self, other: "WordScores") -> "WordScores":
        scores = np.concatenate([self.scores, other.scores])
        return WordScores(*sum_by_key(np.append(self.keys, other.keys), scores)[:2])

    def only(self, keys: np.ndarray) -> "WordScores":
        kept = np.isin(self.keys, keys)
        return WordScores(self.keys[kept], self.scores[kept])

    def lookup(self) -> Lookup:
        return Lookup.build(self.keys, self.scores.reshape(-1, 3 * self.scores.shape[2]))


class Learned(NamedTuple):
    """The scores that depend on the list."""

    style: np.ndarray  # [row of PLAN, field]
    novelty: np.ndarray  # [kind, standing, field]
    trust: float  # a factor on the scores of the KB's words
    words: Lookup  # rows of [role * field]


class Hint(NamedTuple):
    """Stretches of the joined texts, as (start, end), whose words are likely to be in a field."""

    found: np.ndarray
    field: int
    score: float


def weigh(
    words: Words, seen: np.ndarray, lexicon: Lexicon, learned: Learned, hints: Sequence[Hint]
) -> tuple[np.ndarray, np.ndarray]:
    """The scores, and for each word the set of fields whose KB values have it."""
    scores = np.zeros((len(seen), 3, learned.style.shape[1]), np.float32)
    own = np.zeros(len(seen), np.int64)
    known = (*lexicon.words, *lexicon.pairs, lexicon.spelling, learned.novelty, learned.trust)
    _add_known(words.codes, FOLDS, words.starts, words.ends, words.keys, seen, *known, scores, own)
    _add_learned(words.keys, seen, learned.style, *learned.words, scores)
    for hint in hints:
        _add_hint(words.starts, *hint, scores)
    return scores, own


def apply_pins(scores: np.ndarray, words: Words, pins: Spans, hosts: Sequence[int]) -> None:
    """Leave the words that a pin touches no other way than to be one span of its field.

    Words pinned to no field may still be in the hidden fields that stand for none.
    """
    n_shown = scores.shape[2] - 1 - len(hosts)
    labelled = [*range(n_shown), *(f for f, host in enumerate(hosts, n_shown) if host != NO_FIELD)]
    shift = words.shifts(pins.offsets)
    firsts = np.searchsorted(words.ends, pins.starts + shift, "right")
    stops = np.searchsorted(words.starts, pins.ends + shift)
    for first, stop, field in zip(firsts, stops, pins.fields, strict=True):
        if field == NO_FIELD:
            scores[first:stop, : INNER + 1, labelled] = _RULED_OUT
        elif first < stop:
            scores[first:stop, : INNER + 1] = _RULED_OUT
            scores[first, FIRST, field] = scores[first + 1 : stop, INNER, field] = 0


@jit
def _add_known(
    codes: np.ndarray,
    folds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keys: np.ndarray,
    seen: np.ndarray,
    word_keys: np.ndarray,
    word_buckets: np.ndarray,
    word_rows: np.ndarray,
    pair_keys: np.ndarray,
    pair_buckets: np.ndarray,
    pair_rows: np.ndarray,
    spelling: np.ndarray,
    novelty: np.ndarray,
    trust: float,
    scores: np.ndarray,
    own: np.ndarray,
) -> None:
    n_fields = scores.shape[2]
    for t in range(len(keys)):
        # First as if no field had the word.
        kind, row = seen[t, KIND], find(word_keys, word_buckets, keys[t])
        scale = np.float32(0)
        if kind == WORD and row < 0:
            # Trigrams overlap, so a long word's count less each.
            window, scale = 0, np.float32(2 / (ends[t] - starts[t] + 1) ** 0.5)
            for at in range(starts[t], ends[t] + 1):
                window, slot = slide(window, folds[codes[at]] if at < ends[t] else 1)
                for f in range(n_fields):
                    scores[t, FIRST, f] += spelling[slot, f]
        standing = ELSEWHERE if row >= 0 else UNKNOWN
        for f in range(n_fields):
            scores[t, FIRST, f] = scores[t, FIRST, f] * scale + novelty[kind, standing, f]
            scores[t, INNER, f] += scores[t, FIRST, f]

        while row >= 0 and word_keys[row] == keys[t]:
            f = int(word_rows[row, OWNER])
            own[t] |= 1 << f
            change = novelty[kind, OWN, f] - scores[t, FIRST, f]
            scores[t, FIRST, f] += change + word_rows[row, AS_FIRST] * trust
            scores[t, INNER, f] += change + word_rows[row, AS_INNER] * trust
            scores[t, LAST, f] = word_rows[row, AS_LAST]
            if t + 1 < len(keys):
                scores[t + 1, INNER, f] = word_rows[row, BEFORE_ANOTHER]
            row += 1

        if seen[t, POSITION] and own[t] & own[t - 1]:
            key = pair_key(keys[t - 1], keys[t])
            row = find(pair_keys, pair_buckets, key)
            while row >= 0 and pair_keys[row] == key:
                scores[t, INNER, int(pair_rows[row, 0])] += pair_rows[row, 1]
                row += 1


@jit_with_arrays
def _add_learned(
    keys: np.ndarray,
    seen: np.ndarray,
    style: np.ndarray,
    word_keys: np.ndarray,
    word_buckets: np.ndarray,
    word_rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    n_fields = scores.shape[2]
    rows = np.empty(len(PLAN), np.int64)
    for t in range(len(keys)):
        for line in range(len(PLAN)):
            row = 0
            for axis in range(5):
                row = row * PLAN[line, 7 + axis] + seen[t, PLAN[line, 2 + axis]]
            rows[line] = row + PLAN[line, 1]
        for f in range(n_fields):
            first, inner, last = scores[t, FIRST, f], scores[t, INNER, f], scores[t, LAST, f]
            # PLAN is a constant, so the compiler unrolls this loop and settles its branches.
            for line in range(len(PLAN)):
                score, role = style[np.uint64(rows[line]), f], PLAN[line, 0]
                if role == LAST:
                    last += score
                if role != INNER and role != LAST:
                    first += score
                if role != FIRST and role != LAST:
                    inner += score
            scores[t, FIRST, f], scores[t, INNER, f], scores[t, LAST, f] = first, inner, last
        row = find(word_keys, word_buckets, keys[t])
        for role in range(3 * (row >= 0)):
            for f in range(n_fields):
                scores[t, role, f] += word_rows[row, role * n_fields + f]


@jit
def _add_hint(
    starts: np.ndarray, found: np.ndarray, field: int, score: float, scores: np.ndarray
) -> None:
    t = 0
    for match in range(len(found)):
        while t < len(starts) and starts[t] < found[match, 1]:
            if starts[t] >= found[match, 0]:
                scores[t, FIRST, field] += score
                scores[t, INNER, field] += score
            t += 1
