"""The content features that ONDUX, JUDIE and iForm share: what the KB says of a run of words.

Each feature is built from the KB's fields and gives an array with one column per field.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..kb import Field
from ..words import NUMBER, Words, scan

_VALUES_AT_A_TIME = 20_000


class Segments(NamedTuple):
    """Segment `i` is the words `first[i]:end[i]` of a batch. Segments may overlap."""

    first: np.ndarray
    end: np.ndarray

    def sums(self, per_word: np.ndarray) -> np.ndarray:
        """Each segment's sum of the rows of `per_word`, whatever else is in the batch."""
        words, owners = expand(self.first, self.end)
        if not len(words):
            return per_word[:0]
        return np.add.reduceat(per_word[words], np.flatnonzero(np.diff(owners, prepend=-1)))


def expand(first: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every index in the ranges `first[i]:end[i]`, and the `i` that each came from."""
    sizes = end - first
    owners = np.repeat(np.arange(len(first)), sizes)
    return np.arange(len(owners)) + (end - np.cumsum(sizes))[owners], owners


def noisy_or(*chances: np.ndarray) -> np.ndarray:
    """Eq. 14: the chance that at least one of several independent signs is right."""
    doubt = 1 - chances[0]
    for chance in chances[1:]:
        doubt = doubt * (1 - chance)
    return 1 - doubt


def shares(counts: np.ndarray) -> np.ndarray:
    """Each row divided by its sum. A row of zeros stays one."""
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)


def scan_values(field: Field) -> Iterator[tuple[Words, np.ndarray, np.ndarray]]:
    """A field's values in parts: their words, each word's value and each value's count."""
    values, counts = iter(field.values), iter(field.values.values())
    while part := list(islice(values, _VALUES_AT_A_TIME)):
        words = scan(part)
        owners = np.repeat(np.arange(len(part)), np.diff(words.offsets))
        yield words, owners, np.fromiter(counts, float, len(part))


class Vocabulary:
    """Which words each field uses. Most words have one field, so the table is sparse."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        columns = [_word_counts(field) for field in fields.values()]
        keys, counts = (np.concatenate(parts) for parts in zip(*columns, strict=True))
        order = np.argsort(keys, kind="stable")
        self._keys, self._counts = keys[order], counts[order]
        self._fields = np.repeat(np.arange(len(fields)), [len(k) for k, _ in columns])[order]
        self._highest = np.array([counts.max(initial=1) for _, counts in columns])

    def frequencies(self, keys: np.ndarray) -> np.ndarray:
        """freq(w, t): how many values of each field hold each word of `keys`."""
        entries, rows = expand(
            self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        )
        table = np.zeros((len(keys), len(self._highest)))
        table[rows, self._fields[entries]] = self._counts[entries]
        return table

    def fitness(self, keys: np.ndarray) -> np.ndarray:
        """Eq. 11: how far a word belongs to one field, times how typical it is there."""
        frequencies = self.frequencies(keys)
        return shares(frequencies) * frequencies / self._highest

    def score(
        self, words: Words, segments: Segments, left_out: np.ndarray | None = None
    ) -> np.ndarray:
        """Eq. 10: the mean fitness of each segment's words, but for those that are `left_out`."""
        counted = np.ones(len(words.keys)) if left_out is None else 1.0 - left_out
        keys, rows = np.unique(words.keys, return_inverse=True)
        total = segments.sums(self.fitness(keys)[rows] * counted[:, None])
        return total / np.maximum(segments.sums(counted), 1)[:, None]


def _word_counts(field: Field) -> tuple[np.ndarray, np.ndarray]:
    keys: list[np.ndarray] = [np.zeros(0, np.int64)]
    counts: list[np.ndarray] = [np.zeros(0)]
    for words, owners, weights in scan_values(field):
        distinct, rows = np.unique(words.keys, return_inverse=True)
        # A word counts once in a value, however often the value repeats it.
        held = np.sort(owners * len(distinct) + rows)
        owners, rows = np.divmod(held[np.diff(held, prepend=-1) > 0], max(len(distinct), 1))
        keys.append(distinct)
        counts.append(np.bincount(rows, weights[owners], len(distinct)))
    distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
    return distinct, np.bincount(rows, np.concatenate(counts), len(distinct))


# A mark before exactly three digits groups thousands, and any other starts the decimals.
_AMOUNT = re.compile(r"\W{0,3}((?!0)\d{1,3}(?:[.,]\d{3}){1,4}|\d{1,15})(?:[.,](\d{1,15}))?\W{0,3}")


def amount(text: str) -> float:
    """The number that the text is, or NaN."""
    if match := _AMOUNT.fullmatch(text):
        return float(f"{match[1].replace(',', '').replace('.', '')}.{match[2] or 0}")
    return np.nan


class ValueRange:
    """How near a number is to the values of each numeric field: exp(-(v - mean)² / 2 variance)."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._means, self._variances = np.array([_moments(f) for f in fields.values()]).T

    def score(self, words: Words, segments: Segments) -> np.ndarray:
        numeric = np.flatnonzero(segments.sums((words.shapes != NUMBER).astype(int)) == 0)
        text = words.codes.tobytes().decode("utf-32-le", "surrogatepass")
        starts = words.starts[segments.first[numeric]].tolist()
        ends = words.ends[segments.end[numeric] - 1].tolist()
        values = np.array([amount(text[a:b]) for a, b in zip(starts, ends, strict=True)])
        scores = np.zeros((len(segments.first), len(self._means)))
        distances = (values[:, None] - self._means) ** 2 / (2 * self._variances)
        scores[numeric] = np.nan_to_num(np.exp(-distances))
        return scores


def _moments(field: Field) -> tuple[float, float]:
    """The mean and variance of a field in which most values are numbers, or else NaNs."""
    values = np.fromiter(map(amount, field.values), float)
    counts = np.fromiter(field.values.values(), float)
    known = ~np.isnan(values)
    if 2 * counts[known].sum() <= counts.sum():
        return np.nan, np.nan
    mean = np.average(values[known], weights=counts[known])
    # A field with one value matches that value alone.
    return mean, max(np.average((values[known] - mean) ** 2, weights=counts[known]), 1e-9)


# A word's mask is its letter case or, for a number, how many digits it has.
_MOST_DIGITS = 6
_EDGE = NUMBER + _MOST_DIGITS  # the state before a value's first word and after its last


def _masks(words: Words) -> np.ndarray:
    digits = np.minimum(words.ends - words.starts, _MOST_DIGITS)
    return np.where(words.shapes == NUMBER, NUMBER + digits - 1, words.shapes)


class ValueFormat:
    """A Markov chain over masks for each field. A segment scores the mean weight of its path."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        counts = np.zeros((len(fields), _EDGE + 1, _EDGE + 1))
        for table, field in zip(counts, fields.values(), strict=True):
            for words, owners, weights in scan_values(field):
                masks = _masks(words)
                opens, closes = np.diff(owners, prepend=-1) > 0, np.diff(owners, append=-1) != 0
                np.add.at(
                    table, (np.where(opens, _EDGE, np.roll(masks, 1)), masks), weights[owners]
                )
                np.add.at(table, (masks[closes], _EDGE), weights[owners[closes]])
        self._weights = shares(counts).transpose(1, 2, 0)

    def score(self, words: Words, segments: Segments) -> np.ndarray:
        masks = _masks(words)
        first, end = segments
        total = self._weights[_EDGE, masks[first]] + self._weights[masks[end - 1], _EDGE]
        long = end - first > 1
        steps = self._weights[masks[:-1], masks[1:]]
        total[long] += Segments(first[long], end[long] - 1).sums(steps)
        return total / (end - first + 1)[:, None]
