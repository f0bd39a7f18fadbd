"""Which words belong together: Algorithm 1 of Huynh and Zhou."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from ...characters import FOLDS, KINDS, SYMBOL
from ...kb import Field
from ...words import LOWER_LETTER, Words
from ..content import Segments, scan_values
from .blocks import keep_whole, segment_of_words

# The KB tells the stop words of any language: they are short, in lower case, common,
# used by several fields, and hardly ever the last word of a value.
_STOP_LETTERS = 3
_STOP_USES = 5
_STOP_LAST_SHARE = 0.02
_INSIDE_A_WORD = [ord("-"), ord("'")]


class Blocking:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        pairs = [np.zeros(1, np.int64)]
        uses: Counter[int] = Counter()
        last: Counter[int] = Counter()
        users: Counter[int] = Counter()
        for field in fields.values():
            here: Counter[int] = Counter()
            for words, owners, _ in scan_values(field):
                pairs.append(_distinct(_pairs(words.keys)[np.diff(owners, prepend=-1) == 0]))
                short = words.ends - words.starts <= _STOP_LETTERS
                here.update(words.keys[short].tolist())
                last.update(words.keys[short & (np.diff(owners, append=-1) != 0)].tolist())
            uses.update(here)
            users.update(here.keys())
        self._pairs = _distinct(np.concatenate(pairs))
        self._stop_keys = [
            key
            for key, count in uses.items()
            if count >= _STOP_USES and users[key] > 1 and last[key] <= _STOP_LAST_SHARE * count
        ]

    def stop_words(self, words: Words) -> np.ndarray:
        return (words.shapes <= LOWER_LETTER) & np.isin(words.keys, self._stop_keys)

    def joins(self, words: Words, matches: Iterable[Segments]) -> np.ndarray:
        """Whether each word goes on from the one before. A format rule's match is one block."""
        pairs, stop = _pairs(words.keys), self.stop_words(words)
        seen = self._pairs.take(self._pairs.searchsorted(pairs), mode="clip") == pairs
        gap_starts = np.roll(words.ends, 1)
        gap = words.starts - gap_starts
        symbols_so_far = np.cumsum(KINDS[words.codes] == SYMBOL, dtype=np.int32)
        symbols = symbols_so_far[words.starts] - symbols_so_far[gap_starts - 1]
        punctuated = (symbols > 0) & (symbols < gap)  # punctuation, and a space too
        compound = (gap == 1) & np.isin(FOLDS[words.codes[gap_starts]], _INSIDE_A_WORD)
        joined = (seen | stop | np.roll(stop, 1) | compound) & ~punctuated
        return keep_whole(joined, segment_of_words(words, _first_and_longest(words, matches)))


def _pairs(keys: np.ndarray) -> np.ndarray:
    """A hash of each word with the one before."""
    return np.roll(keys, 1) * 0x1E3779B97F4A7C15 + keys


def _distinct(keys: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hash table is many times slower than sorting."""
    keys = np.sort(keys)
    return np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))


def _first_and_longest(words: Words, matches: Iterable[Segments]) -> Segments:
    """The matches that win where they overlap."""
    reach = np.zeros(len(words.keys), np.int64)
    for first, end in matches:
        np.maximum.at(reach, first, end)
    starts = np.flatnonzero(reach)
    kept, free = [], 0
    for start, stop in zip(starts.tolist(), reach[starts].tolist(), strict=True):
        if start >= free:
            kept.append(start)
            free = stop
    return Segments(np.array(kept, np.int64), reach[kept])
