"""The sequential and positional models that are read off a list's labels: eq. 12 to 16.

Record `i` has the labels `labels[offsets[i]:offsets[i + 1]]`, one for each block.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ...spans import NO_FIELD
from ..content import shares
from ..kernels import propagate
from ..method import Settings, State
from .cycles import Cycle

PAPER_SIGMA = 3.0
# Later blocks share the last position, which bounds the size of the kernel's matrix.
MAX_POSITIONS = 500


@dataclass(frozen=True)
class PublishedLayout:
    transitions: np.ndarray  # a_ij. The last row is a record's start, the last column its end.
    positions: np.ndarray  # p_jk, with a row for each position
    sigma: float
    evidence: Sequence[str]
    # For running text: the cycles of JUDIE's first and second discovery.
    split: bool = False
    sketch: Sequence[Cycle] = ()
    cycles: Sequence[Cycle] = ()

    @classmethod
    def estimate(
        cls, transitions: np.ndarray, positions: np.ndarray, settings: Settings
    ) -> "PublishedLayout":
        """Eq. 12 and eq. 2, from counts."""
        sigma = PAPER_SIGMA if settings.sigma is None else settings.sigma
        spread = propagate(positions, settings.kernel, sigma)
        return cls(shares(transitions), shares(spread), sigma, settings.evidence, settings.split)

    def scores(self, labels: np.ndarray, offsets: np.ndarray) -> list[np.ndarray]:
        """Eq. 15 and 16 for each block and field, as far as `evidence` asks for them."""
        found = []
        if "sequence" in self.evidence:
            found.append(self.transitions[:-1].T[_following(labels, offsets)])
        if "position" in self.evidence:
            found.append(self.positions.take(_places(offsets), axis=0, mode="clip"))
        return found

    def to_state(self) -> State:
        return asdict(self)

    def summary(self) -> State:
        transitions, positions = self.transitions.tolist(), self.positions.tolist()
        return {"sigma": self.sigma, "transitions": transitions, "positions": positions}


def count_transitions(labels: np.ndarray, offsets: np.ndarray, fields: int) -> np.ndarray:
    """Unmatched blocks are passed over."""
    # A record's edges have the index -1: the last row and column.
    known = labels != NO_FIELD
    chain = np.append(np.insert(labels[known], np.append(0, known.cumsum())[offsets[:-1]], -1), -1)
    counts = np.zeros((fields + 1, fields + 1))
    np.add.at(counts, (chain[:-1], chain[1:]), 1)
    counts[-1, -1] = 0
    return counts


def count_positions(labels: np.ndarray, offsets: np.ndarray, fields: int) -> np.ndarray:
    """c(t, i), with a row for each position."""
    known, places = labels != NO_FIELD, _places(offsets)
    counts = np.zeros((places.max(initial=0) + 1, fields))
    np.add.at(counts, (places[known], labels[known]), 1)
    return counts


def _places(offsets: np.ndarray) -> np.ndarray:
    places = np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))
    return np.minimum(places, MAX_POSITIONS - 1)


def _following(labels: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The label of the next matched block in the record, or -1 for its end."""
    known = labels != NO_FIELD
    after = np.append(np.flatnonzero(known), len(labels))[known.cumsum()]
    inside = after < np.repeat(offsets[1:], np.diff(offsets))
    return np.where(inside, labels.take(after, mode="clip"), -1)
