"""Tell which of a user's fields hold the same kind of value as a starter's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

# How often each word occurs in an average value of a field.
Profile = Counter[str]

_SAMPLE = 2000
_WORD = re.compile(r"[^\W\d_]+|\d+(?:[-./]\d+)*|[^\w\s,.]")
_NAME_GAPS = re.compile(r"[\s_-]")
_DIGIT = re.compile(r"\d")
_SAME_WORDS = 0.35
_SAME_NUMBERS = 0.7  # numbers of any kind look much alike, so they need more
_BETTER_JOINED = 0.08


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """What `Postal Code`, `postal_code` and `postalCode` have in common."""
    return _NAME_GAPS.sub("", name).casefold()


def align(
    starter: Mapping[str, Counter[str]],
    aliases: Mapping[str, Sequence[str]],
    own: Mapping[str, Counter[str]],
) -> dict[tuple[str, ...], str]:
    """The name that each of the starter's fields goes under, in the starter's order.

    A key of several fields means that the user's field holds them in a row.
    """
    theirs = {name: _profile(values) for name, values in starter.items()}
    ours = {name: _profile(values) for name, values in own.items()}
    keys = {name_key(name): name for name in own}
    targets = {name: keys[name_key(name)] for name in starter if name_key(name) in keys}

    # Then aliases, and then values alone, the most alike first.
    pairs = []
    for name in starter:
        called = set(map(name_key, aliases.get(name, ())))
        for target, profile in ours.items():
            likeness = _likeness(profile, name, theirs)
            if name_key(target) in called or likeness >= 1:
                pairs.append((name_key(target) in called, likeness, name, target))
    for *_, name, target in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
        if name not in targets and target not in targets.values():
            targets[name] = target

    # A field that is left over may be part of its neighbour's: "12" of "12 Elm Street".
    runs = [(name,) for name in starter]
    at = 0
    while at < len(runs) - 1:
        pair = runs[at : at + 2]
        found = [(run, targets[name]) for run in pair for name in run if name in targets]
        if len(found) == 1:
            run, target = found[0]
            alone, joined = (
                _overlap(ours[target], sum((theirs[name] for name in names), Counter()))
                for names in (run, pair[0] + pair[1])
            )
            if joined > alone + _BETTER_JOINED:
                runs[at : at + 2] = [pair[0] + pair[1]]
                continue
        at += 1
    return {run: next((targets[name] for name in run if name in targets), run[0]) for run in runs}


def _profile(values: Counter[str]) -> Profile:
    """Numbers count by their shape."""
    sample = dict(islice(values.items(), 0, None, len(values) // _SAMPLE + 1))
    total = sum(sample.values())
    profile: Profile = Counter()
    for value, count in sample.items():
        for word in _WORD.findall(_DIGIT.sub("0", value.casefold())):
            profile[word] += count / total  # type: ignore[assignment]
    return profile


def _overlap(one: Profile, other: Profile) -> float:
    return (one & other).total() / max(one.total(), other.total(), 1)


def _likeness(profile: Profile, name: str, starter: Mapping[str, Profile]) -> float:
    """How well a field of the starter accounts for a profile. From 1 up they are the same kind."""
    size = profile.total() or 1
    if sum(count for word, count in profile.items() if word[0] == "0") > 0.8 * size:
        return _overlap(profile, starter[name]) / _SAME_NUMBERS
    # Each word is shared out among the starter's fields that know it.
    claimed = sum(
        profile[word] * starter[name][word] / sum(other[word] for other in starter.values())
        for word in profile.keys() & starter[name].keys()
    )
    return claimed / size / _SAME_WORDS
