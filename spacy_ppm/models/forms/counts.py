"""Numbers looked up by key."""

from typing import NamedTuple

import numpy as np


class Counts(NamedTuple):
    """`rows[i]` belongs to `keys[i]`, and the last row, of zeros, to every other key."""

    keys: np.ndarray  # sorted
    rows: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, rows: np.ndarray) -> "Counts":
        """The sum of each key's rows."""
        distinct, owners = np.unique(keys, return_inverse=True)
        sums = np.zeros((len(distinct) + 1, *rows.shape[1:]))
        np.add.at(sums, owners, rows)
        return cls(distinct, sums)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The row number of each key."""
        at = self.keys.searchsorted(keys)
        if len(self.keys):
            at[self.keys.take(at, mode="clip") != keys] = len(self.keys)
        return at

    def get(self, keys: np.ndarray) -> np.ndarray:
        return self.rows[self.find(keys)]
