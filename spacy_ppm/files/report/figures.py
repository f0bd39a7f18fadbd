"""What the report says of the layout and of the KB."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...kb import Field
from ...models.method import State
from ...words import NUMBER, join, scan
from .tally import Tally

_MAX_POSITIONS = 24


class Coverage(NamedTuple):
    field: str
    values: int  # distinct ones in the KB
    lines: float  # the share that have the field
    known: float | None  # the share of the words found in it that its KB values hold
    unknown: list[str]  # the commonest other words


class LayoutView(NamedTuple):
    sigma: float | None
    order: list[str]  # the likeliest way from a record's start to its end
    successors: dict[str, list[tuple[str | None, float]]]  # None is the end of the record
    positions: dict[str, list[float]]  # p(field | position)


def describe_layout(summary: State, labels: Sequence[str], found: Container[str]) -> LayoutView:
    """Fields that no line has are left out."""
    transitions = np.array(summary["transitions"], float)
    positions = np.array(summary["positions"], float)[:_MAX_POSITIONS]
    used = [field for field, label in enumerate(labels) if label in found]
    edge = len(transitions) - 1

    path: list[int] = []
    while free := [field for field in used if field not in path]:
        chances = transitions[path[-1] if path else edge]
        best = max(free, key=chances.__getitem__)
        if path and chances[edge] > chances[free].sum():
            break
        path.append(best)

    used = path + [field for field in used if field not in path]
    successors = {}
    for field in used:
        chances = transitions[field]
        likeliest = sorted([*used, edge], key=chances.__getitem__, reverse=True)[:3]
        successors[labels[field]] = [
            (None if after == edge else labels[after], chances[after])
            for after in likeliest
            if chances[after] >= 0.05
        ]
    heat = {labels[field]: positions[:, field].tolist() for field in used if len(positions)}
    return LayoutView(summary["sigma"], [labels[field] for field in path], successors, heat)


def coverage(names: Sequence[str], fields: Mapping[str, Field], tally: Tally) -> list[Coverage]:
    found: dict[str, list[str]] = defaultdict(list)
    for values_by_field in tally.sample:
        for name, value in values_by_field.items():
            found[name] += [value] if isinstance(value, str) else value

    rows = []
    for name in names:
        values = fields.get(name, Field()).values
        words, text = scan(found[name]), join(found[name])
        known, rest = np.zeros(len(words.keys), bool), iter(values)
        while not known.all() and (some := list(islice(rest, 50_000))):
            known |= np.isin(words.keys, scan(some).keys)
        new = ~known & (words.shapes != NUMBER) & (words.ends - words.starts > 1)
        unknown = Counter(
            text[a:b] for a, b in zip(words.starts[new], words.ends[new], strict=True)
        )
        rows.append(
            Coverage(
                name,
                len(values),
                tally.filled[name] / max(tally.lines, 1),
                float(known.mean()) if len(known) else None,
                [word[:30] for word, _ in unknown.most_common(4)],
            )
        )
    return sorted(rows, key=lambda row: -row.lines)
