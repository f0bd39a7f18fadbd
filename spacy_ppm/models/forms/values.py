"""What a text box's values look like, so that one that was never submitted can be recognized."""

from collections.abc import Iterator

import numpy as np

from ...kb import Field
from .background import KIND_SHARES, Background
from .counts import Counts
from .lookup import MOST_TOKENS
from .tokens import CAPITALIZED, EDGE, KIND_COUNT, WIDE_SPACE, WORD, Tokens, mix

_SAMPLE = 50_000  # distinct values
_LITTLE = 0.1  # the count of what was never seen
_PLAIN_GAP, _OTHER_GAP = 0.8, 0.03  # in any text: the chance of no symbol, and of each symbol
_BROKEN_LINE = -3.0  # log odds that a value goes on past a line break or a wide space
_NEVER = -1e3


class ValueModel:
    """A value is its length, its words, which of them open and close it, and the gaps between."""

    def __init__(self, field: Field) -> None:
        sample = field.sample(_SAMPLE)
        tokens = Tokens(list(sample))
        is_word = tokens.kinds != EDGE
        # New values are more like the rare ones than like the commonest.
        value_weights = np.sqrt(np.fromiter(sample.values(), float))
        weights = np.append(value_weights, 0)[tokens.texts] * is_word
        opens, closes = ~np.roll(is_word, 1), ~np.roll(is_word, -1)

        # Each table has three columns: anywhere in a value, as its first word, and as its last.
        roles = np.stack([weights, weights * opens, weights * closes], axis=1)
        self._words = Counts.of(tokens.keys[is_word], roles[is_word])
        self._kinds = np.zeros((KIND_COUNT, 3))
        np.add.at(self._kinds, tokens.kinds, roles)
        self._totals = roles.sum(axis=0) + (2, 1, 1)
        _, distinct = np.unique(tokens.keys, return_index=True)
        self._new = np.bincount(tokens.kinds[distinct], minlength=KIND_COUNT) + _LITTLE

        sizes = np.minimum(np.diff(tokens.edges) - 1, MOST_TOKENS)
        self.longest = int(sizes.max(initial=0))
        most = min(self.longest + 1, MOST_TOKENS) if self.longest else MOST_TOKENS // 3
        lengths = np.bincount(sizes, value_weights, most + 1) + 3 * _LITTLE
        self._lengths = np.log(lengths / lengths.sum())

        inner = weights * ~opens
        self._gaps = Counts.of(np.concatenate(_gap_keys(tokens)), np.tile(inner, 2))
        self._gaps_after = np.bincount(np.roll(tokens.kinds, 1), inner, KIND_COUNT)
        cases = np.bincount(tokens.cases, weights * (tokens.kinds <= WORD), 4)
        # Submissions that are all in lower case say nothing of how texts write them.
        self._cases = cases * cases[CAPITALIZED:].any()

    def uses(self, tokens: Tokens) -> np.ndarray:
        """How often a value holds each token."""
        return self._words.rows[self._words.find(tokens.keys), 0] / self._totals[1]

    def cases(self, background: Background) -> np.ndarray:
        """The share of its words in each letter case."""
        counts = self._cases + background.cases * (1 + 0.03 * self._cases.sum())
        return counts / counts.sum()

    def score(
        self, tokens: Tokens, background: Background, chances: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For runs of 1, 2... tokens from each start: log p(run | field) / p(run | `chances`)."""
        words, kinds = self._words.get(tokens.keys), self._kinds[tokens.kinds]
        new = self._new[tokens.kinds]
        of_kind = kinds[:, 0] + _LITTLE * KIND_SHARES[tokens.kinds]
        of_kind /= self._kinds[:, 0].sum() + _LITTLE
        # Witten-Bell: a new word is any of the batch's different words, so rare ones gain.
        in_kind = (words[:, 0] + new * background.chances_if_new(tokens)) / (kinds[:, 0] + new)
        fits = np.where(tokens.kinds == EDGE, _NEVER, np.log(of_kind * in_kind / chances))

        usual = self._totals[1:] / self._totals[0]
        at_ends = (words[:, 1:] + (kinds[:, 1:] + usual) / (kinds[:, :1] + 1)) / (words[:, :1] + 1)
        opens, closes = np.log(at_ends / usual).T
        follows, goes_on = np.log((1 - at_ends) / (1 - usual)).T
        steps = fits + self._score_gaps(tokens) + follows + np.roll(goes_on, 1)
        runs = fits + opens
        for size, length in enumerate(self._lengths[1 : len(tokens)], 1):
            yield runs + closes[size - 1 :] + length
            runs = runs[:-1] + steps[size:]

    def _score_gaps(self, tokens: Tokens) -> np.ndarray:
        anywhere, after_kind = map(self._gaps.get, _gap_keys(tokens))
        usual = np.where(tokens.first_symbols == 0, _PLAIN_GAP, _OTHER_GAP)
        chance = (anywhere + usual) / (self._gaps_after.sum() + 1)
        chance = (after_kind + 3 * chance) / (np.roll(self._gaps_after[tokens.kinds], 1) + 3)
        return np.log(chance / usual) + _BROKEN_LINE * (tokens.spaces >= WIDE_SPACE)


def _gap_keys(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    return mix(tokens.first_symbols), mix(tokens.first_symbols, np.roll(tokens.kinds, 1))
