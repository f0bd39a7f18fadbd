"""Read from the KB's values how each field is written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..formats import Rule
from ..formats.phrasing import LISTED, PEOPLE, ROLES, WHOLES, plain_name
from ..kb import Field
from .edges import ABBREVIATION, CLIPPED, HAS_NAMES, LEADING, TRAILING
from .values import ITEM_SEPARATORS, ITEMS, NAMES, PREPOSITIONS, SINGLE, Style

_SAMPLE = 1000  # values a field
_LONGEST = 300  # characters a value
_WORD = re.compile(r"[^\W\d_]+")
_WORD_AND_STOP = re.compile(r"([^\W\d_]+)(\.?)")
_NOT_A_MARK = re.compile(r"[\w\s.,;:()\[\]{}\"'“”‘’]")

# Abbreviations of any subject, which a small KB is unlikely to show.
_ABBREVIATIONS = ("al", "bros", "co", "corp", "dept", "etc", "inc", "jr", "sr", "univ")


def sample(field: Field) -> list[str]:
    return [value for value in field.sample(_SAMPLE) if 0 < len(value) <= _LONGEST]


def learn_style(name: str, field: Field, values: Sequence[str], rules: Sequence[Rule]) -> Style:
    name = plain_name(name)
    if name in PEOPLE or (field.repeats >= 0.02 and _share(values, _is_name) > 0.8):
        kind = NAMES
    else:
        kind = ITEMS if field.repeats >= LISTED else SINGLE
    cues = [cue.lower() for rule in rules for cue in rule.cues if cue.strip(". ")]
    if kind == NAMES:
        cues += ROLES
    if name in WHOLES or (kind == SINGLE and _names_wholes(values)):
        cues.append("in")
    inner = [mark for mark in ITEM_SEPARATORS if _share(values, _holds(mark)) > 0.02]
    return Style(
        kind,
        tuple(dict.fromkeys(cues)),
        _phrases_with_in(values) if "in" in cues else (),
        tuple(inner) if kind == ITEMS else (),
    )


def learn_edges(values: Sequence[str], style: Style) -> Iterator[tuple[np.int64, str]]:
    """The lexicon's facts about one field."""
    for fact, side in (LEADING, 0), (TRAILING, -1):
        for mark, count in Counter(value[side] for value in values).items():
            if count > 0.02 * len(values) and not _NOT_A_MARK.match(mark):
                yield fact, mark
    if style.kind == NAMES:
        yield HAS_NAMES, ""
    for word in _ABBREVIATIONS + style.cues:
        if len(word) <= 4 and word not in PREPOSITIONS:
            yield ABBREVIATION, word.rstrip(".")

    # Where most values end in a full stop, that one says nothing about their last word.
    sentences = _share(values, lambda value: value.endswith(".") and len(value) > 12) > 0.5
    text = " ".join(value.rstrip(".") if sentences else value for value in values)
    seen = Counter(_WORD_AND_STOP.findall(text.lower()))
    for (word, stop), count in seen.items():
        if stop and len(word) <= 6 and count >= max(2 * seen[word, ""], 1 + (len(word) > 4)):
            yield ABBREVIATION, word
        elif stop and len(word) <= 4:
            yield CLIPPED, word
    if style.kind != NAMES:
        for word in {word for value in values for word in _WORD.findall(value)[-1:]}:
            for size in range(2, min(len(word) - 2, 7)):
                if size <= 3 or not seen[word[:size].lower(), ""]:
                    yield CLIPPED, word[:size]


def _names_wholes(values: Sequence[str]) -> bool:
    """Long proper names, which unlike free titles hardly ever open with "A", "On" or "In"."""
    long = _share(values, lambda value: value[0].isupper() and value.count(" ") >= 3)
    return len(values) >= 100 and long > 0.5 and _share(values, _opens_with_little_word) < 0.02


def _phrases_with_in(values: Sequence[str]) -> tuple[str, ...]:
    """Such as "in vitro", where the KB has no value that starts with the second word alone."""
    openings = [value.lower().split()[:2] for value in values]
    firsts = {word for words in openings for word in words[:1]}
    phrases = {" ".join(w) for w in openings if w[1:] and w[0] == "in" and w[1] not in firsts}
    return tuple(sorted(phrases)[:10])


def _share(values: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, values)) / max(len(values), 1)


def _holds(part: str) -> Callable[[str], bool]:
    return lambda value: part in value


def _is_name(value: str) -> bool:
    words = _WORD.findall(value)
    if not 2 <= len(words) <= 6 or any(map(str.isdigit, value)):
        return False
    return not (words[0].islower() and words[-1].islower())


def _opens_with_little_word(value: str) -> bool:
    first = value.split(" ", 1)[0]
    return len(first) <= 2 and first.isalpha() and first.istitle()
