"""The sources of a KB, and how their fields merge."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import cycle
from typing import Any

from ..names import name_key
from .alignment import align
from .field import Field, LazyField


@dataclass
class Source:
    """One table, file or starter."""

    fields: dict[str, Field]
    # Only a starter has these: other names for its fields, which yield to the user's.
    aliases: dict[str, list[str]] | None = None
    # And the field that takes a field's words where the user has no column for it. Not saved.
    within: dict[str, str] = field(default_factory=dict)
    # How reading it went. None of this is saved.
    name: str = ""
    records: int = 0
    unreadable: int = 0
    left_out: dict[str, str] = field(default_factory=dict)  # column: why
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class KnowledgeBase:
    sources: tuple[Source, ...] = ()

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The sources' fields, merged by name whatever its case, under the name first typed.

        Starters come last and take the user's names, whenever they were added.
        """
        return _merge_by_name([self._own, *self.starters])

    @cached_property
    def starters(self) -> list[dict[str, Field]]:
        """The fields of each starter, in its own order but under the user's names."""
        return [
            adapt(source.fields, align(source.fields, source.aliases, self._own))
            for source in self.sources
            if source.aliases
        ]

    @cached_property
    def _own(self) -> dict[str, Field]:
        return _merge_by_name([source.fields for source in self.sources if source.aliases is None])

    def to_state(self) -> dict[str, Any]:
        """Plain data that msgpack can hold."""
        return {
            "sources": [
                {
                    "aliases": source.aliases,
                    "fields": [
                        [name, _pack(known.values), known.fill, known.repeats]
                        for name, known in source.fields.items()
                    ],
                }
                for source in self.sources
            ]
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "KnowledgeBase":
        sources = []
        for saved in state["sources"]:
            fields: dict[str, Field] = {
                name: LazyField(partial(_unpack, packed), fill, repeats)
                for name, packed, fill, repeats in saved["fields"]
            }
            sources.append(Source(fields, saved["aliases"]))
        return cls(tuple(sources))


def _pack(values: Counter[str]) -> bytes:
    text = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "surrogatepass")


def _unpack(packed: bytes) -> Counter[str]:
    return Counter(json.loads(packed))


def _merge_by_name(sources: list[dict[str, Field]]) -> dict[str, Field]:
    names: dict[str, str] = {}
    parts: dict[str, list[Field]] = defaultdict(list)
    for fields in sources:
        for name, part in fields.items():
            parts[names.setdefault(name_key(name), name)].append(part)
    return {name: _merge(same) for name, same in parts.items()}


def _merge(parts: list[Field]) -> Field:
    if len(parts) == 1:
        return parts[0]
    fill = sum(part.fill for part in parts) / len(parts)
    return LazyField(partial(add_values, parts), fill, max(part.repeats for part in parts))


def add_values(parts: list[Field]) -> Counter[str]:
    values: Counter[str] = Counter()
    for part in parts:
        values.update(part.values)
    return values


def adapt(starter: Mapping[str, Field], targets: Mapping[tuple[str, ...], str]) -> dict[str, Field]:
    """A starter's fields under the user's names, joined where one of the user's holds several."""
    parts: dict[str, list[Field]] = defaultdict(list)
    for run, name in targets.items():
        parts[name].append(_join([starter[part] for part in run]))
    return {name: _merge(same) for name, same in parts.items()}


def _join(run: list[Field]) -> Field:
    """Values such as "12 Elm Street", from a field of numbers and one of streets."""
    if len(run) == 1:
        return run[0]
    columns = [list(part.values.elements()) for part in run]
    rows = zip(range(max(map(len, columns))), *map(cycle, columns), strict=False)
    return Field(Counter(" ".join(row[1:]) for row in rows), max(part.fill for part in run))
