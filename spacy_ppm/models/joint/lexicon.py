"""What the KB's values say of each word, as scores against a word drawn from any field."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...characters import FOLDS
from ...jit import jit
from ...words import SCRAMBLE, Words, scan
from .lookup import Lookup, pair_keys, sum_by_key, sum_rows
from .observations import IS_LAST, KIND, N_KINDS, POSITION, WORD, observe
from .smoothing import blend, normalize
from .weights import Weights

# How a word stands to a field: among its values, only among other fields', or new to the KB.
OWN, ELSEWHERE, UNKNOWN = range(3)
# The columns of a word's row: one row for each field that has it.
OWNER, AS_FIRST, AS_INNER, AS_LAST, BEFORE_ANOTHER = range(5)

_SLOTS = 1 << 13  # for hashed letter trigrams
_CHUNK = 100_000  # values. Pairs and spelling are learned from a field's first chunk alone.
_SPELLING_PRIOR = 500  # trigrams
_EDGE_PRIOR = 0.35  # sightings
_FOREIGN = 0.16  # the share of a list's words that are new, however complete the KB looks
# About how many words there are of each kind, which tells when a KB has nearly all of them.
_KIND_SIZES = np.array([1e9, 400, 26, 15, 10, 100, 1e3, 1e4, 1e5, 1e9])


class Lexicon(NamedTuple):
    words: Lookup
    pairs: Lookup  # rows of (field, score)
    spelling: np.ndarray  # [trigram, field]


def build_lexicon(
    fields: Sequence[Mapping[str, float]], weights: Weights
) -> tuple[Lexicon, np.ndarray]:
    """Also gives p(standing | kind, field), as [kind, standing, field]. "No field" comes last."""
    parts = [_count_field(number, values, weights) for number, values in enumerate(fields)]
    keys, rows, counts, kinds, pairs, pair_rows, trigrams = map(
        np.concatenate, zip(*parts, strict=True)
    )
    # A common word is common in many fields, so their counts are pooled with much damping.
    damped = counts**0.3
    _, pooled, places = sum_by_key(keys, np.column_stack([damped, np.ones(len(keys))]))
    in_any_field = pooled[places, 0] / np.bincount(kinds, damped, N_KINDS)[kinds]
    rows[:, AS_FIRST : AS_INNER + 1] -= weights.word * np.log(in_any_field)[:, None]
    novelty = _novelty(rows[:, OWNER].astype(int), kinds, counts, pooled[places, 1], len(fields))

    letters = np.column_stack([trigrams.reshape(-1, _SLOTS).T, np.zeros(_SLOTS)])
    usual = normalize(letters.sum(1, keepdims=True) + 0.1)
    ratio = normalize(letters + _SPELLING_PRIOR * usual) / usual
    spelling = weights.spelling * np.log(blend(ratio, 1, 0.1))
    words, bigrams = Lookup.build(keys, rows), Lookup.build(pairs, pair_rows)
    return Lexicon(words, bigrams, np.ascontiguousarray(spelling, np.float32)), novelty


def usual_edges(lexicon: Lexicon, keys: np.ndarray, field: int) -> np.ndarray:
    """For each word, whether the field's values often open with it, and whether they close."""
    known, _, rows = lexicon.words
    own = rows[:, OWNER] == field
    opens, closes = rows[:, AS_FIRST] - rows[:, AS_INNER] > -0.1, rows[:, AS_LAST] > -0.1
    return np.array([np.isin(keys, known[:-1][own & edge]) for edge in (opens, closes)])


def _count_field(
    number: int, values: Mapping[str, float], weights: Weights
) -> tuple[np.ndarray, ...]:
    texts, times = list(values), np.array(list(values.values()), np.float32)
    stride = len(texts) // _CHUNK + 1
    chunks = []
    for at in reversed(range(stride)):
        words = scan(texts[at::stride])
        seen = observe(words)
        weight = np.repeat(times[at::stride], np.diff(words.offsets))
        is_first, once = seen[:, POSITION] == 0, np.ones(len(seen), np.float32)
        tallies = [weight, weight * is_first, weight * seen[:, IS_LAST], seen[:, KIND], once]
        chunks.append(sum_by_key(words.keys, np.column_stack(tallies))[:2])
    keys, sums, _ = sum_by_key(*map(np.concatenate, zip(*chunks, strict=True)))
    counts, kinds = sums[:, 0], np.rint(sums[:, 3] / sums[:, 4]).astype(int)

    rows = np.zeros((len(keys), 5))
    rows[:, OWNER] = number
    discounted = counts - np.minimum(counts, 1) / 2
    share = discounted / np.bincount(kinds, discounted, N_KINDS)[kinds]
    rows[:, AS_FIRST : AS_INNER + 1] = weights.word * np.log(share)[:, None]
    rows[:, AS_FIRST : AS_INNER + 1] += weights.edge * _edge_scores(sums[:, 1], counts, kinds)
    rows[:, AS_LAST:] = weights.edge * _edge_scores(sums[:, 2], counts, kinds)

    # Witten-Bell: a word that has had many different followers is likely to get a new one.
    later = np.flatnonzero(~is_first)
    pairs, together, places = sum_by_key(pair_keys(words.keys, later), weight[later])
    example = np.zeros(len(pairs), int)
    example[places] = later
    before, after = np.searchsorted(keys, words.keys[[example - 1, example]])
    followers = np.bincount(before, minlength=len(keys)) + 1
    followed = np.bincount(before, together, len(keys))
    rows[:, BEFORE_ANOTHER] += weights.pair * np.log(followers / (followers + followed))
    gain = np.log1p(together / followers[before] / (counts[after] / counts.sum()))
    pair_rows = np.column_stack([np.full(len(pairs), number), weights.pair * gain])
    return keys, rows, counts, kinds, pairs, pair_rows, _count_trigrams(words, seen)


def _edge_scores(hits: np.ndarray, counts: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """For being at a value's edge and for not being there, against the words of the same kind."""
    usual = ((sum_rows(kinds, hits, N_KINDS) + 1) / (sum_rows(kinds, counts, N_KINDS) + 2))[kinds]
    # The KB's habits are not quite the list's, so n sightings count as the root of n.
    rate = (hits / counts**0.5 + _EDGE_PRIOR * usual) / (counts**0.5 + _EDGE_PRIOR)
    return np.log(np.column_stack([rate / usual, (1 - rate) / (1 - usual)]))


def _novelty(
    owners: np.ndarray, kinds: np.ndarray, counts: np.ndarray, homes: np.ndarray, n_fields: int
) -> np.ndarray:
    """Good-Turing: a field's words seen only once stand for those that it has yet to see."""
    tally = np.zeros((N_KINDS, 3, n_fields + 1))
    standing = np.where(counts >= 2, OWN, np.where(homes > 1, ELSEWHERE, UNKNOWN))
    np.add.at(tally, (kinds, standing, owners), counts)
    unseen = normalize((tally.sum(2, keepdims=True) + 1) * np.array([[1e-9], [1], [1]]))
    covered = np.minimum(np.bincount(kinds, 1 / homes, N_KINDS) / _KIND_SIZES, 0.95)
    unseen = blend(unseen, np.array([[0], [1], [0]]), covered[:, None, None])
    novelty = blend(normalize(tally + 2 * unseen), unseen, _FOREIGN)
    novelty[:, OWN] += 0.05
    novelty[:, :, -1:] = unseen
    novelty[WORD, ELSEWHERE:, -1] = 0.2, 0.8
    return novelty


def _count_trigrams(words: Words, seen: np.ndarray) -> np.ndarray:
    at = np.flatnonzero(seen[:, KIND] == WORD)
    at = at[np.unique(words.keys[at], return_index=True)[1]]
    counts = np.zeros(_SLOTS)
    _add_trigrams(words.codes, FOLDS, words.starts[at], words.ends[at], counts)
    return counts


@jit
def _add_trigrams(
    codes: np.ndarray, folds: np.ndarray, starts: np.ndarray, ends: np.ndarray, counts: np.ndarray
) -> None:
    for t in range(len(starts)):
        window = 0
        for at in range(starts[t], ends[t] + 1):
            window, slot = slide(window, folds[codes[at]] if at < ends[t] else 1)
            counts[slot] += 1


@jit
def slide(window: int, letter: int) -> tuple[int, int]:
    """The last three letters, with this one taken in, and their slot."""
    window = (window << 21 ^ letter) & (1 << 63) - 1
    return window, window * SCRAMBLE >> 40 & _SLOTS - 1
