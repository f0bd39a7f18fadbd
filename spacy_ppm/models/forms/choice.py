"""Choose among scored mentions: values compete for a control, and controls for a span."""

from typing import NamedTuple

import numpy as np

from ..content import expand
from .method import Mentions
from .tokens import Tokens, mix

LEAST_ODDS = 0.5  # for a value to be entered
_HOPELESS = -5.0  # log odds
_SURE = 50.0  # and those past which more means nothing
_NEARLY_AS_GOOD = 0.02  # of the best value's odds


class Choice(NamedTuple):
    """Every mention of each chosen value, the best first."""

    indices: np.ndarray
    odds: np.ndarray
    value_odds: np.ndarray  # summed over the value's mentions
    chances: np.ndarray  # that the value is right
    is_best: np.ndarray  # of its value's mentions


def choose(tokens: Tokens, mentions: Mentions, several: np.ndarray, repeats: np.ndarray) -> Choice:
    """The scores are log odds. Per control: whether it takes `several` values, or how often."""
    live = np.flatnonzero(mentions.scores > _HOPELESS)
    mentions = mentions.take(live)
    _, slots = np.unique(mix(tokens.texts[mentions.first], mentions.fields), return_inverse=True)
    _, values = np.unique(mix(slots, mentions.values), return_inverse=True)
    exclusive = ~several[mentions.fields]
    odds = _share_spans(mentions, slots, values, exclusive)
    value_odds = _sums(values, odds)
    chances = value_odds / (1 + np.where(exclusive, _sums(slots, odds), value_odds))

    order = np.lexsort((-odds, -value_odds))
    columns = mentions.first, mentions.end, mentions.fields, slots, values, odds, value_odds
    takes_all, shares, keys = several.tolist(), repeats.tolist(), tokens.keys
    taken = bytearray(len(tokens))
    entered: dict[int, tuple[float, set[int]]] = {}  # per slot: its best odds, and its words
    chosen: set[int] = set()
    kept, is_best = [], []
    for at, first, end, field, slot, value, own, total in zip(
        order.tolist(), *(column[order].tolist() for column in columns), strict=True
    ):
        is_new = value not in chosen
        if is_new and slot in entered and not takes_all[field]:
            # A further value must be nearly as good, and not another spelling of the same.
            best, words = entered[slot]
            if total * shares[field] < max(1, _NEARLY_AS_GOOD * best):
                continue
            if words.intersection(keys[first:end].tolist()):
                continue
        if any(taken[first:end]):
            continue
        if is_new:
            chosen.add(value)
            entered.setdefault(slot, (total, set()))[1].update(keys[first:end].tolist())
        # A further mention of a value may be another control's: "2 bed, 2 bath".
        if total > LEAST_ODDS if is_new else own > 1:
            taken[first:end] = b"\1" * (end - first)
        kept.append(at)
        is_best.append(is_new)
    return Choice(live[kept], odds[kept], value_odds[kept], chances[kept], np.array(is_best, bool))


def _sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each item, the sum of its group."""
    return np.bincount(groups, values)[groups]


def _share_spans(
    mentions: Mentions, slots: np.ndarray, values: np.ndarray, exclusive: np.ndarray
) -> np.ndarray:
    """Odds, less where another control wants the same tokens and has nothing else as good."""
    odds = np.exp(np.minimum(mentions.scores, _SURE))
    if not len(odds):
        return odds
    words, owners = expand(mentions.first, mentions.end)
    _, cells = np.unique(mix(words, mentions.fields[owners]), return_inverse=True)
    here = np.maximum(_sums(values, odds)[owners], _sums(cells, odds[owners]))
    elsewhere = np.maximum(_sums(slots, odds)[owners] - here, 0) * exclusive[owners]
    claims = odds[owners] / (1 + elsewhere)
    rivals = np.maximum(_sums(words, claims) - _sums(cells, claims), 0)
    return odds / (1 + np.maximum.reduceat(rivals, np.flatnonzero(np.diff(owners, prepend=-1))))
