"""The proximity-based positional model over a line's words, with sigma chosen from the list."""

import numpy as np

from ..kernels import propagate
from ..method import Settings
from .smoothing import blend, normalize

_SIGMAS = (0.0, 0.5, 1.0, 2.0, 3.0, 5.0, 8.0)
_PRIOR = 10  # words


def fit_positions(halves: np.ndarray, settings: Settings) -> tuple[float, np.ndarray, np.ndarray]:
    """Sigma, p(field | position), and its ratio to p(field), from counts [half, position, field].

    The chosen sigma is the one under which each half of the list best predicts the other.
    """
    counts = halves.sum(0)
    overall = normalize(counts.sum(0) + 1, 0)

    def smooth(table: np.ndarray, sigma: float) -> np.ndarray:
        return normalize(propagate(table, settings.kernel, sigma) + _PRIOR * overall, -1)

    def held_out(sigma: float) -> float:
        return float((halves[::-1] * np.log(smooth(halves, sigma))).sum())

    sigma = max(_SIGMAS, key=held_out) if settings.sigma is None else settings.sigma
    chances = smooth(counts, sigma)
    return sigma, chances, blend(chances / overall, 1, 0.1)
