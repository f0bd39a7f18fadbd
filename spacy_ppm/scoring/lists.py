"""Score labels against gold ones by their character offsets, so that tokenization plays no part."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..words import scan
from .tally import Tally


class Labelling(NamedTuple):
    """One text's fields as (start, end, label) and, for running text, records as (start, end)."""

    spans: Sequence[tuple[int, int, str]]
    records: Sequence[tuple[int, int]] | None = None


def score(
    examples: Iterable[tuple[str, Labelling, Labelling]],
    fields: Collection[str] | None = None,
    fold: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Score (text, gold, predicted) triples. With no examples there are no figures.

    - `word_p`, `word_r`, `word_f` and `word_per_type`: each word with its label.
    - `field_p`, `field_r`, `field_f`: each run of words with one label, right at both ends.
    - `line_acc`: the share of texts with no wrong word.
    - `record_p`, `record_r`, `record_f`, if the gold has records: right at both ends.

    `fold` renames labels on both sides. Then those outside `fields` count as no field.
    """
    words, runs, records = Tally(), Tally(), Tally()
    per_field: dict[str, Tally] = defaultdict(Tally)
    lines: Counter[bool] = Counter()
    for text, *sides in examples:
        starts = scan([text]).starts.tolist()
        wanted, given = (_word_labels(starts, side, fields, fold or {}) for side in sides)
        lines[wanted == given] += 1
        runs.add(_runs(wanted), _runs(given))
        for label in {*wanted, *given}:
            if label:
                both = [{i for i, x in enumerate(side) if x == label} for side in (wanted, given)]
                words.add(*both)
                per_field[label].add(*both)
        if sides[0].records is not None:
            records.add(*(_records(starts, side) for side in sides))
    if not lines:
        return {}
    return {
        **words.figures("word_"),
        "word_per_type": {label: per_field[label].figures() for label in sorted(per_field)},
        **runs.figures("field_"),
        "line_acc": lines[True] / lines.total(),
        **(records.figures("record_") if records.wanted else {}),
    }


def _word_labels(
    starts: list[int], side: Labelling, fields: Collection[str] | None, fold: Mapping[str, str]
) -> list[str]:
    """A word takes the label of the span that holds its first character, or else ""."""
    labels = [""] * len(starts)
    for start, end, label in side.spans:
        label = fold.get(label, label)
        if fields is None or label in fields:
            for word in range(bisect_left(starts, start), bisect_left(starts, end)):
                labels[word] = label
    return labels


def _runs(labels: list[str]) -> set[tuple[int, int, str]]:
    found, first = set(), 0
    for label, run in groupby(labels):
        end = first + len(list(run))
        if label:
            found.add((first, end, label))
        first = end
    return found


def _records(starts: list[int], side: Labelling) -> set[tuple[int, int]]:
    edges = ((bisect_left(starts, a), bisect_left(starts, b)) for a, b in side.records or ())
    return {(first, end) for first, end in edges if first < end}
