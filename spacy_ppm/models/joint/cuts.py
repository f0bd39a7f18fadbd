"""Where records start in running text.

The order of the fields fixes only their cycle. Which field opens or closes a record is settled
here, by the ends of the texts, their line breaks, and how whole the records would be.
"""

from typing import NamedTuple

import numpy as np

from ...words import Words
from .decoder import CLOSES, END, FIELD, NEXT, Grammar, Lattice
from .observations import CLOSING, COMMA, GAP, LINE_BREAKS, OPENING, POSITION, is_tight
from .smoothing import blend, normalize

_NUMBERED = 12.0  # nats for a break before a list number, and against one between two
_UNLIKELY = 6.0  # against one in brackets, or with no space
_UNANCHORED = 5.0  # against one that is not at the anchor
_LONGEST_ASIDE = 30  # words
_LONGEST_RECORD = 300
_AT_LINE_BREAKS = 6.0  # for an anchor whose cuts fall there, and again at blank lines
_WHOLENESS = 2.5  # what one flaw in every record counts, against the nats from the texts' ends


class Anchor(NamedTuple):
    field: int
    closes: bool  # records end after it, rather than start with it


# For texts in which no field marks the records, since each has a line or a paragraph to itself.
_BY_LINE_BREAKS = {Anchor(-2, False): 2, Anchor(-1, False): 1}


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
    for number, size in zip(numbers, np.diff(numbers, append=len(odds)), strict=True):
        odds[number : number + size if size < _LONGEST_RECORD else number + 2] = -_NUMBERED
    odds[numbers] = _NUMBERED
    return odds


def find_anchor(
    chances: np.ndarray,
    unprejudiced: np.ndarray,
    seen: np.ndarray,
    odds: np.ndarray,
    fill: np.ndarray,
) -> Anchor | None:
    """`chances[word, field]` ends with "no field", whose words are passed over."""
    n_fields = chances.shape[1] - 1
    firsts = seen[:, POSITION] == 0
    text_ends = unprejudiced[firsts, :-1], unprejudiced[np.roll(firsts, -1), :-1]
    likeliest = chances.argmax(1)
    at = np.flatnonzero(likeliest < n_fields)
    if not len(at):
        return None
    labels, line_breaks = likeliest[at], seen[at, LINE_BREAKS]
    opens = np.diff(np.cumsum(firsts)[at], prepend=0) > 0
    changes = opens | (np.diff(labels, prepend=-1) != 0)
    counts = np.bincount(labels[changes], minlength=n_fields)

    def cuts_of(anchor: Anchor) -> np.ndarray:
        is_anchor = np.roll(labels == anchor.field, anchor.closes)
        return is_anchor & changes & ~opens & (odds[at] >= 0)

    def flaws(cuts: np.ndarray, usual: np.ndarray | None = None) -> float:
        """Per record: fields that it repeats, and fields that it lacks though most have them."""
        records = np.cumsum(cuts | opens) - 1
        cells = (records * n_fields + labels)[cuts | changes]
        table = np.bincount(cells, minlength=(records[-1] + 1) * n_fields).reshape(-1, n_fields)
        usual = (table > 0).mean(0) if usual is None else usual
        missing = (table == 0).sum(0) @ -np.log(1 - np.minimum(usual, 0.9))
        return (2 * np.maximum(table - 1, 0).sum() + missing) / len(table)

    def fit(anchor: Anchor) -> float:
        cuts = cuts_of(anchor)
        # Line breaks speak only if they fall at nearly every cut. Wrapping puts them anywhere.
        score = _AT_LINE_BREAKS * sum(_mostly(line_breaks[cuts] >= n) for n in (1, 2))
        for side, ends in enumerate(text_ends):
            edges = np.bincount(labels[np.roll(cuts, -side)], minlength=n_fields)
            usual = blend(edges / max(edges.sum(), 1), normalize(counts, 0), 0.05)
            score += np.log(ends @ usual + 1e-3).sum()
        # All else being equal, records follow the table's columns, and no mere comma parts them.
        back = (np.roll(labels, 1) - labels) / n_fields - (seen[at, GAP] == COMMA)
        score += 1.5 * back[cuts].sum() / max(cuts.sum(), 1)
        return score - _WHOLENESS * flaws(cuts)

    common = np.flatnonzero(counts >= 0.3 * counts.max()).tolist()
    best = max((Anchor(field, closes) for field in common for closes in (False, True)), key=fit)
    cuts = cuts_of(best)
    for anchor, least in _BY_LINE_BREAKS.items():
        is_whole = flaws(line_breaks >= least, fill) < flaws(cuts, fill) + 1
        agree = _mostly(line_breaks[cuts] >= least) or _mostly(cuts[line_breaks >= least])
        if is_whole and agree:
            return anchor
    return best


def _mostly(flags: np.ndarray) -> bool:
    return bool(flags.sum() > 0.7 * len(flags))


def cut_at_anchor(lattice: Lattice, anchor: Anchor, seen: np.ndarray, odds: np.ndarray) -> Lattice:
    """What to learn from: mostly the anchor's cuts, as the decoder's would feed on themselves.

    Where numbering has decided, the decoder's stand.
    """
    if anchor in _BY_LINE_BREAKS:
        return lattice
    arcs, chances = lattice
    at = np.minimum(arcs[:, END], len(seen) - 1)
    is_open = (arcs[:, END] < len(seen)) & (seen[at, POSITION] > 0) & (abs(odds[at]) < _NUMBERED)
    differs = arcs[:, FIELD] != arcs[:, NEXT]
    is_cut = (arcs[:, FIELD if anchor.closes else NEXT] == anchor.field) & (odds[at] == 0)
    moved = arcs.copy()
    moved[is_open, CLOSES] = is_cut[is_open]
    kept = differs | ~is_open
    return Lattice(np.vstack([moved[kept], arcs]), np.append(0.9 * chances[kept], 0.1 * chances))


def favour_anchor(grammar: Grammar, breaks: np.ndarray, anchor: Anchor) -> None:
    """`breaks` scores a record break by its line breaks."""
    others = _UNANCHORED * (np.arange(len(grammar.reuse) - 1) != anchor.field)
    if anchor in _BY_LINE_BREAKS:
        breaks += np.where(np.arange(3) >= _BY_LINE_BREAKS[anchor], _UNANCHORED, -_UNANCHORED)
    elif anchor.closes:
        grammar.steps[:-1, :-2, -1] -= others
    else:
        grammar.steps[:, -1, :-2] -= others


def without_prejudice(grammar: Grammar, breaks: np.ndarray) -> tuple[Grammar, np.ndarray]:
    """Let texts start and end with any field, and records lack any at no cost.

    Otherwise the words at a text's ends would be read so as to suit the present anchor.
    """
    steps = grammar.steps.copy()
    steps[-1] = 0
    steps[-1, -1, -2] = -3  # to start with words in no field
    return grammar._replace(steps=steps, due=0 * grammar.due), breaks - breaks[0]
