"""Exact lookup: where a text spells a submitted value or one of a control's options."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...forms.controls import Control
from ...kb import Field
from ..content import expand
from .spellings import PART, REMOTE, label_uses, spellings
from .tokens import EDGE, LOWERCASE, Tokens, keys_of

MOST_TOKENS = 24  # in one value
_FILTER_BITS = 20


class Entries(NamedTuple):
    """Spellings, and what each stands for."""

    keys: np.ndarray
    fields: np.ndarray
    values: np.ndarray
    strengths: np.ndarray  # how sure the spelling is
    shares: np.ndarray  # of the submissions that fill the control, those with this value
    is_code: np.ndarray  # such as "M" or "OR", which in lower case is just a word


class Matches(NamedTuple):
    first: np.ndarray
    end: np.ndarray
    entries: Entries


class Lookup:
    def __init__(self, controls: Sequence[Control], fields: Sequence[Field]) -> None:
        uses = label_uses(controls)
        parts = [
            _options(index, control, field, uses) if control.options else _values(index, field)
            for index, (control, field) in enumerate(zip(controls, fields, strict=True))
        ]
        entries = Entries(*map(np.concatenate, zip(*parts, strict=True)))
        # Of a control's spellings that are alike, the surest counts.
        order = np.lexsort((-entries.strengths, entries.fields, entries.keys))
        keys, owners = entries.keys[order], entries.fields[order]
        new = (np.diff(keys, prepend=0) != 0) | (np.diff(owners, prepend=-1) != 0)
        self._entries = Entries(*(column[order[new & (keys != 0)]] for column in entries))
        # Rules out most runs of tokens without a search.
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[self._entries.keys >> 64 - _FILTER_BITS] = True

    def find(self, tokens: Tokens) -> Matches:
        """Every match but those inside a longer one, as "Nintendo" is in "Nintendo Switch"."""
        first, end = self._sift(tokens)
        keys, known = tokens.key(first, end), self._entries.keys
        rows, owners = expand(known.searchsorted(keys), known.searchsorted(keys, "right"))
        first, end = first[owners], end[owners]
        entries = Entries(*(column[rows] for column in self._entries))
        entries.strengths[entries.is_code & (tokens.cases[first] == LOWERCASE)] *= REMOTE

        sure = entries.strengths >= PART
        reach = np.zeros(len(tokens), np.int64)
        np.maximum.at(reach, first[sure], end[sure])
        reach = np.maximum.accumulate(reach)
        outer = (reach[first] <= end) & (reach[first - 1] < end)
        return Matches(first[outer], end[outer], Entries(*(column[outer] for column in entries)))

    def _sift(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        words = np.flatnonzero(tokens.kinds != EDGE)
        room = np.minimum(tokens.text_sizes - tokens.places, MOST_TOKENS)[words]
        parts = [(words[:0], words[:0])]
        for at in range(0, len(words), 2048):  # a piece at a time stays in the cache
            starts = words[at : at + 2048]
            last, owners = expand(starts, starts + room[at : at + 2048])
            first, end = starts[owners], last + 1
            likely = self._filter[tokens.key(first, end) >> 64 - _FILTER_BITS]
            parts.append((first[likely], end[likely]))
        first, end = map(np.concatenate, zip(*parts, strict=True))
        return first, end


def _filled(field: Field) -> float:
    """About how many submissions have a value."""
    return field.values.total() / (1 + field.repeats)


def _options(index: int, control: Control, field: Field, uses: Counter[str]) -> Entries:
    rows = [("", 0, 0.0), *spellings(control, uses)]
    texts, options, strengths = zip(*rows, strict=True)
    counts = np.array([sum(field.values[x] for x in set(option)) for option in control.options])
    shares = (counts + 1) / (_filled(field) + 1)
    return Entries(
        keys_of(texts),
        np.full(len(rows), index),
        np.array(options),
        np.array(strengths),
        shares[list(options)],
        np.array([len(text) <= 2 and text.isupper() for text in texts]),
    )


def _values(index: int, field: Field) -> Entries:
    keys, owners = np.unique(keys_of(list(field.values)), return_inverse=True)
    counts = np.bincount(owners, list(field.values.values()), len(keys))
    # Ney's discount: where most values came once, as prices do, a match may well be chance.
    once, twice = np.sum(counts == 1), np.sum(counts == 2)
    shares = (counts - once / (once + 2 * twice + 1)) / max(_filled(field), 1)
    size = len(keys)
    return Entries(keys, np.full(size, index), keys, np.ones(size), shares, np.zeros(size, bool))
