"""The sorts that a word is of, so that correcting "fresh" teaches about "dried" too."""

import zlib
from collections.abc import Sequence

import numpy as np

from ...characters import FOLDS
from ...jit import jit
from ...names import name_key
from ...words import SCRAMBLE, Words
from .lexicon import AS_FIRST, AS_INNER, AS_LAST, OWNER, Lexicon
from .lookup import Lookup, find, pair_key
from .observations import IS_LAST, POSITION

# A word's home is the field of which the KB finds it most typical. Its traits are its place in the
# values there, its home with that of the word before and with that of the next, and its ending.
PLACE, BEFORE, AFTER, ENDING = range(4)
N_TRAITS = 4
_SELDOM_LAST = -0.6  # a score for ending a value
_NO_HOME, _NO_WORD = -1, -2


def find_traits(
    words: Words, seen: np.ndarray, lexicon: Lexicon, labels: Sequence[str]
) -> np.ndarray:
    """Keys, as [word, trait]. They go by the fields' names, so that they outlive a change of KB."""
    names = np.array([zlib.crc32(name_key(label).encode(errors="replace")) for label in labels])
    traits = np.empty((len(seen), N_TRAITS), np.int64)
    spelled = words.codes, FOLDS, words.starts, words.ends
    _find_traits(*spelled, words.keys, seen, *lexicon.words, names, traits)
    return (traits * N_TRAITS + np.arange(N_TRAITS) << 1 | 1) * SCRAMBLE


@jit
def _find_traits(
    codes: np.ndarray,
    folds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keys: np.ndarray,
    seen: np.ndarray,
    word_keys: np.ndarray,
    word_buckets: np.ndarray,
    word_rows: np.ndarray,
    names: np.ndarray,
    traits: np.ndarray,
) -> None:
    before = _NO_WORD
    for t in range(len(keys)):
        home, place, best = _NO_HOME, 0, -np.inf
        row = find(word_keys, word_buckets, keys[t])
        while row >= 0 and word_keys[row] == keys[t]:
            first, inner = word_rows[row, AS_FIRST], word_rows[row, AS_INNER]
            if max(first, inner) > best:
                home, best = names[int(word_rows[row, OWNER])], max(first, inner)
                last = word_rows[row, AS_LAST]
                place = (first > inner) + 2 * (last >= _SELDOM_LAST) + 4 * (last >= 0)
            row += 1
        traits[t, PLACE] = pair_key(home, place)
        traits[t, BEFORE], traits[t, AFTER] = pair_key(before, home), pair_key(home, _NO_WORD)
        if seen[t, POSITION]:
            traits[t - 1, AFTER] = traits[t, BEFORE]
        before = _NO_WORD if seen[t, IS_LAST] else home
        end = ends[t]
        is_long = end - starts[t] > 3
        traits[t, ENDING] = folds[codes[end - 2]] << 24 ^ folds[codes[end - 1]] if is_long else 0


def add_traits(scores: np.ndarray, traits: np.ndarray, learned: Lookup) -> None:
    _add_traits(traits, *learned, scores.reshape(len(scores), learned.rows.shape[1]))


@jit
def _add_traits(
    traits: np.ndarray, keys: np.ndarray, buckets: np.ndarray, rows: np.ndarray, scores: np.ndarray
) -> None:
    for t in range(len(traits)):
        for trait in range(N_TRAITS):
            row = find(keys, buckets, traits[t, trait])
            for column in range(rows.shape[1] * (row >= 0)):
                scores[t, column] += rows[row, column]
