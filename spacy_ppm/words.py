"""Cut a batch of texts into words: runs of letters or of digits, folded for case and accents."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .characters import (
    CODE_BITS,
    DIGIT,
    FOLDS,
    FRACTION,
    KINDS,
    LOWER,
    MARK,
    NEWLINE,
    SYLLABLE,
    UNCASED,
    UPPER,
    encode,
)
from .jit import jit

# Texts are joined by a character that is neither a space nor part of a word.
JOINER = "\0"

(
    LOWERCASE,
    LOWER_LETTER,
    CAPITALIZED,
    CAPITAL_LETTER,
    UPPERCASE,
    MIXED_CASE,
    CASELESS,
    NUMBER,
) = range(8)

_FNV_PRIME = 0x100000001B3
_FNV_START = 0x4BF29CE484222325
# An odd multiplier that carries every bit of a key into its top bits.
SCRAMBLE = 0x2545F4914F6CDD1D
_HYPHEN, _LONG_VOWEL = ord("-"), ord("ー")


class Words(NamedTuple):
    """Text `i` starts at `text_starts[i]` in `codes` and owns words `offsets[i]:offsets[i + 1]`."""

    codes: np.ndarray  # the code points of the joined texts
    text_starts: np.ndarray  # one more than there are texts
    offsets: np.ndarray  # likewise
    starts: np.ndarray  # per word, in `codes`
    ends: np.ndarray
    keys: np.ndarray  # an int64 hash of the folded word, never 0
    shapes: np.ndarray  # LOWERCASE to NUMBER

    def shifts(self, offsets: np.ndarray) -> np.ndarray:
        """For spans that the texts own by `offsets`, where each one's text starts in `codes`."""
        return np.repeat(self.text_starts[:-1], np.diff(offsets))


def join(texts: Sequence[str]) -> str:
    return JOINER.join(texts) + JOINER


def lay_out(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The code points of the joined texts, and where each text starts among them."""
    return encode(join(texts)), np.array([0, *accumulate([len(t) + 1 for t in texts])], np.int64)


def scan(texts: Sequence[str]) -> Words:
    codes, text_starts = lay_out(texts)
    offsets = np.zeros(len(text_starts), np.int64)
    # Room for the most words there can be: memory that is never written costs nothing.
    table = np.empty((4, len(codes)), np.int64)
    count = _scan(codes, text_starts, KINDS, FOLDS, offsets, table)
    found = table[0, :count], table[1, :count], table[2, :count], table[3, :count]
    return Words(codes, text_starts, offsets, *found)


@jit
def _scan(
    codes: np.ndarray,
    text_starts: np.ndarray,
    kinds: np.ndarray,
    folds: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
) -> int:
    count = 0
    for text in range(len(text_starts) - 1):
        at, stop = text_starts[text], text_starts[text + 1] - 1
        while at < stop:
            first = kinds[codes[at]]
            # Japanese types its long-vowel mark for the dash between numbers.
            if first > FRACTION or (codes[at] == _LONG_VOWEL and kinds[codes[at - 1]] == DIGIT):
                at += 1
                continue
            start, key, lower, upper = at, _FNV_START, 0, 0
            while at < stop:
                kind = kinds[codes[at]]
                if at == start or kind == MARK or kind == first == DIGIT:
                    pass
                elif first > UNCASED:
                    break
                elif kind > UNCASED:
                    # A word hyphenated at the end of a line goes on in the next.
                    after = at + 1
                    while codes[at] == _HYPHEN and kinds[codes[after]] == NEWLINE:
                        after += 1
                    if after == at + 1 or kinds[codes[after]] != LOWER:
                        break
                    at = after
                    continue
                folded = folds[codes[at]]
                while folded:
                    key = (key ^ (folded & (1 << CODE_BITS) - 1)) * _FNV_PRIME
                    folded >>= CODE_BITS
                lower += kind == LOWER
                upper += kind == UPPER
                at += 1
            if first in (DIGIT, FRACTION):
                shape = NUMBER
            elif first == SYLLABLE or lower + upper == 0:
                shape = CASELESS
            elif upper == 0:
                shape = LOWERCASE if lower > 1 else LOWER_LETTER
            elif lower == 0:
                shape = UPPERCASE if upper > 1 else CAPITAL_LETTER
            else:
                shape = CAPITALIZED if first == UPPER and upper == 1 else MIXED_CASE
            table[0, count], table[1, count] = start, at
            table[2, count], table[3, count] = key * SCRAMBLE or 1, shape
            count += 1
        offsets[text + 1] = count
    return count
