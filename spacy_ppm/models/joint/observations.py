"""What the model sees of a text besides its words: their forms, and the gaps between them."""

import numpy as np

from ...characters import CODE_BITS, FOLDS, FRACTION, KINDS, MARK, NEWLINE, SPACE
from ...jit import jit
from ...words import NUMBER, Words
from .lookup import Lookup, find, pair_key

# A word's kind. DIGITS is a number of one digit, and the kinds after it are longer ones.
WORD, TWO_LETTERS, LETTER, VULGAR_FRACTION, DIGITS = range(5)
N_KINDS = DIGITS + 6
# Its case, by `Words.shapes`: lower, capitalized, upper, mixed, or none.
_CASES = np.array([0, 0, 1, 1, 2, 3, 0, 4])
N_CASES = 5
# Its sort, which tells what a full stop after it may mean. A short capitalized word is CLIPPED.
PLAIN, INITIAL, NUMERAL, CLIPPED = range(4)
N_SORTS = 4
N_AFFIXES = 16  # symbols such as $, % and #, hashed
N_POSITIONS = 40

# A gap's class is the first of these that it fits. Those from SLASH to EMPTY have no space.
# BOND is a blank between two words that often stand together in the list.
AND, QUOTE, OPENING, CLOSING, DIVIDER, COLON, COMMA, STOP = range(8)
SLASH, HYPHEN, DOT, GLUE, EMPTY, BLANK, BOND = range(8, 15)
N_GAPS = BOND + 1
_MARKS = {AND: "&", OPENING: "([{<", CLOSING: ")]}>", COLON: ":", SLASH: "/\\"}
_TIGHT_MARKS = {AND: "&'", QUOTE: '"', DIVIDER: ";|", HYPHEN: "-", DOT: ".,"}
_SPACED_MARKS = {QUOTE: "\"'", DIVIDER: ";|\t-", COMMA: ",", STOP: ".?!"}
_OTHER = 128  # stands for every character past ASCII


def _classes(marks: dict[int, str], default: int) -> list[int]:
    of_char = {ord(char): gap for gap, chars in (_MARKS | marks).items() for char in chars}
    return [of_char.get(code, default) for code in range(_OTHER + 1)]


_GAP_CLASSES = np.array([_classes(_TIGHT_MARKS, GLUE), _classes(_SPACED_MARKS, BLANK)])

# The columns of a word's observations. ZERO and ONE let tables name a constant as an index.
ZERO, ONE, KIND, CASE, SORT, GROUP, AFFIX, POSITION, HALF, IS_LAST = range(10)
GAP, NEXT_GAP, LINE_BREAKS, PRIOR_KIND, PRIOR_CASE, PRIOR_SORT = range(10, 16)
N_COLUMNS = 16
NO_BONDS = Lookup.of_keys(np.zeros(0, np.int64))


def observe(words: Words, bonds: Lookup = NO_BONDS) -> np.ndarray:
    """One row a word. GROUP is its sort without CLIPPED, and HALF the parity of its text."""
    seen = np.zeros((len(words.keys), N_COLUMNS), np.uint8)
    _observe(*words, KINDS, FOLDS, bonds.keys, bonds.buckets, seen)
    return seen


@jit
def _observe(
    codes: np.ndarray,
    text_starts: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keys: np.ndarray,
    shapes: np.ndarray,
    kinds: np.ndarray,
    folds: np.ndarray,
    bond_keys: np.ndarray,
    bond_buckets: np.ndarray,
    seen: np.ndarray,
) -> None:
    for text in range(len(offsets) - 1):
        first, stop = offsets[text], offsets[text + 1]
        for t in range(first, stop + 1):
            begin = ends[t - 1] if t > first else text_starts[text]
            end = starts[t] if t < stop else text_starts[text + 1] - 1
            tight, spaced, has_space, breaks, affix = EMPTY, BLANK, False, 0, 0
            for at in range(begin, end):
                kind = kinds[codes[at]]
                if kind == MARK:
                    continue
                char = folds[codes[at]] & (1 << CODE_BITS) - 1
                mark = min(char, _OTHER)
                tight = min(tight, _GAP_CLASSES[0, mark])
                spaced = min(spaced, _GAP_CLASSES[1, mark])
                if kind == SPACE or kind == NEWLINE:  # noqa: SIM109
                    has_space = True
                    # CR LF is one break.
                    breaks += kind == NEWLINE and (char != 13 or codes[at + 1] != 10)
                elif _GAP_CLASSES[1, mark] == BLANK:
                    affix = 1 + char % (N_AFFIXES - 1)
                    if at == begin and t > first:
                        seen[t - 1, AFFIX], affix = affix, 0
            gap = spaced if has_space else tight
            if gap == BLANK and first < t < stop:
                is_bond = find(bond_keys, bond_buckets, pair_key(keys[t - 1], keys[t])) >= 0
                gap = BOND if is_bond else BLANK
            if gap == EMPTY and first < t < stop and shapes[t - 1] == shapes[t] == NUMBER:
                gap = DOT  # 1½ is one number, as 1.5 is
            if t > first:
                seen[t - 1, NEXT_GAP], seen[t - 1, IS_LAST] = gap, t == stop
            if t == stop:
                break

            size, case = ends[t] - starts[t], _CASES[shapes[t]]
            if shapes[t] != NUMBER:
                # Accents may be characters of their own.
                letters = 0
                for at in range(starts[t], min(ends[t], starts[t] + 10)):
                    letters += kinds[codes[at]] != MARK
                kind = LETTER if letters == 1 else TWO_LETTERS if letters == 2 else WORD
                group = INITIAL if letters == 1 else PLAIN
                sort = CLIPPED if 1 < letters <= 4 and case == 1 else group
            else:
                is_fraction = kinds[codes[starts[t]]] == FRACTION
                kind = VULGAR_FRACTION if is_fraction else min(DIGITS + size, N_KINDS) - 1
                group = sort = NUMERAL
            seen[t, ONE], seen[t, HALF], seen[t, AFFIX] = 1, text & 1, affix
            seen[t, KIND], seen[t, CASE], seen[t, SORT], seen[t, GROUP] = kind, case, sort, group
            seen[t, POSITION] = min(t - first, N_POSITIONS - 1)
            seen[t, GAP], seen[t, LINE_BREAKS] = gap, min(breaks, 2)
            if t > first:
                seen[t, PRIOR_KIND], seen[t, PRIOR_CASE] = seen[t - 1, KIND], seen[t - 1, CASE]
                seen[t, PRIOR_SORT] = seen[t - 1, SORT]


def is_tight(gaps: np.ndarray) -> np.ndarray:
    return (gaps >= SLASH) & (gaps <= EMPTY) | (gaps == AND)
