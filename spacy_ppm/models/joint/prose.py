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
_USUAL = 3.0  # the nats of a field that some 70% of records support
_PART_ODDS = 1.0

# A line's form: it opens in lower case, with a capital or with neither; closes with a colon, a full
# stop or neither; and has one field at most, two, or more. These give the classes.
_OPENINGS = np.array([0, 1, 1, 1, 2])
_CLOSINGS = np.full(N_GAPS, 2)
_CLOSINGS[[COLON, STOP, DOT, GLUE]] = 0, 1, 1, 1
_SIZES = np.array([0, 0, 1, 2])
_FORMS_OF_PROSE = np.array([[0.06, 0.9, 0.04], [0.15, 0.3, 0.55], [0.7, 0.22, 0.08]])
# Until a list has been seen, only a colon tells.
_FORMS_OF_RECORDS = _FORMS_OF_PROSE * [[1, 1, 1], [0.02, 1, 1], [1, 1, 1]]
_RARE_FORMS = np.array([[0.01, 0.01, 0.01], [0.001, 0.01, 0.01], [0.01, 0.01, 0.01]])
_PRIOR = 5  # records


class Telltales(NamedTuple):
    """Nats for a line being a record."""

    start: float
    fields: np.ndarray  # for each field that one of its spans supports
    forms: np.ndarray  # [opening or closing or size, class]


def fit_telltales(fill: np.ndarray, counts: Tables) -> Telltales:
    # A table may have many columns that the lines lack, so before the list is seen only a few
    # fields are counted on.
    expected = fill * min(5 / fill.sum(), 1)
    in_record = np.clip((counts["supported"] + 3 * expected) / (counts["judged"] + 4), 1e-3, 0.97)
    in_record[-1] = _SUPPORT_IN_PROSE  # words in no field tell nothing
    in_prose = np.minimum(in_record, _SUPPORT_IN_PROSE)
    absent = np.log((1 - in_record) / (1 - in_prose))
    seen = counts["forms"].sum(1, keepdims=True)
    forms = (counts["forms"] + _PRIOR * _FORMS_OF_RECORDS + seen * _RARE_FORMS) / (seen + _PRIOR)
    forms = np.log(forms / _FORMS_OF_PROSE)
    forms[0, 0] = 0  # lower case tells nothing: a list without capitals has prose without them
    forms[2] = np.minimum(forms[2], 0)  # fields speak for a record only by their support
    return Telltales(absent.sum() + _RECORD_ODDS, np.log(in_record / in_prose) - absent, forms)


@jit
def weigh_line(
    seen: np.ndarray, first: int, stop: int, n_fields: int, support: float, forms: np.ndarray
) -> float:
    """What a line tells, whichever fields it has. Its words favour those by `support` nats."""
    opening, closing = _OPENINGS[seen[first, CASE]], _CLOSINGS[seen[stop - 1, NEXT_GAP]]
    form = forms[0, opening] + forms[1, closing] + forms[2, _SIZES[min(n_fields, 3)]]
    return form + max(support - _MOST_IN_PROSE * (stop - first), 0)


@jit
def allow_for_part(seen: np.ndarray, stop: int, opening_odds: float, odds: float) -> float:
    """The odds of a line whose words are all familiar, which may be part of a record: "Reno, NV".

    `opening_odds` are those of its first field.
    """
    may_be_part = opening_odds > _USUAL and seen[stop - 1, NEXT_GAP] != COLON
    return max(odds, _PART_ODDS) if may_be_part else odds


def count_telltales(
    seen: np.ndarray, records: np.ndarray, spans: Spans, supported: np.ndarray, n_fields: int
) -> Tables:
    """How many records were looked at, support each field, and have each form.

    `records` numbers each word's record.
    """
    firsts = np.diff(records, prepend=-1) != 0
    sizes = _fields_of_records(spans, True, n_fields).sum(1)
    classes = (
        _OPENINGS[seen[firsts, CASE]],
        _CLOSINGS[seen[np.roll(firsts, -1), NEXT_GAP]],
        _SIZES[np.minimum(sizes, 3)],
    )
    return {
        "supported": _fields_of_records(spans, supported, n_fields).sum(0, float),
        "judged": np.array(float(len(sizes))),
        "forms": np.array([np.bincount(kind, minlength=3) for kind in classes], float),
    }


def _fields_of_records(spans: Spans, counted: np.ndarray | bool, n_fields: int) -> np.ndarray:
    """Whether each [record, field] has one of the spans that are counted."""
    records, kept = np.cumsum(spans.opens_record) - 1, counted & (spans.fields != NO_FIELD)
    found = np.zeros((spans.opens_record.sum(), n_fields), bool)
    found[records[kept], spans.fields[kept]] = True
    return found
