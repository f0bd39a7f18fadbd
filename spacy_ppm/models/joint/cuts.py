"""Where records start in running text.

The order of the fields fixes only their cycle. Which field opens or closes a record is settled
here, by the ends of the texts, their line breaks, and how whole the records would be.
"""

from typing import NamedTuple

import numpy as np

from .X import X
from .decoder import CLOSES, END, FIELD, NEXT, Grammar, Lattice
from .observations import GAP, LINE_BREAKS, POSITION, is_tight
from .smoothing import blend, normalize


class Anchor(NamedTuple):
    field: int
    closes: bool  # records end after it, rather than start with it


def find_anchor(chances: np.ndarray, seen: np.ndarray) -> Anchor | None:
    """`chances[word, field]` ends with "no field", whose words are passed over."""
    n_fields = chances.shape[1] - 1
    labels, texts = chances.argmax(1), np.cumsum(seen[:, POSITION] == 0)
    at = np.flatnonzero(labels < n_fields)
    opens = np.diff(texts[at], prepend=0) > 0
    changes = opens | (np.diff(labels[at], prepend=-1) != 0)
    at, opens = at[changes], opens[changes]
    if not len(at):
        return None
    labels, seen = labels[at], seen[at]
    counts = np.bincount(labels, minlength=n_fields)
    line_breaks = seen[:, LINE_BREAKS] > 0
    n_records = np.sort(counts)[-2:].mean()

    def fit(anchor: Anchor) -> float:
        cuts = np.roll(labels == anchor.field, anchor.closes) & ~opens & ~is_tight(seen[:, GAP])
        score = 0.5 * (line_breaks - line_breaks.mean()) @ cuts
        for side in (0, -1):
            edges = np.bincount(labels[np.roll(cuts, side)], minlength=n_fields)
            usual = blend(edges / max(edges.sum(), 1), normalize(counts, 0), 0.05)
            score += np.log(usual[labels[np.roll(opens, side)]]).sum()
        record = np.cumsum(cuts | opens) - 1
        table = np.bincount(record * n_fields + labels, minlength=(record[-1] + 1) * n_fields)
        table = table.reshape(-1, n_fields)
        repeated = np.maximum(table - 1, 0).sum()
        missing = (table == 0).sum(0) @ -np.log(1 - np.minimum((table > 0).mean(0), 0.9))
        if X.debug: print(anchor, round(score, 1), repeated, round(missing), round(score - X.cycle * (2 * repeated + missing) / n_records, 1))
        return score - X.cycle * (2 * repeated + missing) / n_records

    common = np.flatnonzero(counts >= 0.3 * counts.max()).tolist()
    return max((Anchor(field, closes) for field in common for closes in (False, True)), key=fit)


def cut_at_anchor(lattice: Lattice, anchor: Anchor, seen: np.ndarray, settled: np.ndarray) -> Lattice:
    """What to learn from: mostly the anchor's cuts, since the decoder's own would feed on themselves.

    `settled` marks the words before which numbering has already decided.
    """
    arcs, chances = lattice
    moved = arcs.copy()
    at = np.minimum(arcs[:, END], len(seen) - 1)
    is_open = (arcs[:, END] < len(seen)) & (seen[at, POSITION] > 0) & ~settled[at]
    differs = arcs[:, FIELD] != arcs[:, NEXT]
    is_cut = (arcs[:, FIELD if anchor.closes else NEXT] == anchor.field) & differs
    moved[is_open, CLOSES] = (is_cut & ~is_tight(seen[at, GAP]))[is_open]
    kept = differs | ~is_open
    return Lattice(
        np.vstack([moved[kept], arcs]), np.append(chances[kept] * X.force, chances * (1 - X.force))
    )


def favour_anchor(grammar: Grammar, anchor: Anchor) -> None:
    others = X.force2 * (np.arange(len(grammar.reuse) - 1) != anchor.field)
    if anchor.closes:
        grammar.steps[:-1, :-2, -1] -= others
    else:
        grammar.steps[:, -1, :-2] -= others
