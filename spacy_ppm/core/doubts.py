"""Notice from a list's first rows that it isn't one record a line, or that the KB is wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import exp, sqrt
from statistics import fmean
from unicodedata import category

import numpy as np

from ..kb import Field
from ..limits import MAX_LINE_CHARS
from ..words import CAPITAL_LETTER, LOWER_LETTER, NUMBER, scan

_SAMPLED_VALUES = 20_000
_LONG_LINE = 1_000  # with no KB to tell how long a record is
# On the public sets, a KB of the right kind mostly scores over 0.5, and a wrong one under 0.2.
_LEAST_OVERLAP = 0.23
_LEAST_WORDS = 20


def doubts(texts: Sequence[str], fields: Mapping[str, Field], split: bool) -> Iterator[str]:
    """`fields` is empty for a saved model, whose KB would be slow to read."""
    texts = [text.strip()[:MAX_LINE_CHARS] for text in texts if text.strip()]
    step = sum(len(field.values) for field in fields.values()) // _SAMPLED_VALUES + 1
    samples = [_sample(field, step) for field in fields.values()]
    usual = sum(map(_usual_length, samples))
    longest = max(4 * usual, 100) if samples else _LONG_LINE
    if not split and (_is_hard_wrapped(texts) or _is_running(texts, longest)):
        yield (
            "The records of this list seem to run together or across its lines: "
            "add --split to find them."
        )
    # Lines that are much longer or shorter than the KB's records need more words in common.
    ratio = fmean(map(len, texts)) / usual if texts and usual and not split else 1
    if _overlap(texts, samples) * sqrt(max(min(ratio, 1 / ratio), 0.4)) < _LEAST_OVERLAP:
        yield "The KB doesn't seem to fit this list: they have few words in common."


def _sample(field: Field, step: int) -> Field:
    values = field.sample(len(field.values) // step + 1)
    return Field(Counter(values), field.fill, field.repeats)


def _usual_length(field: Field) -> float:
    """How many characters the field adds to a record, on average."""
    chars = sum((len(value) + 2) * n for value, n in field.values.items())
    return field.fill * (1 + 2 * field.repeats) * chars / max(field.values.total(), 1)


def _is_hard_wrapped(lines: Sequence[str]) -> bool:
    """Most lines stop where the next word wouldn't fit, and they start and end in any way."""
    if len(lines) < 6:
        return False
    width = sorted(map(len, lines))[len(lines) * 19 // 20]
    full = sum(len(a) + 1 + len(b.split()[0]) > 0.9 * width for a, b in pairwise(lines))
    edges = (Counter(category(line[edge]) for line in lines) for edge in (0, -1))
    alike = max(max(kinds.values()) for kinds in edges)
    return width >= 40 and full > 0.5 * len(lines) and alike < 0.9 * len(lines)


def _is_running(texts: Sequence[str], longest: float) -> bool:
    """Most of the text is in lines that are too long for one record."""
    return 2 * sum(len(text) for text in texts if len(text) > longest) > sum(map(len, texts))


def _overlap(texts: Sequence[str], fields: Sequence[Field]) -> float:
    """How alike the two vocabularies are: about 1 for a list of this size drawn from the KB.

    It is the Bhattacharyya coefficient, over the value that such a list would be expected to get.
    """
    listed = _count_words(dict.fromkeys(texts, 1))
    known = _count_words(sum((field.values for field in fields), Counter[str]()))
    size, total = listed.total(), known.total()
    # A word that the KB has only once says little about the words that a list would have.
    expected = sum((n - 1) / total * sqrt(1 - exp(-size * n / total)) for n in known.values())
    if size < _LEAST_WORDS or not expected:
        return 1.0
    return sum(sqrt(n / size * known[word] / total) for word, n in listed.items()) / expected


def _count_words(texts: Mapping[str, int]) -> Counter[int]:
    words = scan(list(texts))
    weights = np.repeat(list(texts.values()), np.diff(words.offsets))
    telling = ~np.isin(words.shapes, (NUMBER, LOWER_LETTER, CAPITAL_LETTER))
    counts = Counter[int]()
    for key, weight in zip(words.keys[telling].tolist(), weights[telling].tolist(), strict=True):
        counts[key] += weight
    return counts
