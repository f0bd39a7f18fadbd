"""The knowledge base: known values per field, merged from any number of sources."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass
class Field:
    """What is known of one field."""

    values: Counter[str] = field(default_factory=Counter)
    fill: float = 1.0  # the share of records that have it
    repeats: float = 0.0  # of those, the share that have several values


@dataclass
class Source:
    """One table, file or starter."""

    fields: dict[str, Field]

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Sequence[str]]]) -> "Source":
        """A bag of values is a series of records with one field each."""
        values: dict[str, Counter[str]] = defaultdict(Counter)
        filled: Counter[str] = Counter()
        repeated: Counter[str] = Counter()
        for record in records:
            for name, items in record.items():
                if items:
                    values[name].update(items)
                    filled[name] += 1
                    repeated[name] += len(items) > 1
        most = max(filled.values(), default=1)
        return cls({k: Field(values[k], n / most, repeated[k] / n) for k, n in filled.items()})


@dataclass(frozen=True)
class KnowledgeBase:
    sources: tuple[Source, ...] = ()

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The sources' fields, merged by name whatever its case, under the name first typed."""
        names: dict[str, str] = {}
        parts: dict[str, list[Field]] = defaultdict(list)
        for source in self.sources:
            for name, part in source.fields.items():
                parts[names.setdefault(name.casefold(), name)].append(part)
        return {name: _merge(same) for name, same in parts.items()}


def _merge(parts: list[Field]) -> Field:
    if len(parts) == 1:
        return parts[0]
    return Field(
        sum((part.values for part in parts), Counter()),
        sum(part.fill for part in parts) / len(parts),
        max(part.repeats for part in parts),
    )
