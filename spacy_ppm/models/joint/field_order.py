"""Carry saved tables over to a model whose fields have come, gone or moved since."""

from collections.abc import Sequence

import numpy as np

from ...names import name_key
from .evidence import WordScores
from .style import Tables

# Which axes of each table of counts run over the fields, where it is not just the last.
_FIELD_AXES: dict[str, tuple[int, ...]] = {
    "steps": (1, 2),
    "could_repeat": (0, 1),
    "mistaken": (0, 1),
}
_FIELD_AXES |= dict.fromkeys(("records", "judged", "line_breaks", "forms"), ())


class FieldOrder:
    """A new field starts from zeros. "No field" and a record's edge stay last."""

    def __init__(self, then: Sequence[str], now: Sequence[str]) -> None:
        places = {name_key(label): place for place, label in enumerate(then)}
        self._sources = [places.get(name_key(label), -1) for label in now]
        self._n_then = len(then)

    def place_of(self, field: int) -> int | None:
        return self._sources.index(field) if field in self._sources else None

    def counts(self, counts: Tables) -> Tables:
        return {name: self._move(t, _FIELD_AXES.get(name, (-1,))) for name, t in counts.items()}

    def words(self, keys: np.ndarray, scores: np.ndarray) -> WordScores:
        return WordScores(keys, self._move(scores, (-1,)))

    def _move(self, table: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
        for axis in axes:
            table = np.moveaxis(table, axis, 0)
            padded = np.concatenate([table, np.zeros_like(table[:1])])
            table = np.moveaxis(padded[[*self._sources, *range(self._n_then, len(table))]], 0, axis)
        return table
