"""The proximity-based positional model: Huynh and Zhou, eq. 1 to 8."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..errors import PPMError
from ..registry import kernels

# A kernel takes the distances |i - j| and a sigma above 0, and gives weights from 0 to 1.


@kernels.register("gaussian")
def gaussian(distance: np.ndarray, sigma: float) -> np.ndarray:
    return np.exp(-(distance**2) / (2 * sigma**2))


@kernels.register("triangle")
def triangle(distance: np.ndarray, sigma: float) -> np.ndarray:
    return np.maximum(1 - distance / sigma, 0)


@kernels.register("cosine")
def cosine(distance: np.ndarray, sigma: float) -> np.ndarray:
    return np.where(distance <= sigma, (1 + np.cos(distance * np.pi / sigma)) / 2, 0)


@kernels.register("circle")
def circle(distance: np.ndarray, sigma: float) -> np.ndarray:
    return np.sqrt(np.maximum(1 - (distance / sigma) ** 2, 0))


@kernels.register("rectangle")
def rectangle(distance: np.ndarray, sigma: float) -> np.ndarray:
    return (distance <= sigma).astype(float)


def propagate(counts: np.ndarray, kernel: str, sigma: float) -> np.ndarray:
    """Eq. 1: spread `counts[position, label]` over nearby positions. Sigma 0 keeps them fixed."""
    weigh = find_kernel(kernel)
    if sigma == 0:
        return counts.astype(float)
    positions = np.arange(counts.shape[-2], dtype=float)
    return weigh(np.abs(positions[:, None] - positions), sigma) @ counts


@cache  # the registry reads every package's entry points on each look-up
def find_kernel(name: str) -> Callable[[np.ndarray, float], np.ndarray]:
    known = kernels.get_all()
    if name not in known:
        choices = ", ".join(sorted(known))
        raise PPMError(f"There is no kernel called {name!r}: choose one of {choices}.")
    return known[name]
