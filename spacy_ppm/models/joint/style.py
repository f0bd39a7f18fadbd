"""How each field is written: tables over words' forms and gaps, from the KB and then the list."""

from collections.abc import Mapping
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from . import observations as o
from .decoder import ANY, FIRST, INNER, LAST
from .lookup import sum_rows
from .smoothing import adapt, blend, normalize, tether

Tables = dict[str, np.ndarray]


class Table(NamedTuple):
    """p(outcome | contexts, field). Each role names the observations that index it."""

    shape: tuple[int, ...]
    roles: Mapping[int, tuple[int, ...]]


TABLES = {
    "kind": Table(
        (o.N_GAPS, o.N_KINDS, 2, o.N_KINDS),
        {FIRST: (o.ZERO, o.ZERO, o.ZERO, o.KIND), INNER: (o.GAP, o.PRIOR_KIND, o.ONE, o.KIND)},
    ),
    "case": Table(
        (o.N_GAPS, o.N_CASES, 2, 3, o.N_CASES),
        {
            FIRST: (o.ZERO, o.ZERO, o.ZERO, o.GROUP, o.CASE),
            INNER: (o.GAP, o.PRIOR_CASE, o.ONE, o.GROUP, o.CASE),
        },
    ),
    "affix": Table((o.N_KINDS, o.N_AFFIXES), {ANY: (o.KIND, o.AFFIX)}),
    "inner_gap": Table((o.N_SORTS, o.N_GAPS), {INNER: (o.PRIOR_SORT, o.GAP)}),
    "end_gap": Table((o.N_SORTS, 2, o.N_GAPS), {LAST: (o.SORT, o.IS_LAST, o.NEXT_GAP)}),
    "position": Table((2, o.N_POSITIONS), {ANY: (o.HALF, o.POSITION)}),
}

# How many sightings each prior is worth.
_KB_PRIOR, _CASE_PRIOR, _END_PRIOR = 2, 1.2, 5

# What is usual in any list, where the KB can't tell.
_KINDS = np.array([48, 7, 5, 1, 10, 10, 6, 8, 3, 2]) / 100
_CASES = normalize(np.array([[40, 40, 15, 5, 0], [40, 60, 0, 0, 0], [0, 0, 0, 0, 1]]) + 1e-7, 1)
_GAPS_WITHIN, _GAPS_BETWEEN = normalize(
    np.array(
        [
            (10, 0.5),  # AND
            (3, 40),  # QUOTE
            (10, 50),  # OPENING
            (5, 50),  # CLOSING
            (5, 50),  # DIVIDER
            (10, 30),  # COLON
            (40, 280),  # COMMA
            (40, 120),  # STOP
            (20, 25),  # SLASH
            (60, 5),  # HYPHEN
            (20, 3),  # DOT
            (20, 2),  # GLUE
            (27, 40),  # EMPTY
            (640, 335),  # BLANK
            (100, 15),  # BOND
        ]
    )
).T[:, :, None]


def _lay_out() -> np.ndarray:
    """For compiled loops, which see all tables as one: each role's first row and its indices."""
    plan = []
    sizes = [prod(table.shape) for table in TABLES.values()]
    for table, base in zip(TABLES.values(), accumulate([0, *sizes]), strict=False):
        padding = 5 - len(table.shape)
        for role, columns in table.roles.items():
            plan.append([role, base, *[o.ZERO] * padding, *columns, *[1] * padding, *table.shape])
    return np.array(plan)


PLAN = _lay_out()


def count_style(seen: np.ndarray, roles: np.ndarray) -> Tables:
    """`roles[role, word, field]` is the chance that the word has that role in that field."""
    counts = {}
    for name, (shape, indices) in TABLES.items():
        rows = (np.ravel_multi_index(seen.T[list(at)], shape) for at in indices.values())
        sums = (
            sum_rows(at, roles[role], prod(shape)) for role, at in zip(indices, rows, strict=True)
        )
        counts[name] = np.reshape(sum(sums), (*shape, -1))
    return counts


def style_of_kb(counts: Tables) -> Tables:
    """A list may write its values in other ways, so nothing is ruled out."""

    def own_and_pooled(name: str, kept: int = 0) -> tuple[np.ndarray, np.ndarray]:
        flat = normalize(np.ones((counts[name].shape[-2], 1)))
        pooled = adapt(flat, counts[name].sum(-1, keepdims=True), _KB_PRIOR, kept)
        return adapt(pooled, counts[name], _KB_PRIOR, kept), pooled

    kind, pooled = own_and_pooled("kind")
    pooled = blend(pooled, _KINDS[:, None], 0.5)
    kind[..., -1] = _KINDS
    # Initials for names, or longer numbers, surprise less than digits for letters.
    is_number = np.arange(o.N_KINDS) >= o.VULGAR_FRACTION
    siblings = normalize((is_number[:, None] == is_number) * pooled)
    kind = blend(kind, siblings @ kind, np.where(is_number, 0.1, 0.3)[:, None])
    kind = blend(kind, pooled, 0.02)

    case, pooled = own_and_pooled("case", kept=1)
    case = blend(case, blend(pooled, _CASES[:, :, None], 0.5), 0.5)

    affix, pooled = own_and_pooled("affix")
    affix[..., -1:] = blend(pooled, 1 / o.N_AFFIXES, 0.3)

    # The KB has no bonds, so its blanks are shared out.
    gaps = counts["inner_gap"].copy()
    gaps[:, o.BLANK :] = gaps[:, o.BLANK, None] * normalize(_GAPS_WITHIN[o.BLANK :])
    gaps = blend(adapt(_GAPS_WITHIN, gaps, _KB_PRIOR), _GAPS_WITHIN, 0.2)
    return {"kind": kind, "case": case, "affix": blend(affix, pooled, 0.02), "inner_gap": gaps}


def style_of_list(prior: Tables, counts: Tables, drift: float) -> Tables:
    """Probabilities for all tables but the position's."""
    style = {
        name: tether(adapt(prior[name], counts[name], strength), prior[name], drift)
        for name, strength in (("kind", 25), ("affix", 25), ("inner_gap", 10))
    }
    # Case and separators are the list's own, so here a field is tied to the other fields instead.
    pooled = counts["case"].sum(-1, keepdims=True)
    usual = adapt(prior["case"].mean(-1, keepdims=True), pooled, _CASE_PRIOR, kept=1)
    style["case"] = blend(adapt(prior["case"], counts["case"], _CASE_PRIOR, 1), usual, 0.1)
    usual = adapt(_GAPS_BETWEEN, counts["end_gap"].sum(-1, keepdims=True), _END_PRIOR, kept=1)
    style["end_gap"] = blend(adapt(usual, counts["end_gap"], _END_PRIOR, 1), usual, 0.25)
    return style


def stack(scores: Tables) -> np.ndarray:
    """All tables as one, in the order of PLAN."""
    n_fields = scores["kind"].shape[-1]
    full = (np.broadcast_to(scores[name], (*t.shape, n_fields)) for name, t in TABLES.items())
    return np.concatenate([table.reshape(-1, n_fields) for table in full], dtype=np.float32)
