"""Widen spans from the edges of their words to the field as it is written."""

from collections.abc import Sequence

import numpy as np

from ..characters import DIGIT, FOLDS, FRACTION, KINDS, LOWER, MARK, SPACE, UNCASED, UPPER, encode
from ..jit import jit
from ..spans import NO_FIELD, Spans
from ..words import join, lay_out

OPENERS, CLOSERS = "([{（［｛【〔", ")]}）］｝】〕"
_CURRENCIES = "$¢£¤¥֏฿＄￡￥" + "".join(map(chr, range(0x20A0, 0x20C1)))

# What a symbol can do, whatever the field.
OPENS, CLOSES, _QUOTES, _SINGLE, LEADS, TRAILS, _UNIT, PAUSES = (1 << bit for bit in range(8))
LAST_ROLE = 0xFFFF
ROLES = np.zeros(LAST_ROLE + 1, np.uint8)
for _role, _symbols in {
    OPENS: OPENERS + "«「『《",
    CLOSES: CLOSERS + "»」』》",
    _QUOTES: "\"“”„'‘’‚`",
    _SINGLE: "'‘’‚`",
    LEADS: "#№§@+±~≈≤≥−¿¡" + _CURRENCIES,
    TRAILS: "%‰°℃℉*★☆+#?!？！™®′″" + _CURRENCIES,
    _UNIT: "%‰" + _CURRENCIES,  # may stand a space away from its number
    PAUSES: ",;:",
}.items():
    ROLES[list(map(ord, _symbols))] |= _role

# What the lexicon can say of a field: a symbol leads or trails its values, a word is surely or
# perhaps an abbreviation, its values are people. With plain ints numba would compile once for each.
_FACTS = 5
LEADING, TRAILING, ABBREVIATION, CLIPPED, HAS_NAMES = np.arange(_FACTS, dtype=np.int64)

_DOT, _COMMA, _COLON, _SLASH, _A, _R, _S, _T, _Z = map(ord, ".,:/arstz")
_VOWELS = sum(1 << ord(vowel) - _A for vowel in "aeiouy")
_URL_ENDS = tuple(map(ord, "/=_-"))
_QUOTE_REACH = 400  # how far back to look for the quote that a later one closes


def make_lexicon(entries: Sequence[tuple[int, np.int64, str]]) -> np.ndarray:
    """The sorted hashes of (field, fact, word) entries."""
    codes = encode(join([word for _, _, word in entries]))
    keys, start = [], 0
    for field, fact, word in entries:
        keys.append(_key(codes, FOLDS, field, fact, start, start + len(word)))
        start += len(word) + 1
    return np.unique(np.array(keys, np.int64))


def widen(texts: Sequence[str], spans: Spans, free: np.ndarray, lexicon: np.ndarray) -> Spans:
    """`free` is the spans' fields, with NO_FIELD for those that must stay as they are."""
    codes, text_starts = lay_out(texts)
    offsets, starts, ends, fields, scores, opens_record = spans
    starts, ends = starts.copy(), ends.copy()
    _widen(
        codes, KINDS, FOLDS, ROLES, lexicon, text_starts, offsets, starts, ends, free, opens_record
    )
    return Spans(offsets, starts, ends, fields, scores, opens_record)


@jit
def _widen(
    codes: np.ndarray,
    kinds: np.ndarray,
    folds: np.ndarray,
    roles: np.ndarray,
    lexicon: np.ndarray,
    text_starts: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    fields: np.ndarray,
    opens_record: np.ndarray,
) -> None:
    """A span grows only into the gap `low:high` between its neighbours.

    `stops_divide` tells that the record has already shown a full stop between two fields.
    """
    for text in range(len(offsets) - 1):
        base, last = text_starts[text], offsets[text + 1] - 1
        low, stops_divide = base, False
        for i in range(offsets[text], last + 1):
            start, end, field = base + starts[i], base + ends[i], fields[i]
            high = base + starts[i + 1] if i < last else text_starts[text + 1] - 1
            stops_divide &= not opens_record[i]
            if field != NO_FIELD:
                start, end = _balance(codes, kinds, roles, low, start, end, high)
                start, end = _take_symbols(
                    codes, kinds, folds, roles, lexicon, field, base, low, start, end, high
                )
            if end < high and codes[end] == _DOT:
                if field != NO_FIELD and _keeps_stop(
                    codes, kinds, folds, roles, lexicon, field, start, end, stops_divide
                ):
                    end += 1
                    stops_divide |= _knows(lexicon, _key(codes, folds, field, HAS_NAMES, end, end))
                else:
                    stops_divide = True
            starts[i], ends[i], low = start - base, end - base, end


@jit
def _balance(
    codes: np.ndarray,
    kinds: np.ndarray,
    roles: np.ndarray,
    low: int,
    start: int,
    end: int,
    high: int,
) -> tuple[int, int]:
    """Take the partners of the span's unpaired brackets, then those of its quotes."""
    for quotes in range(2):
        unopened = unclosed = 0
        for at in range(start, end):
            role = roles[min(codes[at], LAST_ROLE)]
            if role & (_QUOTES if quotes else OPENS | CLOSES):
                side = _quote_side(codes, kinds, roles, at) if quotes else role & (OPENS | CLOSES)
                if side == OPENS:
                    unclosed += 1
                elif side == CLOSES and unclosed:
                    unclosed -= 1
                elif side == CLOSES:
                    unopened += 1
        at = start
        while unopened and at > low and kinds[codes[at - 1]] > MARK:
            at -= 1
            if roles[min(codes[at], LAST_ROLE)] & (_QUOTES if quotes else OPENS):
                start, unopened = at, unopened - 1
        at = end
        while unclosed and at < high and kinds[codes[at]] > MARK:
            at += 1
            if roles[min(codes[at - 1], LAST_ROLE)] & (_QUOTES if quotes else CLOSES):
                end, unclosed = at, unclosed - 1
    return start, end


@jit
def _quote_side(codes: np.ndarray, kinds: np.ndarray, roles: np.ndarray, at: int) -> int:
    """OPENS, CLOSES or 0, by what stands around it, since languages disagree on the shapes."""
    role = roles[min(codes[at], LAST_ROLE)]
    before, after = kinds[codes[at - 1]], kinds[codes[at + 1]]
    if not role & _QUOTES or (role & _SINGLE and (after == DIGIT or codes[at - 1] == _S)):
        return 0  # an apostrophe, as in "'90" and "the users' guide"
    if after <= FRACTION:
        return OPENS if before > MARK else 0
    return OPENS if before == SPACE or codes[at - 1] == 0 else CLOSES


@jit
def _take_symbols(
    codes: np.ndarray,
    kinds: np.ndarray,
    folds: np.ndarray,
    roles: np.ndarray,
    lexicon: np.ndarray,
    field: int,
    base: int,
    low: int,
    start: int,
    end: int,
    high: int,
) -> tuple[int, int]:
    """As in "$35", ".5", "C++", "12 €" and '4"', and whatever the field's own values show."""
    while start > low:
        spaced = kinds[codes[start - 1]] == SPACE and kinds[codes[start]] == DIGIT
        at = start - 1 - spaced
        if at < low or kinds[codes[at]] < SPACE:
            break
        role, before = roles[min(codes[at], LAST_ROLE)], kinds[codes[at - 1]]
        if spaced:
            takes = role & _UNIT != 0 and role & LEADS != 0 and before != DIGIT
        elif codes[at] == _DOT:
            apart = before == SPACE or at == base or roles[min(codes[at - 1], LAST_ROLE)] == OPENS
            takes = apart and kinds[codes[start]] == DIGIT
        elif role & LEADS:
            takes = before > MARK or (role & TRAILS != 0 and kinds[codes[start]] == DIGIT)
        else:
            takes = before > MARK and _knows(lexicon, _key(codes, folds, field, LEADING, at, start))
        if not takes:
            break
        start = at
    while end < high:
        after_number = DIGIT <= kinds[codes[end - 1]] <= FRACTION
        at = end + (kinds[codes[end]] == SPACE and after_number)
        if at == high or kinds[codes[at]] <= SPACE:
            if at == end and kinds[codes[at]] == MARK:
                end += 1
                continue
            break
        role, after = roles[min(codes[at], LAST_ROLE)], kinds[codes[at + 1]]
        if role & _QUOTES:
            # Inches, feet or an apostrophe, unless a quote is open.
            back, side = at, 0
            while not side and back > max(base, at - _QUOTE_REACH):
                back -= 1
                side = _quote_side(codes, kinds, roles, back)
            takes = at == end and (after_number or role & _SINGLE != 0) and after > FRACTION
            takes &= side != OPENS
        elif role & PAUSES or codes[at] == _DOT:
            takes = False
        elif role & TRAILS and (at == end or role & _UNIT):
            takes = not (role & LEADS and after <= FRACTION)
        else:
            takes = (at == end or role & TRAILS != 0) and after > FRACTION
            takes &= _knows(lexicon, _key(codes, folds, field, TRAILING, at, at + 1))
            if at == end and after > FRACTION and codes[at] in _URL_ENDS:
                for inner in range(start, min(end, start + 40)):
                    takes |= codes[inner] == _COLON and codes[inner + 1] == _SLASH
        if not takes:
            break
        end = at + 1
    return start, end


@jit
def _keeps_stop(
    codes: np.ndarray,
    kinds: np.ndarray,
    folds: np.ndarray,
    roles: np.ndarray,
    lexicon: np.ndarray,
    field: int,
    start: int,
    end: int,
    stops_divide: bool,
) -> bool:
    """Whether the full stop at `end` is part of the span's last word."""
    word, letters, vowels = end, 0, 0
    while word > start and (kinds[codes[word - 1]] <= UNCASED or kinds[codes[word - 1]] == MARK):
        word -= 1
        letter = folds[codes[word]]
        letters += letter != 0
        vowels += letter > _Z or (letter >= _A and _VOWELS >> letter - _A & 1 == 1)
    if letters == 0 or codes[end + 1] == _DOT:
        return False
    after = roles[min(codes[end + 1], LAST_ROLE)]
    if after & PAUSES:  # no field ends in ".,"
        return True
    before = word - 1 - (kinds[codes[word - 1]] == SPACE)
    follows_stop = before >= start and codes[before] == _DOT
    if letters == 1 and (follows_stop or (before >= start and codes[before] == _COMMA)):
        return True  # "L.A.", "Lee, M."
    if _knows(lexicon, _key(codes, folds, field, HAS_NAMES, end, end)):
        if letters > 1:
            return _knows(lexicon, _key(codes, folds, field, ABBREVIATION, word, end))
        for at in range(start + 1, word - 1):  # an initial, unless the style is "Lee M, Ito K."
            if codes[at + 1] == _COMMA and kinds[codes[at]] == UPPER:
                return False
        return True
    if follows_stop and before == word - 1 and kinds[codes[word]] == LOWER:  # "example.de."
        return False
    if _knows(lexicon, _key(codes, folds, field, ABBREVIATION, word, end)):
        return True
    ends_lower = kinds[codes[end - 1]] == LOWER and kinds[codes[word - 1]] != DIGIT
    if ends_lower and 2 <= letters <= 4 and (vowels == 0 or after & CLOSES):  # "Blvd."
        return True
    if letters > 3 and (codes[end - 3], codes[end - 2], codes[end - 1]) == (_S, _T, _R):
        return True  # "Ringstr.", "Kerkstr.", "Industr.": no whole word ends so
    goes_on = kinds[codes[end + 1]] == SPACE and kinds[codes[end + 2]] == LOWER
    if goes_on and letters <= 4 and not stops_divide and end - start <= 8:  # "2 oz. rum"
        return True
    if follows_stop and ends_lower and kinds[codes[word]] == UPPER:  # "Phys. Rev.", "B.Sc."
        stops = 0
        for at in range(start, before):
            stops += codes[at] == _DOT
        clipped_before = before - start >= 3 and kinds[codes[before - 2]] == LOWER
        if letters <= 2 or (clipped_before and letters <= (7 if stops else 4)):
            return True
    clipped = _knows(lexicon, _key(codes, folds, field, CLIPPED, word, end))
    return clipped and (follows_stop or not stops_divide)


@jit
def _key(
    codes: np.ndarray, folds: np.ndarray, field: int, fact: np.int64, start: int, end: int
) -> int:
    key = int(field * _FACTS + fact + 1)
    for at in range(start, end):
        if folds[codes[at]]:
            key = key * 0x100000001B3 ^ folds[codes[at]]
    return key


@jit
def _knows(lexicon: np.ndarray, key: int) -> bool:
    low, high = 0, len(lexicon)
    while low < high:
        middle = (low + high) >> 1
        if lexicon[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low < len(lexicon) and lexicon[low] == key
