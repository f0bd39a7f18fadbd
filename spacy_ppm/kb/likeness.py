"""Compare the values of two fields by their words."""

import re
from collections import Counter
from collections.abc import Container, Mapping

from .field import Field

Value = tuple[str, ...]  # as words
Sample = Counter[Value]  # some of a field's values
# How often each word occurs in an average value of a field.
Profile = Counter[str]

_SAMPLE = 2000
_WORD = re.compile(r"\d+(?:[-./]\d+)*(?:st|nd|rd|th)?|[^\W\d_]+|[^\w\s,.()]")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?<![\d-])(?:19|20)\d\d(?![\d-])")
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[1-9]\d{0,3}|\d+(?:00|50|9[059])")
_ANY_YEAR = "yyyy"
_SHARED_WORDS = 3  # fewer may be chance: Orange is a town as well as a colour
_SAME_WORDS = 0.15
_SAME_NUMBERS = 0.45  # numbers of any kind look much alike, so they need more


def sample_words(field: Field) -> Sample:
    """Numbers count by their shape, and years apart from others."""
    sample: Sample = Counter()
    for value, count in field.sample(_SAMPLE).items():
        folded = _YEAR.sub(_ANY_YEAR, value.casefold().replace("–", "-"))
        sample[tuple(_WORD.findall(_DIGIT.sub("0", folded)))] += count
    return sample


def profile_of(field: Field) -> Profile:
    sample = sample_words(field)
    total = sample.total()
    profile: Profile = Counter()
    for words, count in sample.items():
        for word in words:
            profile[word] += count / total  # type: ignore[assignment]
    return profile


def edges(words: Value, at_start: bool) -> list[Value]:
    """The first few words, or else the last few, in every length short of the whole."""
    return [words[:n] if at_start else words[-n:] for n in range(1, min(len(words), 5))]


def share_with(part: Container[Value], whole: Sample, at_start: bool) -> float:
    """The share of the whole's values that start, or else end, with a value of the part."""
    found = (n for words, n in whole.items() if any(e in part for e in edges(words, at_start)))
    return sum(found) / (whole.total() or 1)


def are_amounts(field: Field) -> bool:
    """Whether most values are small or round whole numbers, unlike years and codes."""
    values = field.sample(_SAMPLE)
    return 2 * sum(bool(_AMOUNT.fullmatch(value)) for value in values) > len(values)


def _is_number(word: str) -> bool:
    return word[0] == "0" or word == _ANY_YEAR


def _overlap(one: Profile, other: Profile) -> float:
    return (one & other).total() / max(one.total(), other.total(), 1)


def likeness_of(profile: Profile, name: str, starter: Mapping[str, Profile]) -> float:
    """How well a field of the starter accounts for a profile. From 1 up they are the same kind."""
    size = profile.total() or 1
    if sum(count for word, count in profile.items() if _is_number(word)) > 0.8 * size:
        return _overlap(profile, starter[name]) / _SAME_NUMBERS
    if len(profile.keys() & starter[name].keys()) < min(_SHARED_WORDS, max(len(profile), 2)):
        return 0
    # Each word is shared out among the starter's fields that know it.
    claims = dict.fromkeys(starter, 0.0)
    for word, count in profile.items():
        if total := sum(known[word] for known in starter.values()):
            for other, known in starter.items():
                claims[other] += count * known[word] / total
    if claims[name] < 0.7 * max(claims.values()):
        return 0
    shorter, longer = sorted((size, starter[name].total()))
    return claims[name] / size * shorter / longer / _SAME_WORDS
