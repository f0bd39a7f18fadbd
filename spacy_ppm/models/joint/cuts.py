"""Where records start in running text.

The order of the fields fixes only their cycle. Which field opens or closes a record is settled
here, by the ends of the texts, their line breaks, and how whole the records would be.
"""

from typing import NamedTuple

import numpy as np

from ...words import Words
from .decoder import CLOSES, END, FIELD, NEXT, Grammar, Lattice
from .observations import CLOSING, GAP, LINE_BREAKS, OPENING, POSITION, is_tight
from .smoothing import blend, normalize

_NUMBERED = 12.0  # nats for a break before a list number, and against one after it
_UNLIKELY = 6.0  # against one in brackets, or with no space
_UNANCHORED = 5.0  # against one that is not at the anchor
_LONGEST_ASIDE = 30  # words
_WHOLENESS = 2.5  # what one flaw in every record counts, against the nats from the texts' ends


class Anchor(NamedTuple):
    field: int
    closes: bool  # records end after it, rather than start with it


def break_odds(words: Words, seen: np.ndarray, numbering: np.ndarray) -> np.ndarray:
    """What speaks for or against a record break before each word, whatever the layout."""
    gaps = seen[:, GAP]
    is_bracket = (gaps == OPENING) | (gaps == CLOSING)
    brackets = np.flatnonzero(is_bracket)
    is_aside = (gaps[brackets[:-1]] == OPENING) & (gaps[brackets[1:]] == CLOSING)
    is_aside &= np.diff(brackets) < _LONGEST_ASIDE
    in_aside = np.r_[False, is_aside, False][np.cumsum(is_bracket)] & ~is_bracket
    odds = -_UNLIKELY * (is_tight(gaps) | in_aside)
    numbers = np.searchsorted(words.starts, numbering[:, 0])
    odds[numbers[numbers + 1 < len(odds)] + 1] = -_NUMBERED
    odds[numbers] = _NUMBERED
    return odds


def find_anchor(chances: np.ndarray, seen: np.ndarray, odds: np.ndarray) -> Anchor | None:
    """`chances[word, field]` ends with "no field", whose words are passed over."""
    n_fields = chances.shape[1] - 1
    firsts = seen[:, POSITION] == 0
    text_ends = chances[firsts, :-1], chances[np.roll(firsts, -1), :-1]
    likeliest = chances.argmax(1)
    at = np.flatnonzero(likeliest < n_fields)
    opens = np.diff(np.cumsum(firsts)[at], prepend=0) > 0
    changes = opens | (np.diff(likeliest[at], prepend=-1) != 0)
    at, opens = at[changes], opens[changes]
    if not len(at):
        return None
    labels, line_breaks = likeliest[at], seen[at, LINE_BREAKS] > 0
    counts = np.bincount(labels, minlength=n_fields)
    wrapping = (line_breaks.sum() + 1) / (len(at) + 2)
    by_line_break = np.where(line_breaks, np.log(0.9 / wrapping), np.log(0.1 / (1 - wrapping)))

    def fit(anchor: Anchor) -> float:
        cuts = np.roll(labels == anchor.field, anchor.closes) & ~opens & (odds[at] >= 0)
        # Line breaks speak only if they fall at nearly every cut. Wrapping puts them anywhere.
        score = max(by_line_break @ cuts, 0)
        for side, ends in enumerate(text_ends):
            edges = np.bincount(labels[np.roll(cuts, -side)], minlength=n_fields)
            usual = blend(edges / max(edges.sum(), 1), normalize(counts, 0), 0.05)
            score += np.log(ends @ usual + 1e-3).sum()
        # All else being equal, a table's first column opens its records.
        score += (labels[cuts] == 0).sum() / max(cuts.sum(), 1)
        records = np.cumsum(cuts | opens) - 1
        table = np.bincount(records * n_fields + labels, minlength=(records[-1] + 1) * n_fields)
        table = table.reshape(-1, n_fields)
        repeated = np.maximum(table - 1, 0).sum()
        missing = (table == 0).sum(0) @ -np.log(1 - np.minimum((table > 0).mean(0), 0.9))
        return score - _WHOLENESS * (2 * repeated + missing) / len(table)

    common = np.flatnonzero(counts >= 0.3 * counts.max()).tolist()
    return max((Anchor(field, closes) for field in common for closes in (False, True)), key=fit)


def cut_at_anchor(lattice: Lattice, anchor: Anchor, seen: np.ndarray, odds: np.ndarray) -> Lattice:
    """What to learn from: mostly the anchor's cuts, as the decoder's would feed on themselves.

    Where numbering has decided, the decoder's stand.
    """
    arcs, chances = lattice
    at = np.minimum(arcs[:, END], len(seen) - 1)
    is_open = (arcs[:, END] < len(seen)) & (seen[at, POSITION] > 0) & (abs(odds[at]) < _NUMBERED)
    differs = arcs[:, FIELD] != arcs[:, NEXT]
    is_cut = (arcs[:, FIELD if anchor.closes else NEXT] == anchor.field) & (odds[at] == 0)
    moved = arcs.copy()
    moved[is_open, CLOSES] = is_cut[is_open]
    kept = differs | ~is_open
    return Lattice(np.vstack([moved[kept], arcs]), np.append(0.9 * chances[kept], 0.1 * chances))


def favour_anchor(grammar: Grammar, anchor: Anchor) -> None:
    others = _UNANCHORED * (np.arange(len(grammar.reuse) - 1) != anchor.field)
    if anchor.closes:
        grammar.steps[:-1, :-2, -1] -= others
    else:
        grammar.steps[:, -1, :-2] -= others


def free_ends(grammar: Grammar) -> Grammar:
    """Let texts start and end with any field, so that they testify without prejudice."""
    steps = grammar.steps.copy()
    steps[-1] = 0
    steps[-1, -1, -2] = -3  # to start with words in no field
    return grammar._replace(steps=steps)
