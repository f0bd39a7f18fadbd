"""How common each word is in the batch, against which a field's liking for it is measured."""

from typing import NamedTuple

import numpy as np

from .counts import Counts
from .tokens import KIND_COUNT, WORD, Tokens, mix

# Before any text is seen: each kind's share of the tokens, and how many different ones it has.
KIND_SHARES = np.array([10, 50, 300, 550, 5, 5, 20, 20, 10, 10, 5, 5, 2, 2]) / 1000
_KIND_SIZES = np.array([1, 26, 100, 1e4, 200, 200, 10, 100, 1000, 2000, 1e4, 1e4, 1e4, 1e4])
_CASE_COUNTS = np.array([2, 73, 20, 5])
_PRIOR_TOKENS = 1000  # what those guesses are worth
# The batch holds the values too: a word that is commoner than this may be so because of them.
_COMMON = 0.001


def in_several_texts(keys: np.ndarray, texts: np.ndarray) -> Counts:
    """How many texts hold each key. Those of one text alone are left out, and so never saved."""
    _, once = np.unique(mix(keys, texts), return_index=True)
    distinct, counts = np.unique(keys[once], return_counts=True)
    return Counts(distinct[counts > 1], np.append(counts[counts > 1], 0))


def chance_unseen(tokens: Tokens) -> np.ndarray:
    """Each token's chance, from its kind alone."""
    return (KIND_SHARES / _KIND_SIZES)[tokens.kinds]


class Background(NamedTuple):
    words: Counts
    total: int  # of tokens, each counted once a text
    kind_sizes: np.ndarray  # how many different tokens each kind has
    cases: np.ndarray  # the share of words in each letter case

    @classmethod
    def of(cls, tokens: Tokens) -> "Background":
        total = len(np.unique(mix(tokens.keys, tokens.texts)))
        _, distinct = np.unique(tokens.keys, return_index=True)
        sizes = np.bincount(tokens.kinds[distinct], minlength=KIND_COUNT)
        cases = _CASE_COUNTS + np.bincount(tokens.cases, tokens.kinds <= WORD, len(_CASE_COUNTS))
        return cls(in_several_texts(tokens.keys, tokens.texts), total, sizes, cases / cases.sum())

    @property
    def doubt(self) -> float:
        """From 1 with no batch, to 0 with a large one."""
        return _PRIOR_TOKENS / (self.total + _PRIOR_TOKENS)

    def chances(self, tokens: Tokens) -> np.ndarray:
        seen = np.clip(self.words.get(tokens.keys), 1 - self.doubt, max(_COMMON * self.total, 1))
        return self._smooth(seen, chance_unseen(tokens))

    def chances_if_new(self, tokens: Tokens) -> np.ndarray:
        """A token's chance among the different ones of its kind, each being as likely."""
        rarest = self._smooth(1 - self.doubt, KIND_SHARES / _KIND_SIZES)
        return (rarest / self._smooth(self.kind_sizes, KIND_SHARES))[tokens.kinds]

    def _smooth(self, seen: np.ndarray | float, guess: np.ndarray) -> np.ndarray:
        prior = _PRIOR_TOKENS * self.doubt
        return (seen + prior * guess) / (self.total + prior)
