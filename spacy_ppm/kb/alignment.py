"""Tell which of a user's fields hold the same kind of value as a starter's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ..names import name_key
from .field import Field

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


def align(
    starter: Mapping[str, Field],
    aliases: Mapping[str, Sequence[str]],
    own: Mapping[str, Field],
) -> dict[tuple[str, ...], str]:
    """The name that each of the starter's fields goes under, in the starter's order.

    A key of several fields means that the user's field holds them in a row.
    """
    theirs = {name: _profile(known) for name, known in starter.items()}
    ours = {name: _profile(known) for name, known in own.items()}
    keys = {name_key(name): name for name in own}
    targets = {name: keys[name_key(name)] for name in starter if name_key(name) in keys}

    # Then aliases, and then values alone: the most alike first, authors before the rarer editors.
    pairs = []
    for target in [target for target in own if target not in targets.values()]:
        key, amounts = name_key(target), _are_amounts(own[target])
        for name, known in starter.items():
            likeness = _likeness(ours[target], name, theirs)
            # Counts of anything look alike, so their names must have something in common too.
            names = [name_key(other) for other in (name, *aliases.get(name, ()))]
            hinted = any(key in other or other in key for other in names)
            if key in names or (likeness >= 1 and (hinted or not amounts)):
                pairs.append((key in names, likeness * (1 + known.fill), name, target))
    for called, _, name, target in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
        # An alias may serve two fields, as a venue is either a journal or a book.
        if name not in targets and (called or target not in targets.values()):
            targets[name] = target

    # A field that is left over may be part of its neighbour's: "12" of "12 Elm Street".
    runs: list[tuple[str, ...]] = [(name,) for name in starter]
    at = 0
    while at < len(runs) - 1:
        pair = runs[at : at + 2]
        found = [(run, targets[name]) for run in pair for name in run if name in targets]
        if len(found) == 1:
            run, target = found[0]
            before = run == pair[1]
            part = starter[pair[0][-1] if before else pair[1][0]]
            usual = _share_with(part, starter[run[0] if before else run[-1]], before)
            if _share_with(part, own[target], before) > usual + 0.5:
                runs[at : at + 2] = [pair[0] + pair[1]]
                continue
        at += 1
    return {run: next((targets[name] for name in run if name in targets), run[0]) for run in runs}


def _sample_words(field: Field) -> Counter[tuple[str, ...]]:
    """Some of its values, as words. Numbers count by their shape, and years apart from others."""
    sample: Counter[tuple[str, ...]] = Counter()
    for value, count in field.sample(_SAMPLE).items():
        folded = _YEAR.sub(_ANY_YEAR, value.casefold().replace("–", "-"))
        sample[tuple(_WORD.findall(_DIGIT.sub("0", folded)))] += count
    return sample


def _profile(field: Field) -> Profile:
    sample = _sample_words(field)
    total = sample.total()
    profile: Profile = Counter()
    for words, count in sample.items():
        for word in words:
            profile[word] += count / total  # type: ignore[assignment]
    return profile


def _share_with(part: Field, whole: Field, at_start: bool) -> float:
    """The share of the whole's values that start, or else end, with a value of the part."""
    known, sample = _sample_words(part), _sample_words(whole)
    found = sum(
        count
        for words, count in sample.items()
        if any(
            (words[:n] if at_start else words[-n:]) in known for n in range(1, min(len(words), 5))
        )
    )
    return found / (sample.total() or 1)


def _are_amounts(field: Field) -> bool:
    """Whether most values are small or round whole numbers, unlike years and codes."""
    values = field.sample(_SAMPLE)
    return 2 * sum(bool(_AMOUNT.fullmatch(value)) for value in values) > len(values)


def _is_number(word: str) -> bool:
    return word[0] == "0" or word == _ANY_YEAR


def _overlap(one: Profile, other: Profile) -> float:
    return (one & other).total() / max(one.total(), other.total(), 1)


def _likeness(profile: Profile, name: str, starter: Mapping[str, Profile]) -> float:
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
