"""What corrected lines teach, kept without the lines themselves."""

from typing import NamedTuple

import numpy as np

from ...spans import NO_FIELD
from ..method import UNSAVED, State
from .evidence import WordScores
from .field_order import FieldOrder
from .style import Tables, style_of_kb

_SHARE = 0.04  # of the list that one corrected line stands for; all together, at most half
_HABIT = 4.0  # nats of surprise from which corrections show a convention, not a few slips


class Lessons(NamedTuple):
    counts: Tables  # as if from a list with known labels
    words: WordScores
    private: WordScores  # words of one line alone that the KB lacks, which are never saved
    traits: WordScores  # by the keys of sorts of words

    def revise(self, prior: Tables) -> Tables:
        """The examples are the KB of a field that has no other, and show which fields repeat."""
        filled = self.counts["filled"]
        repeats = np.maximum(prior["repeats"], self.counts["repeated"] / (filled + 2))
        is_new = (prior["lengths"].sum(0) == 0) & (filled > 0.5)
        is_new[-1] = False
        if not is_new.any():
            return prior | {"repeats": repeats}
        # Left to the list, such a field would become the home of every unknown word.
        own = style_of_kb(self.counts) | {"fill": filled / (self.counts["records"] + 1)}
        revised = {name: np.where(is_new, table, prior[name]) for name, table in own.items()}
        return prior | revised | {"repeats": repeats}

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
        parts = {"words": self.words, UNSAVED: self.private, "traits": self.traits}
        scores = {name: (part.keys, part.scores) for name, part in parts.items()}
        return {"labels": labels, "counts": self.counts, **scores}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Lessons":
        order, saved = FieldOrder(state["labels"], labels), state["words"]
        private = state.get(UNSAVED, [array[:0] for array in saved])
        parts = (order.words(*part) for part in (saved, private, state["traits"]))
        return cls(order.counts(state["counts"]), *parts)
