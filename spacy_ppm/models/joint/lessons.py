"""What corrected lines teach, kept without the lines themselves."""

from typing import NamedTuple

import numpy as np

from ..method import UNSAVED, State
from .evidence import WordScores
from .style import Tables

_SHARE = 0.04  # of the list that one corrected line stands for; all together, at most half
# Which axes of each table of counts run over the fields, where it is not just the last.
_FIELD_AXES: dict[str, tuple[int, ...]] = {"steps": (1, 2), "could_repeat": (0, 1)}
_FIELD_AXES |= dict.fromkeys(("records", "judged", "line_breaks"), ())


class Lessons(NamedTuple):
    counts: Tables  # as if from a list with known labels
    words: WordScores
    private: WordScores  # words of one line alone that the KB lacks, which are never saved

    def added_to(self, counts: Tables) -> Tables:
        share = min(_SHARE, 0.5 / max(float(self.counts["records"]), 1))
        times = max(share * float(counts["records"]), 1)
        return {
            name: table + self.counts[name] * (1 if name == "leaning" else times)
            for name, table in counts.items()
        }

    def to_state(self, labels: tuple[str, ...]) -> State:
        words, private = ((part.keys, part.scores) for part in (self.words, self.private))
        return {"labels": labels, "counts": self.counts, "words": words, UNSAVED: private}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Lessons":
        """Fields may have come, gone or moved since. "No field" and a record's edge stay last."""
        then = [label.casefold() for label in state["labels"]]
        order = [then.index(key) if (key := label.casefold()) in then else -1 for label in labels]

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
