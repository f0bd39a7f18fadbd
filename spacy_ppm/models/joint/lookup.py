"""Rows of numbers under int64 hashes, in a form that compiled loops can search."""

from typing import NamedTuple

import numpy as np

from ...jit import jit


class Lookup(NamedTuple):
    """Sorted keys, cut into even ranges: bucket `b` has rows `buckets[b]:buckets[b + 1]`."""

    keys: np.ndarray
    buckets: np.ndarray
    rows: np.ndarray

    @classmethod
    def build(cls, keys: np.ndarray, rows: np.ndarray) -> "Lookup":
        order = np.argsort(keys, kind="stable")
        size = 2 * len(keys) + 1
        homes = _bucket.py_func(keys[order], size)  # type: ignore[attr-defined]
        buckets = np.searchsorted(homes, np.arange(size + 1)).astype(np.int32)
        # A last key, which no word has, ends every run of equal keys.
        return cls(np.append(keys[order], 0), buckets, rows[order].astype(np.float32))

    @classmethod
    def of_keys(cls, keys: np.ndarray) -> "Lookup":
        return cls.build(keys, np.zeros((len(keys), 0)))


@jit
def _bucket(key: int, size: int) -> int:
    return ((key >> 32) + (1 << 31)) * size >> 32


@jit
def find(keys: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The first row with this key, or -1. Any others follow it."""
    bucket = _bucket(key, len(buckets) - 1)
    row, stop = buckets[bucket], buckets[bucket + 1]
    while row < stop and keys[row] != key:
        row += 1
    return row if row < stop else -1


@jit
def pair_key(first: int, second: int) -> int:
    return first * 31 + 7 ^ second


def pair_keys(keys: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The key of each word in `at` together with the word before it."""
    return pair_key.py_func(keys[at - 1], keys[at])  # type: ignore[attr-defined]


def sum_by_key(keys: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct keys, the sum of each one's rows, and each key's place among them."""
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, sum_rows(places, rows, len(distinct)), places


def sum_rows(places: np.ndarray, rows: np.ndarray, size: int) -> np.ndarray:
    sums = np.zeros((size, int(np.prod(rows.shape[1:]))))
    flat = np.ascontiguousarray(rows, np.float32).reshape(len(rows), sums.shape[1])
    _add_rows(np.ascontiguousarray(places, np.int64), flat, sums)
    return sums.reshape(size, *rows.shape[1:])


@jit
def _add_rows(places: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(places)):
        for j in range(rows.shape[1]):
            sums[places[i], j] += rows[i, j]
