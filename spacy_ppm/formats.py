"""Format rules: regular expressions that know a kind of value, and the fields they belong to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from .errors import PPMError
from .kb import Field
from .registry import formats


@dataclass(frozen=True)
class Rule:
    """A kind of value. A match counts only if it starts and ends at the edge of a word."""

    pattern: str  # searched in running text, cue words included
    names: tuple[str, ...] = ()  # the field names that call for this rule
    cues: tuple[str, ...] = ()  # words that announce a value and are no part of it


formats.register("number", func=Rule(r"\d{1,20}(?:[.,]\d{1,20}){0,4}", ("number",)))


def attach_rules(
    fields: Mapping[str, Field], overrides: Mapping[str, str | None]
) -> dict[str, tuple[Rule, ...]]:
    """The rules of every field. An override is a rule's name, a regex, or None for no rule.

    An override for a field that the KB lacks declares that field.
    """
    known = formats.get_all()
    rules = {name: tuple(r for r in known.values() if name in r.names) for name in fields}
    for name, choice in overrides.items():
        try:
            re.compile(choice or "")
        except re.error as error:
            raise PPMError(f"The format of {name!r} is not a valid regex: {error}.") from None
        rules[name] = (known.get(choice, Rule(choice)),) if choice else ()
    return rules
