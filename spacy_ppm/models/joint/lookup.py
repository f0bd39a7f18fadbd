"""Rows sorted by an int64 hash, with an index that compiled loops can search at once."""

from typing import NamedTuple

import numpy as np

from ...jit import jit


class Lookup(NamedTuple):
    """Rows `buckets[b]:buckets[b + 1]` hold the keys whose top bits are `b`."""

    keys: np.ndarray
    buckets: np.ndarray
    rows: np.ndarray

    @classmethod
    def build(cls, keys: np.ndarray, rows: np.ndarray) -> "Lookup":
        order = np.argsort(keys, kind="stable")
        size = len(keys) + 1
        buckets = np.searchsorted(bucket.py_func(keys[order], size), np.arange(size + 1))  # type: ignore[attr-defined]
        # A last key that no word has ends every search.
        return cls(np.append(keys[order], 0), buckets.astype(np.int32), rows[order].astype("f4"))


@jit
def bucket(key: int, size: int) -> int:
    return ((key >> 32) + (1 << 31)) * size >> 32


@jit
def find(keys: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The first row with this key, or -1. Rows with the same key follow it."""
    at = bucket(key, len(buckets) - 1)
    for row in range(buckets[at], buckets[at + 1]):
        if keys[row] == key:
            return row
    return -1
