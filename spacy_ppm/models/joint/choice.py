"""From the lattice to spans: each word's likeliest field, with a score that can be trusted."""

import math
from typing import NamedTuple

import numpy as np

from ...jit import jit
from ...spans import NO_FIELD, Spans
from ...words import NUMBER, Words
from .decoder import END, FIELD, FIRST, INNER, START, Lattice, marginals
from .prose import Telltales, allow_for_part, fit_telltales, weigh_line
from .smoothing import blend
from .style import Tables

# The lattice is too sure of itself, and blind to its own faults. A span's score is a logistic
# function of its log-odds there, of how usual its neighbours are, of the least lead that one of
# its words has over any other field, and of the share of its words that the KB has in its field.
_BASE, _PER_ODDS, _PER_NEIGHBOURS, _PER_LEAD, _PER_KNOWN = 0.55, 0.29, 0.3, 0.15, 0.47
_REPEATED = 0.7  # and it is this much less if the record has its field in several spans
_LONGEST_LEAD = 10.0  # nats
_USUAL_NEIGHBOURS = -0.8
_SUREST = 1 - 1e-4
_LEAST_COVERAGE = 0.3  # that a KB of the right kind has

# A span supports its field if a third of its words are numbers or in the field's values, and they
# favour it over no field by this many nats.
_SUPPORT = 1.0


class Decoding(NamedTuple):
    scores: np.ndarray  # [word, role, field]
    own: np.ndarray  # for each word, the set of fields whose KB values have it
    lattice: Lattice


class Judge(NamedTuple):
    base: float
    neighbours: np.ndarray  # [field, next field]: the log of how often a record has that step
    telltales: Telltales


def choose(
    words: Words, seen: np.ndarray, decoding: Decoding, judge: Judge
) -> tuple[Spans, np.ndarray]:
    """The spans, and for each whether its words support its field."""
    scores, own, lattice = decoding
    n_words, _, n_fields = scores.shape
    offsets, chances = np.zeros(len(words.offsets), np.int64), np.zeros((3, n_words))
    table, flags = np.empty((4, n_words), np.int64), np.empty((4, n_words), np.bool_)
    at_words = marginals(lattice, n_words, n_fields)
    found = offsets, table, chances, flags
    n = _find_runs(words.offsets, words.shapes, scores, own, *lattice, at_words, *found)
    tables = judge.base, judge.neighbours, *judge.telltales
    _judge_runs(words.text_starts, words.starts, words.ends, seen, *tables, *found)
    spans = Spans(offsets, table[0, :n], table[1, :n], table[2, :n], chances[0, :n], flags[0, :n])
    return spans, flags[1, :n]


@jit
def _find_runs(
    word_offsets: np.ndarray,
    shapes: np.ndarray,
    scores: np.ndarray,
    own: np.ndarray,
    arcs: np.ndarray,
    arc_chances: np.ndarray,
    at_words: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
    chances: np.ndarray,
    flags: np.ndarray,
) -> int:
    """Runs of words with the same likeliest field. Their starts and ends count words."""
    rest = scores.shape[2] - 1
    starts, ends, fields, span_at = table[0], table[1], table[2], table[3]
    in_lattice, by_words, support = chances[0], chances[1], chances[2]
    opens_record, supported, is_new, is_familiar = flags[0], flags[1], flags[2], flags[3]
    span, lead, known, familiar = -1, 0.0, 0, 0
    for text in range(len(offsets) - 1):
        for t in range(word_offsets[text], word_offsets[text + 1]):
            field, role = 0, INNER
            for f in range(1, rest + 1):
                if at_words[t, f] > at_words[t, field]:
                    field = f
            opens = t == word_offsets[text] or at_words[t, rest + 1] > 0.5
            if opens or field != fields[span]:
                span, role = span + 1, FIRST
                lead, known, familiar = _LONGEST_LEAD, 0, 0
                starts[span], fields[span], opens_record[span] = t, field, opens
            support[span] += scores[t, role, field] - scores[t, role, rest]
            for f in range(rest + 1):
                if f != field:
                    lead = min(lead, scores[t, role, field] - scores[t, role, f])
            lead = max(lead, -_LONGEST_LEAD)
            known += own[t] >> field & 1
            familiar += own[t] >> field & 1 or shapes[t] == NUMBER
            ends[span], span_at[t], size = t + 1, span, t + 1 - starts[span]
            supported[span] = support[span] > _SUPPORT and 3 * familiar >= size
            is_new[span], is_familiar[span] = familiar == 0, supported[span] and familiar == size
            by_words[span] = _PER_LEAD * lead + _PER_KNOWN * known / size
        offsets[text + 1] = span + 1
    for arc in range(len(arcs)):
        at = span_at[arcs[arc, START]]
        is_same = starts[at] == arcs[arc, START] and ends[at] == arcs[arc, END]
        in_lattice[at] += arc_chances[arc] * (is_same and fields[at] == arcs[arc, FIELD])
    return span + 1


@jit
def _judge_runs(
    text_starts: np.ndarray,
    word_starts: np.ndarray,
    word_ends: np.ndarray,
    seen: np.ndarray,
    base: float,
    neighbours: np.ndarray,
    start_odds: float,
    field_odds: np.ndarray,
    form_odds: np.ndarray,
    offsets: np.ndarray,
    table: np.ndarray,
    chances: np.ndarray,
    flags: np.ndarray,
) -> None:
    """Score each record's runs, or give them up if it is no record, and count in characters."""
    rest, edge = len(field_odds) - 1, len(field_odds)
    starts, ends, fields = table[0], table[1], table[2]
    scores, by_words, support = chances[0], chances[1], chances[2]
    opens_record, supported, is_new, is_familiar = flags[0], flags[1], flags[2], flags[3]
    for text in range(len(offsets) - 1):
        stop = offsets[text]
        while stop < offsets[text + 1]:
            first, counted, odds, in_all = stop, 0, start_odds, 0.0
            used = twice = n_fields = n_familiar = 0
            while stop == first or (stop < offsets[text + 1] and not opens_record[stop]):
                if supported[stop] and not counted >> fields[stop] & 1:
                    counted |= 1 << fields[stop]
                    odds += field_odds[fields[stop]]
                in_all += support[stop]
                n_fields += fields[stop] != rest and not used >> fields[stop] & 1
                n_familiar += is_familiar[stop]
                twice |= used & 1 << fields[stop]
                used |= 1 << fields[stop]
                stop += 1
            odds += weigh_line(seen, starts[first], ends[stop - 1], n_fields, in_all, form_odds)
            if n_familiar == stop - first:
                odds = allow_for_part(seen, ends[stop - 1], field_odds[fields[first]], odds)
            is_record, before = 1 / (1 + math.exp(-odds)), edge
            for span in range(first, stop):
                field, after = fields[span], fields[span + 1] if span + 1 < stop else edge
                chance = min(max(scores[span], 1 - _SUREST), _SUREST)
                sure = base + _PER_ODDS * math.log(chance / (1 - chance)) + by_words[span]
                sure += _PER_NEIGHBOURS * (neighbours[before, field] + neighbours[field, after])
                sure -= _REPEATED * (field != rest and twice >> field & 1)
                scores[span], before = is_record / (1 + math.exp(-sure)), field
                if odds < 0:
                    scores[span] = 1 - is_record if span == first else 1.0
                # A field that has its value already is no home for words that are all new to it.
                if odds < 0 or field == rest or (is_new[span] and counted >> field & 1):
                    fields[span] = NO_FIELD
                starts[span] = word_starts[starts[span]] - text_starts[text]
                ends[span] = word_ends[ends[span] - 1] - text_starts[text]


def rename(spans: Spans, renames: np.ndarray) -> Spans:
    """Give each span `renames[field]`, in place.

    Neighbours that then share a field become one span, as sure as the least sure of them.
    """
    n = _rename(*spans, renames)
    return Spans(spans.offsets, *[column[:n] for column in spans[1:]])


@jit
def _rename(
    offsets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    fields: np.ndarray,
    scores: np.ndarray,
    opens_record: np.ndarray,
    renames: np.ndarray,
) -> int:
    n = first = 0
    for text in range(1, len(offsets)):
        for span in range(first, offsets[text]):
            field = renames[fields[span]]
            if opens_record[span] or field != fields[n - 1]:
                starts[n], fields[n], scores[n] = starts[span], field, scores[span]
                opens_record[n] = opens_record[span]
                n += 1
            ends[n - 1], scores[n - 1] = ends[span], min(scores[n - 1], scores[span])
        first, offsets[text] = offsets[text], n
    return n


def fit_judge(transitions: np.ndarray, fill: np.ndarray, counts: Tables, coverage: float) -> Judge:
    neighbours = np.log(transitions * np.append(fill, 1)[:, None] + 0.003)
    # Before a list has been seen, no order is unusual.
    neighbours = blend(neighbours, _USUAL_NEIGHBOURS, 5 / (5 + counts["records"]))
    # Any list has some layout, so with the wrong KB the model would be sure of nonsense.
    base = _BASE + 3 * math.log(min(coverage / _LEAST_COVERAGE, 1))
    return Judge(base, neighbours, fit_telltales(fill, counts))
