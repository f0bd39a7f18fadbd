"""Choose each field's rule, by the user's word, the field's name or its values."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from ..errors import PPMError
from ..kb import Field
from ..names import name_key
from ..registry import formats
from ..words import join
from .builtin import RULES
from .rule import Rule, find

_SAMPLE = 100  # distinct values a field
_LONGEST = 200  # characters a value
# The share of a field's letters and digits that a rule must match, with and without its name.
_FIT_IF_NAMED = 0.4
_FIT_ALONE = 0.8
_NUMERIC = 0.3  # and the share of digits from which a field competes for any number
_NAME_PART = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")
_PLAIN_WORDS = re.compile(r"[^\W\d][\w -]*")

for _name, _rule in RULES.items():
    formats.register(_name, func=_rule)


def attach_rules(
    fields: Mapping[str, Field], overrides: Mapping[str, str | None]
) -> dict[str, tuple[Rule, ...]]:
    """The rules of every field. An override is a rule's name, a regex, or None for no rule.

    An override for a field that the KB lacks declares that field.
    """
    # Users' rules go first, so that they win ties.
    known = dict(sorted(formats.get_all().items(), key=lambda item: item[0] in RULES))
    for name, rule in known.items():
        if not isinstance(rule, Rule):
            raise PPMError(f"The format registered as {name!r} must be a spacy_ppm.formats.Rule.")

    typed = {name_key(name): name for name in fields}
    chosen = {
        typed.get(name_key(name), name): (_resolve(name, choice, known),) if choice else ()
        for name, choice in overrides.items()
        if choice or name_key(name) in typed
    }
    samples = {
        name: [value[:_LONGEST] for value in field.sample(_SAMPLE)]
        for name, field in fields.items()
    }
    numeric = [name for name, values in samples.items() if _is_numeric(values)]
    return {
        name: () if name in chosen else _choose(name, values, known, numeric == [name])
        for name, values in samples.items()
    } | chosen


def _resolve(field: str, choice: str, known: Mapping[str, Rule]) -> Rule:
    if not isinstance(choice, str):
        raise PPMError(f"The format of {field!r} must be a rule's name or a regex, as a string.")
    if choice in known:
        return known[choice]
    if _PLAIN_WORDS.fullmatch(choice):
        called = {alias: name for name, rule in known.items() for alias in (*rule.names, name)}
        near = get_close_matches(name_key(choice), called, 1)
        hint = f"did you mean {called[near[0]]!r}" if near else f"is it one of {', '.join(known)}"
        raise PPMError(
            f"The format of {field!r}, {choice!r}, is no rule's name: {hint}, "
            f"or the regex '(?:{choice})'?"
        )
    rule = Rule(choice)
    try:
        re.compile(choice)
        find(rule, "")
    except (re.error, OverflowError) as error:
        raise PPMError(f"The format of {field!r} is not a valid regex: {error}.") from None
    return rule


def _choose(
    name: str, values: Sequence[str], known: Mapping[str, Rule], only_numeric: bool
) -> tuple[Rule, ...]:
    """The rule that the name calls for, unless the values contradict it; else one that they fit."""
    parts = _NAME_PART.findall(name)
    # The whole name speaks before its parts, and "phone" before "number" in "phone number".
    for keys in {name_key(name)}, set(map(name_key, parts)):
        named = [rule for rule in known.values() if keys & set(map(name_key, rule.names))]
        if named and not values:
            return (min(reversed(named), key=lambda rule: rule.broad),)  # later is more general
        if best := _best(named, values, _FIT_IF_NAMED, announce=True):
            return best
    narrow = [rule for rule in known.values() if only_numeric or not rule.broad]
    return _best(narrow, values, _FIT_ALONE, announce=False)


def _best(
    rules: Sequence[Rule], values: Sequence[str], least: float, announce: bool
) -> tuple[Rule, ...]:
    """The first of the rules that fit about as well as any."""
    fits = [_fit(rule, values, announce) for rule in rules]
    enough = max(least, max(fits, default=0) - 0.02)
    return tuple(rule for rule, fit in zip(rules, fits, strict=True) if fit >= enough)[:1]


def _fit(rule: Rule, values: Sequence[str], announce: bool) -> float:
    """The share of the values' letters and digits that the rule matches."""
    size = _size("".join(values))
    # A column of volumes holds "12", where a line would say "vol. 12".
    cue = f"{rule.cues[0]} " if announce and rule.announced and rule.cues else ""
    text = join([cue + value for value in values])
    matches = (text[start:end].removeprefix(cue) for start, end in find(rule, text).tolist())
    return _size("".join(matches)) / max(size, 1)


def _size(text: str) -> int:
    return sum(map(str.isalnum, text))


def _is_numeric(values: Sequence[str]) -> bool:
    text = "".join(values)
    return sum(map(str.isnumeric, text)) > _NUMERIC * _size(text)
