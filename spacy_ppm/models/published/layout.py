"""The sequential and positional models that are read off a list's labels: eq. 12 to 16."""

from dataclasses import asdict, dataclass

import numpy as np

from ...spans import NO_FIELD
from ..content import shares
from ..kernels import propagate
from ..method import Settings, State

PAPER_SIGMA = 3.0
# Later blocks share the last position, which bounds the size of the kernel's matrix.
MAX_POSITIONS = 500


@dataclass(frozen=True)
class PublishedLayout:
    transitions: np.ndarray  # a_ij. The last row is a record's start, the last column its end.
    positions: np.ndarray  # p_jk, a row for each position
    sigma: float
    evidence: tuple[str, ...]
    split: bool

    @classmethod
    def count(
        cls, labels: np.ndarray, offsets: np.ndarray, size: int, settings: Settings
    ) -> "PublishedLayout":
        """Record `i` has the labels `labels[offsets[i]:offsets[i + 1]]`, of `size` fields."""
        before, after, places = _neighbours(labels, offsets, size)
        known = labels != NO_FIELD
        steps = np.zeros((size + 1, size + 1))
        np.add.at(
            steps, (before[known & (before != NO_FIELD)], labels[known & (before != NO_FIELD)]), 1
        )
        np.add.at(steps, (labels[known & (after == size)], size), 1)
        counts = np.zeros((places.max(initial=0) + 1, size))
        np.add.at(counts, (places[known], labels[known]), 1)
        sigma = PAPER_SIGMA if settings.sigma is None else settings.sigma
        positions = shares(propagate(counts, settings.kernel, sigma))
        return cls(shares(steps), positions, sigma, settings.evidence, settings.split)

    def scores(self, labels: np.ndarray, offsets: np.ndarray) -> list[np.ndarray]:
        """Eq. 15 and 16 for each block and field, as far as `evidence` asks for them."""
        size = self.positions.shape[1]
        before, after, places = _neighbours(labels, offsets, size)
        found = []
        if "sequence" in self.evidence:
            found.append(self.transitions[before, :size] * (before != NO_FIELD)[:, None])
        if "position" in self.evidence:
            found.append(self.positions.take(places, axis=0, mode="clip"))
        return found

    def to_state(self) -> State:
        return asdict(self)

    def summary(self) -> State:
        transitions, positions = self.transitions.tolist(), self.positions.tolist()
        return {"sigma": self.sigma, "transitions": transitions, "positions": positions}


def _neighbours(labels: np.ndarray, offsets: np.ndarray, edge: int) -> tuple[np.ndarray, ...]:
    """The label before and after each block, `edge` at a record's ends, and the block's position."""
    places = np.arange(len(labels)) - np.repeat(offsets[:-1], np.diff(offsets))
    before = np.where(places == 0, edge, np.roll(labels, 1))
    after = np.where(np.roll(places, -1) == 0, edge, np.roll(labels, -1))
    return before, after, np.minimum(places, MAX_POSITIONS - 1)
