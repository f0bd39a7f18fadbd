"""Tell a list's records from its headings and prose, by naive Bayes."""

from typing import NamedTuple

import numpy as np

from ...jit import jit
from ...spans import NO_FIELD, Spans
from .observations import CASE, COLON, DOT, GLUE, N_GAPS, NEXT_GAP, STOP
from .style import Tables

_SUPPORT_IN_PROSE = 0.1  # how often a heading or a sentence supports a given field
_RECORD_ODDS = 5.0  # nats for a line being a record, before looking at it
# Prose can pass for a title or a name, but its words seldom favour a field by more nats than this.
_MOST_IN_PROSE = 5.5

# A line opens in lower case, with a capital or with neither, and closes with a colon, a full stop
# or neither. These give the class of each case and of each gap.
_OPENINGS = np.array([0, 1, 1, 1, 2])
_CLOSINGS = np.full(N_GAPS, 2)
_CLOSINGS[[COLON, STOP, DOT, GLUE]] = 0, 1, 1, 1
_ENDS_OF_PROSE = np.array([[0.06, 0.9, 0.04], [0.15, 0.3, 0.55]])
# Until a list has been seen, only a colon tells.
_ENDS_OF_RECORDS = _ENDS_OF_PROSE * [[1, 1, 1], [0.02, 1, 1]]
_RARE_ENDS = np.array([[0.01, 0.01, 0.01], [0.001, 0.01, 0.01]])
_PRIOR = 5  # records


class Telltales(NamedTuple):
    """Nats for a line being a record."""

    start: float
    fields: np.ndarray  # for each field that one of its spans supports
    ends: np.ndarray  # [opening or closing, class]


def fit_telltales(fill: np.ndarray, counts: Tables) -> Telltales:
    # A table may have many columns that the lines lack, so before the list is seen only a few
    # fields are counted on.
    expected = fill * min(5 / fill.sum(), 1)
    in_record = np.clip((counts["supported"] + 3 * expected) / (counts["judged"] + 4), 1e-3, 0.97)
    in_record[-1] = _SUPPORT_IN_PROSE  # words in no field tell nothing
    in_prose = np.minimum(in_record, _SUPPORT_IN_PROSE)
    absent = np.log((1 - in_record) / (1 - in_prose))
    seen = counts["line_ends"].sum(1, keepdims=True)
    ends = (counts["line_ends"] + _PRIOR * _ENDS_OF_RECORDS + seen * _RARE_ENDS) / (seen + _PRIOR)
    ends = np.log(ends / _ENDS_OF_PROSE)
    ends[0, 0] = 0  # lower case tells nothing: a list without capitals has prose without them
    return Telltales(absent.sum() + _RECORD_ODDS, np.log(in_record / in_prose) - absent, ends)


@jit
def weigh_line(seen: np.ndarray, first: int, stop: int, support: float, ends: np.ndarray) -> float:
    """What a line's words tell, whatever their fields. They favour those by `support` nats."""
    opening, closing = _OPENINGS[seen[first, CASE]], _CLOSINGS[seen[stop - 1, NEXT_GAP]]
    return ends[0, opening] + ends[1, closing] + max(support - _MOST_IN_PROSE * (stop - first), 0)


def count_support(spans: Spans, supported: np.ndarray, n_fields: int) -> Tables:
    """How many records have support for each field, and how many were looked at."""
    records = np.cumsum(spans.opens_record)
    found = np.unique((records * n_fields + spans.fields)[supported & (spans.fields != NO_FIELD)])
    counts = np.bincount(found % n_fields, minlength=n_fields)
    return {"supported": counts.astype(float), "judged": np.array(float(spans.opens_record.sum()))}


def count_line_ends(seen: np.ndarray, records: np.ndarray) -> Tables:
    """`records` numbers each word's record."""
    firsts = np.diff(records, prepend=-1) != 0
    classes = _OPENINGS[seen[firsts, CASE]], _CLOSINGS[seen[np.roll(firsts, -1), NEXT_GAP]]
    return {"line_ends": np.array([np.bincount(side, minlength=3) for side in classes], float)}
