"""A batch as the form models read it: tokens, the gaps between them, and keys for runs of them.

Tokens are words, except that a number stays whole ("13,036", "3:30") and that words which lost
the space between them ("GasolineTransmission") come apart. Each text ends in an EDGE token, and
one more opens the batch, so every word has neighbours.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...characters import (
    CODE_BITS,
    DIGIT,
    FOLDS,
    FRACTION,
    KINDS,
    LOWER,
    NEWLINE,
    SYLLABLE,
    SYMBOL,
    UPPER,
)
from ...words import SCRAMBLE, scan
from ..content import Segments

# Kinds of token. INTEGER is one of a single digit, and each further digit adds 1.
EDGE, LETTER, SHORT_WORD, WORD, TIME, DECIMAL, INTEGER = range(7)
MOST_DIGITS = 8
KIND_COUNT = INTEGER + MOST_DIGITS
UNCASED, LOWERCASE, CAPITALIZED, UPPERCASE = range(4)
NO_SPACE, ONE_SPACE, WIDE_SPACE, LINE_BREAK = range(4)

_TEXTS_AT_A_TIME = 20_000
_BASE = 0x1E3779B97F4A7C15
_INVERSE = (pow(_BASE, -1, 1 << 64) + (1 << 63)) % (1 << 64) - (1 << 63)


def mix(*parts: np.ndarray | int) -> np.ndarray:
    """One key for a combination of keys."""
    key = np.full(1, _BASE)
    for part in parts:
        key = (key ^ key >> 31 ^ part) * SCRAMBLE
    return key


def _running(values: np.ndarray) -> np.ndarray:
    """Sums of the first 0, 1, 2... values."""
    sums = np.zeros(len(values) + 1, np.int64)
    np.cumsum(values, out=sums[1:])
    return sums


class Tokens:
    def __init__(self, texts: Sequence[str]) -> None:
        words = scan(["", *texts])
        self.codes = codes = words.codes
        self.text_starts = words.text_starts[1:]
        kinds, folds = KINDS[codes], FOLDS[codes]
        starts, ends = words.starts, words.ends

        # The signs of "C++", "C#" and "AB+" tell one option from another, so they count as letters.
        short = (ends - starts <= 2) & (kinds[starts] <= UPPER)
        for _ in range(2):
            signed = short & _among(folds[ends], "+#")
            signed[signed] = kinds[ends[signed] + 1] > FRACTION
            kinds[ends[signed]] = UPPER
            ends = ends + signed

        mark = folds[ends[:-1]]
        digits = kinds[starts] == DIGIT
        numbers = digits[:-1] & digits[1:]
        joined = numbers & (starts[1:] == ends[:-1] + 1) & _among(mark, ".,:'")
        thousands = joined & (mark != ord(":")) & (ends[1:] - starts[1:] == 3)
        lower, upper = kinds == LOWER, kinds == UPPER
        humps = np.flatnonzero(lower[:-3] & lower[1:-2] & upper[2:-1]) + 2
        edges = self.text_starts - 1
        opens, closes = np.ones((2, len(starts)), bool)
        opens[1:] = closes[:-1] = ~joined
        self.starts = np.sort(np.concatenate([starts[opens], humps, edges]))
        self.ends = np.sort(np.concatenate([ends[closes], humps, edges + 1]))
        # Text i owns the tokens between edges[i] and edges[i + 1].
        self.edges = self.starts.searchsorted(edges)
        self.texts = np.repeat(np.arange(-1, len(texts)), np.diff(self.edges, prepend=-1))
        self.places = np.arange(len(self)) - self.edges[np.maximum(self.texts, 0)]  # from 1
        self.text_sizes = np.append(np.diff(self.edges), 1)[self.texts]

        # Keys hash the letters and digits alone, so "F-150" is "f150". "3:30" isn't "330".
        spelled = np.where(kinds <= FRACTION, folds, 0)
        spelled[edges] = 1
        breaks = ends[:-1][numbers & ~thousands]
        spelled[breaks] = 1
        self._hash(spelled)
        self.keys = self.key(np.arange(len(self)), np.arange(len(self)) + 1)

        sizes = self.ends - self.starts
        first = kinds[self.starts]
        self.kinds = np.where(sizes > 3, WORD, np.where(sizes > 1, SHORT_WORD, LETTER))
        self.kinds[first == SYLLABLE] = SHORT_WORD
        numeric = first == DIGIT
        self.kinds[numeric] = (
            INTEGER - 1 + np.minimum(self._count(kinds == DIGIT), MOST_DIGITS)[numeric]
        )
        inner = ends[:-1][joined & ~thousands]
        owners = self.starts.searchsorted(inner, "right") - 1
        self.kinds[owners] = np.where(folds[inner] == ord(":"), TIME, DECIMAL)
        self.kinds[self.edges] = EDGE
        capitals = np.where((self._count(lower) == 0) & (sizes > 1), UPPERCASE, CAPITALIZED)
        self.cases = np.where(
            first == UPPER, capitals, np.where(first == LOWER, LOWERCASE, UNCASED)
        )

        before = np.append(0, self.ends[:-1])
        symbols = np.append(np.flatnonzero(kinds == SYMBOL), 0)
        low, high = symbols[:-1].searchsorted(before), symbols[:-1].searchsorted(self.starts)
        newlines = _running(kinds == NEWLINE)
        spaces = np.minimum(self.starts - before - (high - low), WIDE_SPACE)
        spaces[newlines[self.starts] > newlines[before]] = LINE_BREAK
        # Of the gap before each token:
        self.spaces = spaces
        self.first_symbols = np.where(high > low, folds[symbols[low]], 0)
        self.last_symbols = np.where(high > low, folds[symbols[high - 1]], 0)
        # True inside "F150" and "4dr", but not between characters of a script without spaces.
        self.glued = (self.starts == before) & (self.kinds != EDGE) & (first != SYLLABLE)
        self.glued[1:] &= (self.kinds[:-1] != EDGE) & (first[:-1] != SYLLABLE)

    def __len__(self) -> int:
        return len(self.starts)

    def key(self, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The key of each run of tokens `first[i]:end[i]`."""
        return (self._sums_after[end - 1] - self._sums_before[first]) * self._shifts[first]

    def covering(self, starts: np.ndarray, ends: np.ndarray) -> Segments:
        """The tokens that each range of characters of the joined texts touches."""
        shift = self.text_starts[0]
        return Segments(
            self.ends.searchsorted(starts + shift, "right"), self.starts.searchsorted(ends + shift)
        )

    def has_symbol(self, symbols: str) -> np.ndarray:
        """Whether the gap before each token starts or ends with one of these."""
        return _among(self.first_symbols, symbols) | _among(self.last_symbols, symbols)

    def _count(self, characters: np.ndarray) -> np.ndarray:
        sums = _running(characters)
        return sums[self.ends] - sums[self.starts]

    def _hash(self, spelled: np.ndarray) -> None:
        """Prefix sums of a polynomial hash, from which the key of any run follows at once."""
        width = 3 if (spelled >> CODE_BITS).any() else 1  # "ß" and ligatures fold to several
        parts = (spelled[:, None] >> CODE_BITS * np.arange(width) & (1 << CODE_BITS) - 1).ravel()
        places = _running(parts > 0)[::width]
        letters = parts[parts > 0]
        sums = _running(letters * np.full(len(letters), _BASE).cumprod())
        self._sums_before, self._sums_after = sums[places[self.starts]], sums[places[self.ends]]
        self._shifts = np.full(len(letters) + 1, _INVERSE).cumprod()[places[self.starts]] * SCRAMBLE


@cache
def _symbol_table(symbols: str) -> np.ndarray:
    """Its last entry stands for all higher code points."""
    codes = list(map(ord, symbols))
    return np.isin(np.arange(max(codes) + 2), codes)


def _among(codes: np.ndarray, symbols: str) -> np.ndarray:
    return _symbol_table(symbols).take(codes, mode="clip")


def keys_of(texts: Sequence[str]) -> np.ndarray:
    """The key of each whole text, or 0 if it has no word."""
    parts = [np.zeros(0, np.int64)]
    for at in range(0, len(texts), _TEXTS_AT_A_TIME):
        tokens = Tokens(texts[at : at + _TEXTS_AT_A_TIME])
        first, end = tokens.edges[:-1] + 1, tokens.edges[1:]
        parts.append(np.where(end > first, tokens.key(first, end), 0))
    return np.concatenate(parts)
