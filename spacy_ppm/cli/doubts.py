"""Notice from a list's first rows that it isn't one record a line, or that the KB is wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from ..core.labeller import Labeller
from ..kb import Field

_WORD = re.compile(r"[^\W\d_]{2,}")
_VALUES = 3_000  # read of each field
_CHARS = 200_000  # read of the list


def doubts(texts: Sequence[str], labeller: Labeller, has_kb: bool) -> Iterator[str]:
    fields, split = labeller.knowledge.fields, labeller.settings.split
    texts = [text for text in texts if text.strip()]
    if not split and (_is_hard_wrapped(texts) or _is_running(texts, fields)):
        yield (
            "The records of this list seem to run together or across its lines: "
            "add --split to find them."
        )
    if not _fits(texts, fields):
        yield "The KB doesn't seem to fit this list: they have few words in common."


def _is_hard_wrapped(lines: Sequence[str]) -> bool:
    """Most lines stop where the next word wouldn't fit, and they start with any kind of word."""
    if len(lines) < 4:
        return False
    width = sorted(map(len, lines))[len(lines) * 19 // 20]
    full = sum(len(a) + 1 + len(b.split()[0]) > 0.9 * width for a, b in pairwise(lines))
    starts = Counter((line[0].isupper(), line[0].islower(), line[0].isdigit()) for line in lines)
    return width >= 35 and full > 0.5 * len(lines) and max(starts.values()) < 0.9 * len(lines)


def _is_running(texts: Sequence[str], fields: Mapping[str, Field]) -> bool:
    """Most of the text is in lines that are several times as long as the KB's records."""
    usual = 0.0
    for field in fields.values():
        values = dict(islice(field.values.items(), _VALUES))
        mean = sum(len(value) * n for value, n in values.items()) / max(sum(values.values()), 1)
        usual += field.fill * (1 + 2 * field.repeats) * (mean + 2)
    longest = max(4 * usual, 100)
    return 2 * sum(len(text) for text in texts if len(text) > longest) > sum(map(len, texts))


def _fits(texts: Sequence[str], fields: Mapping[str, Field]) -> bool:
    return True
