"""What corrected lines teach, kept without the lines themselves."""

from typing import NamedTuple

import numpy as np

from ...names import name_key
from ...spans import NO_FIELD
from ..method import UNSAVED, State
from .evidence import WordScores
from .style import Tables

_SHARE = 0.04  # of the list that one corrected line stands for; all together, at most half
_HABIT = 4.0  # nats of surprise from which corrections show a convention, not a few slips
# Which axes of each table of counts run over the fields, where it is not just the last.
_FIELD_AXES: dict[str, tuple[int, ...]] = {
    "steps": (1, 2),
    "could_repeat": (0, 1),
    "mistaken": (0, 1),
}
_FIELD_AXES |= dict.fromkeys(("records", "judged", "line_breaks"), ())


class Lessons(NamedTuple):
    counts: Tables  # as if from a list with known labels
    words: WordScores
    private: WordScores  # words of one line alone that the KB lacks, which are never saved

    def added_to(self, counts: Tables) -> Tables:
        share = min(_SHARE, 0.5 / max(float(self.counts["records"]), 1))
        times = max(share * float(counts["records"]), 1)
        return {name: table + times * self.counts[name] for name, table in counts.items()}

    def renames(self) -> dict[int, int]:
        """A field that no example has, and that they all correct to one other, or to none."""
        mistaken, is_used = self.counts["mistaken"][:-1], self.counts["filled"][:-1] > 0.5
        is_habit = (mistaken.max(1) > np.maximum(_HABIT, 0.8 * mistaken.sum(1))) & ~is_used
        right = np.append(np.arange(len(mistaken)), NO_FIELD)[mistaken.argmax(1)]
        return {int(field): int(right[field]) for field in np.flatnonzero(is_habit)}

    def to_state(self, labels: tuple[str, ...]) -> State:
        words, private = ((part.keys, part.scores) for part in (self.words, self.private))
        return {"labels": labels, "counts": self.counts, "words": words, UNSAVED: private}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Lessons":
        """Fields may have come, gone or moved since. "No field" and a record's edge stay last."""
        then = [name_key(label) for label in state["labels"]]
        order = [then.index(key) if (key := name_key(label)) in then else -1 for label in labels]

        def reorder(table: np.ndarray, axes: tuple[int, ...] = (-1,)) -> np.ndarray:
            for axis in axes:
                table = np.moveaxis(table, axis, 0)
                padded = np.concatenate([table, np.zeros_like(table[:1])])
                table = np.moveaxis(padded[[*order, *range(len(then), len(table))]], 0, axis)
            return table

        counts = {k: reorder(v, _FIELD_AXES.get(k, (-1,))) for k, v in state["counts"].items()}
        saved = state["words"]
        parts = saved, state.get(UNSAVED, [array[:0] for array in saved])
        return cls(counts, *(WordScores(keys, reorder(scores)) for keys, scores in parts))
