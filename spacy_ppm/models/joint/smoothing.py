"""Turn counts into probabilities. Tables are laid out as [*contexts, outcome, field]."""

import numpy as np


def normalize(table: np.ndarray, axis: int = -2) -> np.ndarray:
    return table / table.sum(axis, keepdims=True)


def blend(table: np.ndarray, other: np.ndarray | float, share: np.ndarray | float) -> np.ndarray:
    return (1 - share) * table + share * other


def adapt(prior: np.ndarray, counts: np.ndarray, strength: float, kept: int = 0) -> np.ndarray:
    """Move `prior`, which is worth `strength` sightings, towards `counts`.

    A context with few counts learns from wider ones: those left by dropping its leading axes,
    down to the last `kept`.
    """
    totals = counts.sum(-2, keepdims=True)
    for depth in range(counts.ndim - 2 - kept, 0, -1):
        wider = tuple(range(depth))
        expected = (prior * (totals + 1e-6)).sum(wider)
        extra = strength * normalize(expected)
        prior = normalize(prior * ((counts.sum(wider) + extra) / (expected + extra)))
    return (counts + strength * prior) / (totals + strength)


def tether(table: np.ndarray, prior: np.ndarray, drift: float) -> np.ndarray:
    """Go only part of the way from the KB to the list, except for "no field", which has no KB."""
    power = np.append(np.full(table.shape[-1] - 1, drift), 1)
    return normalize(prior * (table / prior) ** power)
