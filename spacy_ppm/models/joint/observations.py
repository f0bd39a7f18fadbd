"""What the model sees of a text besides its words: their forms, and the gaps between them."""

from typing import NamedTuple

import numpy as np

from ...characters import CODE_BITS, FOLDS, FRACTION, KINDS, MARK, NEWLINE, SPACE
from ...jit import jit
from ...words import (
    CAPITAL_LETTER,
    CAPITALIZED,
    LOWER_LETTER,
    MIXED_CASE,
    NUMBER,
    SCRAMBLE,
    UPPERCASE,
    Words,
)

# A word's kind. DIGITS is a number of one digit, and the five after it are longer ones.
WORD, LETTER, VULGAR_FRACTION, DIGITS = range(4)
N_KINDS = DIGITS + 6
N_CASES = 5
N_AFFIXES = 16

# A gap's class is the first of these that it fits.
(QUOTE, OPENING, CLOSING, DIVIDER, COLON, COMMA, STOP, SLASH, HYPHEN, DOT, GLUE, BLANK, EMPTY) = range(13)
N_GAPS = EMPTY + 1


def _gap_classes(spaced: bool) -> np.ndarray:
    """The class that each ASCII mark gives a gap, with and without a space in it."""
    marks = {OPENING: "([{<", CLOSING: ")]}>", DIVIDER: ";|\t", COLON: ":", SLASH: "/\\", QUOTE: '"'}
    if spaced:
        marks |= {QUOTE: "\"'", DIVIDER: ";|\t-", COMMA: ",", STOP: ".?!"}
    else:
        marks |= {HYPHEN: "-", DOT: ".,", GLUE: "'&_+@"}
    classes = np.full(129, BLANK if spaced else GLUE, np.int64)
    for gap, chars in marks.items():
        classes[[ord(char) for char in chars]] = gap
    return classes


_GAP_CLASSES = np.stack([_gap_classes(False), _gap_classes(True)])

KIND, CASE, AFFIX = range(3)
GAP_KEY, GAP_CLASS, GAP_NEWLINES = range(3)


class Observations(NamedTuple):
    """Word `t` of text `i` stands between gaps `t + i` and `t + i + 1`."""

    forms: np.ndarray  # [word, KIND to AFFIX]
    gaps: np.ndarray  # [gap, GAP_KEY to GAP_NEWLINES]


def observe(words: Words) -> Observations:
    forms = np.empty((len(words.keys), 3), np.int64)
    gaps = np.empty((len(words.keys) + len(words.offsets) - 1, 3), np.int64)
    _observe(words, KINDS, FOLDS, _GAP_CLASSES, forms, gaps)
    return Observations(forms, gaps)


@jit
def _observe(words, kinds, folds, gap_classes, forms, gaps) -> None:
    codes, text_starts, offsets, starts, ends, _, shapes = words
    for text in range(len(offsets) - 1):
        first, stop = offsets[text], offsets[text + 1]
        for t in range(first, stop + 1):
            begin = ends[t - 1] if t > first else text_starts[text]
            end = starts[t] if t < stop else text_starts[text + 1] - 1
            key, previous, newlines, spaced, tight_class, spaced_class = 1, 0, 0, 0, EMPTY, BLANK
            affix, last_affix = 0, 0
            for at in range(begin, end):
                kind = kinds[codes[at]]
                char = folds[codes[at]] & (1 << CODE_BITS) - 1
                if kind == MARK:
                    continue
                if kind in (SPACE, NEWLINE):
                    newlines += kind == NEWLINE and char != 13
                    spaced = 1
                    char = char if char == 9 else 32
                if char != previous:
                    key = (key ^ char) * SCRAMBLE
                previous = char
                ascii = min(char, 128)
                tight_class = min(tight_class, gap_classes[0, ascii])
                spaced_class = min(spaced_class, gap_classes[1, ascii])
                if char != 32 and gap_classes[1, ascii] == BLANK:
                    affix = 1 + char % (N_AFFIXES - 1)
                    if at == begin and t > first:
                        last_affix, affix = affix, 0
            gap = gaps[t + text]
            gap[GAP_KEY], gap[GAP_NEWLINES] = key, min(newlines, 2)
            gap[GAP_CLASS] = spaced_class if spaced else tight_class
            if last_affix:
                forms[t - 1, AFFIX] = last_affix
            if t == stop:
                break
            shape = shapes[t]
            if shape != NUMBER:
                forms[t, KIND] = LETTER if shape in (LOWER_LETTER, CAPITAL_LETTER) else WORD
                case = 2 if shape == UPPERCASE else 3 if shape == MIXED_CASE else 0
                forms[t, CASE] = 1 if shape in (CAPITALIZED, CAPITAL_LETTER) else case
            else:
                fraction = kinds[codes[starts[t]]] == FRACTION
                digits = min(DIGITS + ends[t] - starts[t], N_KINDS) - 1
                forms[t, KIND], forms[t, CASE] = VULGAR_FRACTION if fraction else digits, 4
            forms[t, AFFIX] = affix
