"""Tables that tell compiled loops the kind of each character and how it folds."""

import sys
import unicodedata

import numpy as np

# Kinds up to FRACTION make words. A MARK belongs to the character before it.
UNSEEN, LOWER, UPPER, UNCASED, DIGIT, SYLLABLE, FRACTION, MARK, SPACE, NEWLINE, SYMBOL = range(11)

# Scripts that put no spaces between words: each of their characters counts as a word.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "IDEOGRAPHIC")
_UNSPACED_TOO = ("THAI", "LAO", "KHMER", "MYANMAR")
_PLAIN_PUNCTUATION = {
    **dict.fromkeys("‐‑‒–—―−ー", "-"),
    **dict.fromkeys("“”„‟«»「」", '"'),
    **dict.fromkeys("‘’‚‛`´", "'"),
    **dict.fromkeys("、،", ","),
    "。": ".",
    "⁄": "/",
}
CODE_BITS = 21

# Filled as characters turn up: describing all of Unicode would slow every start.
KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
FOLDS = np.zeros(sys.maxunicode + 1, np.int64)  # up to three code points, CODE_BITS each


def encode(text: str) -> np.ndarray:
    """The text's code points, each of which KINDS and FOLDS then describe."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if not text.isascii():
        for code in set(codes[KINDS[codes] == UNSEEN].tolist()):
            _describe(code)
    return codes


def _describe(code: int) -> None:
    char = chr(code)
    kind = _kind(char)
    folded = "" if kind == MARK else _fold(char)
    # The kind goes last, since other threads take it as the sign that both are ready.
    FOLDS[code] = sum(ord(part) << CODE_BITS * i for i, part in enumerate(folded[:3]))
    KINDS[code] = kind


def _kind(char: str) -> int:
    category = unicodedata.category(char)
    if char.isspace() or char == "\u200b":
        return NEWLINE if char in "\n\r\v\f\x85\u2028\u2029" else SPACE
    if category[0] == "M" or category == "Cf":
        return MARK
    if char.isdecimal():
        return DIGIT
    if char.isalpha():
        if unicodedata.name(char, "").startswith(_UNSPACED + _UNSPACED_TOO):
            return SYLLABLE
        return UPPER if char.isupper() else LOWER if char.islower() else UNCASED
    return FRACTION if char.isalnum() else SYMBOL


def _fold(char: str) -> str:
    """Without case and accents, ligatures spelled out, digits and punctuation in ASCII."""
    if char.isdecimal():
        return str(int(char))
    if char in _PLAIN_PUNCTUATION:
        return _PLAIN_PUNCTUATION[char]
    parts = unicodedata.normalize("NFKD", char).casefold()
    return "".join(part for part in parts if not unicodedata.combining(part)) or char


for _code in range(128):
    _describe(_code)
