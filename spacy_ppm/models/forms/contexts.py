"""Learn from a batch which words and marks stand around each control's values."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .counts import Counts
from .method import Mentions
from .tokens import EDGE, LINE_BREAK, NO_SPACE, WIDE_SPACE, WORD, Tokens, mix

_ANYWHERE = np.zeros(1, np.int64)  # the key of the context that every token has
_SMOOTHING = 5.0  # mentions
_DISTRUST = 8.0  # log odds that a context loses for each unit of its values' oddness


class Chain(NamedTuple):
    """For each token, keys of ever narrower contexts: a mark, then the word beside it too..."""

    levels: list[np.ndarray]
    is_after: bool = False  # it describes the token after a mention, and not its first

    def places(self, mentions: Mentions) -> np.ndarray:
        return mentions.end if self.is_after else mentions.first


class Contexts:
    """What comes before a mention, what comes after it, and what opens its line."""

    def __init__(self, tokens: Tokens, tags: np.ndarray, common: np.ndarray) -> None:
        """`tags` is the control whose known value a token is in, or -1.

        Only `common` words count as themselves, so that no other word is ever saved.
        """
        words = np.where(common & (tokens.kinds <= WORD), tokens.keys, tokens.kinds)
        classes = np.where(tags >= 0, tags, mix(tokens.cases, tokens.kinds == EDGE))
        tight, breaks = tokens.spaces == NO_SPACE, tokens.spaces == LINE_BREAK
        before = mix(0, tokens.last_symbols, tight, breaks)
        after = mix(1, tokens.first_symbols, tight, tokens.spaces >= WIDE_SPACE)
        at = np.arange(len(tokens))
        heads = np.maximum.accumulate(at * (breaks | (tokens.places == 1)))
        further = np.roll(words, 2) * (tokens.places > 1)  # never a word of the text before
        left = before, np.roll(classes, 1), np.roll(words, 1), further
        self._chains = [
            Chain(list(accumulate(left, mix))),
            Chain(list(accumulate((after, classes, words), mix)), is_after=True),
            Chain([mix(2, np.where(heads == at, 0, words[heads]))]),
        ]
        self._size = len(tokens)
        self._counts: Counts | None = None

    def score(self, weights: Counts, mentions: Mentions) -> np.ndarray:
        """Log p(context | control) / p(context)."""
        scores = weights.get(_ANYWHERE)[0, mentions.fields]
        for chain in self._chains if len(weights.keys) else ():
            places = chain.places(mentions)
            for keys in chain.levels:
                scores += weights.rows[weights.find(keys)[places], mentions.fields]
        return scores

    def learn(self, chosen: Mentions, oddness: np.ndarray, fields: int) -> Counts:
        """The weights that `score` sums, from mentions that count by their scores."""
        if self._counts is None:
            every = np.concatenate([keys for chain in self._chains for keys in chain.levels])
            self._counts = Counts(*np.unique(every, return_counts=True))
        counts = self._counts
        parts = [
            part
            for chain in self._chains
            for part in self._learn_chain(chain, counts, chosen, oddness, fields)
        ]
        keys, rows = map(np.concatenate, zip(*parts, strict=True))
        telling = (np.abs(rows) > 1e-6).any(axis=1)
        return Counts.of(keys[telling], rows[telling])

    def _learn_chain(
        self, chain: Chain, counts: Counts, chosen: Mentions, oddness: np.ndarray, fields: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each level backs off to the one before. Rows of one key add up."""

        def table(rows: np.ndarray, size: int, weights: np.ndarray) -> np.ndarray:
            cells = np.bincount(rows * fields + chosen.fields, weights, size * fields)
            return cells.reshape(size, fields)

        wide_keys, wide_rows = _ANYWHERE, np.zeros(len(chosen.first), np.int64)
        wide_counts, wide_mass = np.array([self._size]), table(wide_rows, 1, chosen.scores)
        wide_odd = table(wide_rows, 1, chosen.scores * oddness) / (wide_mass + 1)
        for level in chain.levels:
            keys, some, rows = np.unique(level[chain.places(chosen)], True, True)
            parents, seen = wide_rows[some], counts.get(keys)
            mass = table(rows, len(keys), chosen.scores)

            # A context proves itself only by several values: its commonest one backs off.
            _, same = np.unique(mix(rows, chosen.fields, chosen.values), return_inverse=True)
            lone = np.zeros_like(mass)
            np.maximum.at(lone, (rows, chosen.fields), np.bincount(same, chosen.scores)[same])
            left_over = np.full(wide_mass.shape, _SMOOTHING)
            np.add.at(left_over, parents, lone)
            shares = (seen / wide_counts[parents])[:, None]
            weights = np.log1p((mass - lone) / shares / left_over[parents])

            odd = table(rows, len(keys), chosen.scores * oddness)
            odd = (odd + _SMOOTHING * wide_odd[parents]) / (mass + _SMOOTHING)
            yield keys, weights - _DISTRUST * (odd - wide_odd[parents]) * (mass > lone)

            yield wide_keys, np.log(left_over / (wide_mass + _SMOOTHING))
            wide_keys, wide_rows, wide_counts, wide_mass, wide_odd = keys, rows, seen, mass, odd
