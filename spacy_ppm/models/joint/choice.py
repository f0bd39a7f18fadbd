"""From the lattice to spans: each word's likeliest field, with a score that can be trusted."""

import math

import numpy as np

from ...jit import jit
from ...spans import NO_FIELD, Spans
from ...words import Words
from .X import X
from .decoder import END, FIELD, FIRST, INNER, START, Lattice, marginals


def choose(
    words: Words, scores: np.ndarray, lattice: Lattice, telltales: np.ndarray
) -> tuple[Spans, np.ndarray]:
    """The spans, and for each whether its words support its field better than no field.

    `telltales[field]` is how much such support speaks for a record, and its last item where a
    line with no support at all stands. A line left below 0 is a heading or prose.
    """
    n_words, _, n_fields = scores.shape
    offsets = np.zeros(len(words.offsets), np.int64)
    table, flags = np.empty((4, n_words), np.int64), np.empty((2, n_words), np.bool_)
    chances = np.zeros(n_words)
    field_chances = marginals(lattice, n_words, n_fields)
    count = _choose(
        *words[1:5], scores, *lattice, field_chances, telltales, offsets, table, chances, flags, X.support, X.cal_a, X.cal_b
    )
    spans = Spans(
        offsets, table[0, :count], table[1, :count], table[2, :count], chances[:count], flags[0, :count]
    )
    return spans, flags[1, :count]


@jit
def _choose(
    text_starts: np.ndarray,
    word_offsets: np.ndarray,
    word_starts: np.ndarray,
    word_ends: np.ndarray,
    scores: np.ndarray,
    arcs: np.ndarray,
    arc_chances: np.ndarray,
    field_chances: np.ndarray,
    telltales: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
    chances: np.ndarray,
    flags: np.ndarray,
    _SUPPORT, _SLOPE, _SHIFT
) -> int:
    rest = scores.shape[2] - 1
    starts, ends, fields, span_at = table[0], table[1], table[2], table[3]
    opens_record, supported = flags[0], flags[1]

    # Runs of words with the same likeliest field. For now, starts and ends count words.
    count = 0
    for text in range(len(offsets) - 1):
        support = 0.0
        for t in range(word_offsets[text], word_offsets[text + 1]):
            field = 0
            for f in range(1, rest + 1):
                if field_chances[t, f] > field_chances[t, field]:
                    field = f
            opens, role = t == word_offsets[text] or field_chances[t, rest + 1] > 0.5, INNER
            if opens or field != fields[count - 1]:
                starts[count], fields[count], opens_record[count] = t, field, opens
                count, role, support = count + 1, FIRST, 0.0
            support += scores[t, role, field] - scores[t, role, rest]
            ends[count - 1], supported[count - 1], span_at[t] = t + 1, support > _SUPPORT, count - 1
        offsets[text + 1] = count

    for arc in range(len(arcs)):
        span = span_at[arcs[arc, START]]
        is_same = starts[span] == arcs[arc, START] and ends[span] == arcs[arc, END]
        if is_same and fields[span] == arcs[arc, FIELD]:
            chances[span] += arc_chances[arc]

    for text in range(len(offsets) - 1):
        first = offsets[text]
        while first < offsets[text + 1]:
            stop, counted, odds = first, 0, telltales[rest]
            while stop == first or (stop < offsets[text + 1] and not opens_record[stop]):
                if supported[stop] and not counted >> fields[stop] & 1:
                    counted |= 1 << fields[stop]
                    odds += telltales[fields[stop]]
                stop += 1
            is_record = 1 / (1 + math.exp(-odds))
            for span in range(first, stop):
                starts[span] = word_starts[starts[span]] - text_starts[text]
                ends[span] = word_ends[ends[span] - 1] - text_starts[text]
                if fields[span] == rest or odds < 0:
                    fields[span] = NO_FIELD
                chance = min(max(chances[span], 1e-3), 1 - 1e-3)
                chance = 1 / (1 + math.exp(-_SLOPE * math.log(chance / (1 - chance)) - _SHIFT))
                chances[span] = chance * is_record if odds >= 0 else (1 - is_record) ** (1 / (stop - first))
            first = stop
    return count


def fit_telltales(supported: np.ndarray, records: float, fill: np.ndarray) -> np.ndarray:
    """Naive Bayes, from how many of the list's records have support for each field."""
    in_record = np.minimum((supported + 10 * 0.5 * fill) / (records + 10), 0.99)
    in_prose = np.minimum(in_record, X.junk_support)
    absent = np.log((1 - in_record) / (1 - in_prose))
    return np.append(np.log(in_record / in_prose) - absent, absent.sum() - X.junk)
