"""Read from the KB's values how each field is written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ..formats import Rule
from ..kb import Field
from .edges import ABBREVIATION, CLIPPED, HAS_NAMES, LEADING, TRAILING
from .values import ITEMS, NAMES, SINGLE, Style

_SAMPLE = 1000  # values a field
_WORD = re.compile(r"[^\W\d_]+")
_WORD_AND_STOP = re.compile(r"([^\W\d_]+)(\.?)")
_SHORTENED = re.compile(r"[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]{1,3}")  # no vowel
_NOT_A_MARK = re.compile(r"[\w\s.,;:()\[\]{}\"'“”‘’]")

# Abbreviations of any subject, which a small KB is unlikely to show.
_ABBREVIATIONS = ("al", "bros", "co", "corp", "dept", "etc", "inc", "jr", "ltd", "sr", "st", "univ")
# Words that stand beside people's names, and that introduce a larger whole.
_ROLES = ("by", "ed.", "eds", "edited by", "editor", "editors", "éd.", "éds", "hg.", "hrsg")
_WITHIN = ("in",)


def sample(field: Field) -> list[str]:
    """Distinct values, evenly spread, since a KB may be sorted."""
    step = -(-len(field.values) // _SAMPLE) or 1
    return [value for value in islice(field.values, 0, None, step) if _has_text(value)]


def learn_style(field: Field, values: Sequence[str], rules: Sequence[Rule]) -> Style:
    cues = [cue.lower() for rule in rules for cue in rule.cues]
    kind = SINGLE if field.repeats < 0.02 else NAMES if _share(values, _is_name) > 0.8 else ITEMS
    if kind == NAMES:
        cues += _ROLES
    # "In" opens ordinary titles and comments too, so the values must look like proper names,
    # and seldom open with a little word. The main people of a record need no introduction.
    proper = _share(values, lambda value: value[0].isupper() and " " in value) > 0.5
    free = _share(values, _opens_with_little_word) > 0.03
    if proper and (field.fill < 0.9 or len(values) >= 50) and not (free and kind != NAMES):
        cues += _WITHIN if kind != NAMES or field.fill < 0.9 else ()
    inner = [word for word in (",", " and ", " & ") if _share(values, _holds(word)) > 0.02]
    return Style(kind, tuple(dict.fromkeys(cues)), tuple(inner) if kind == ITEMS else ())


def learn_edges(values: Sequence[str], style: Style) -> Iterator[tuple[int, str]]:
    """The lexicon's facts about one field."""
    for fact, side in (LEADING, 0), (TRAILING, -1):
        for mark, count in Counter(value[side] for value in values).items():
            if count > 0.02 * len(values) and not _NOT_A_MARK.match(mark):
                yield fact, mark
    if style.kind == NAMES:
        yield HAS_NAMES, ""
    for word in _ABBREVIATIONS + style.cues:
        if len(word) <= 4 and word not in _WITHIN:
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
            if _SHORTENED.fullmatch(word):
                yield ABBREVIATION, word
            for size in range(2, min(len(word) - 2, 7)):
                if size <= 3 or not seen[word[:size].lower(), ""]:
                    yield CLIPPED, word[:size]


def _share(values: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, values)) / max(len(values), 1)


def _has_text(value: str) -> bool:
    return 0 < len(value) <= 300


def _holds(part: str) -> Callable[[str], bool]:
    return lambda value: part in value


def _is_name(value: str) -> bool:
    words = _WORD.findall(value)
    return 2 <= len(words) <= 6 and not (words[0].islower() and words[-1].islower())


def _opens_with_little_word(value: str) -> bool:
    first = value.split(" ", 1)[0]
    return len(first) <= 2 and first.isalpha() and first.istitle()
