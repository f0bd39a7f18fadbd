"""Which fields a record has, in what order, how long they are, and what separates them."""

import numpy as np

from ..method import Settings
from .decoder import CLOSES, END, FIELD, NEXT, START, USED, Grammar, Lattice
from .lookup import sum_rows
from .observations import GAP, LINE_BREAKS, N_GAPS, POSITION
from .smoothing import blend, normalize
from .style import Tables
from .weights import Weights

LONGEST = 24  # words. Past it, a span is equally likely to end at every word.
_SIZES = np.arange(1, LONGEST + 1)
# A length speaks for those within about a quarter of it.
_NEAR_SIZES = normalize(np.exp(-8 * np.log(_SIZES[:, None] / _SIZES) ** 2))
_ANY_SIZE = normalize(_SIZES[:, None] ** -1.5)
_PRIOR = 5  # steps
_IN_ORDER = 0.4  # the share of those that keep to a starter's order
_NEVER = -1e3


def count_lengths(sizes: np.ndarray, fields: np.ndarray, chances: np.ndarray, n: int) -> np.ndarray:
    return _count((np.clip(sizes, 1, LONGEST) - 1, fields), chances, (LONGEST, n))


def count_grammar(
    lattice: Lattice, seen: np.ndarray, own: np.ndarray, may_repeat: np.ndarray, split: bool
) -> Tables:
    """`own[t]` is the set of fields whose KB values have word t."""
    arcs, chances = lattice
    edge = len(may_repeat)
    field, after, closes = arcs[:, FIELD], arcs[:, NEXT], arcs[:, CLOSES] == 1
    goes_to = np.where(closes, edge, after)
    next_word, ends_text = np.minimum(arcs[:, END], len(seen) - 1), after == edge
    used = arcs[:, USED, None] >> np.arange(edge) & 1
    repeats = (arcs[:, USED] >> goes_to & 1) == 1

    # A wrong step would feed on itself, so steps that the KB doesn't vouch for count less.
    is_guess = (goes_to < edge - 1) & (own[next_word] >> goes_to & 1 == 0)
    trust = chances * np.where(is_guess, 0.3, 1)
    trust[repeats] *= may_repeat[goes_to[repeats]]
    # In running text, only the two ends of a text are sure to be those of a record.
    sure = 3 if split else 1
    trust[ends_text] *= sure
    gap = np.where(ends_text, N_GAPS, seen[next_word, GAP])
    steps = _count((gap, field, goes_to), trust, (N_GAPS + 1, edge + 1, edge + 1))
    cuts = chances * (closes & ~ends_text)
    opens_text = seen[arcs[:, START], POSITION] == 0
    steps[-1, edge] = np.bincount(after, cuts, edge + 1)
    steps[-1, edge] += np.bincount(field, sure * chances * opens_text, edge + 1)
    line_breaks = np.bincount(seen[next_word, LINE_BREAKS], cuts, 3)
    return {
        "steps": steps,
        "lengths": count_lengths(arcs[:, END] - arcs[:, START], field, chances, edge),
        "records": np.array(chances @ closes),
        "filled": (chances * closes) @ used,
        "repeated": np.bincount(goes_to, chances * repeats, edge + 1)[:edge],
        "could_repeat": sum_rows(field, chances[:, None] * used, edge),
        "line_breaks": np.stack([line_breaks, np.bincount(seen[:, LINE_BREAKS], minlength=3)]),
    }


def repeat_limits(repeats: np.ndarray, weights: Weights) -> np.ndarray:
    """The most that a second value can score against a first, by how often the KB has one."""
    return np.minimum(weights.reuse + 10 * repeats, 1)


def fit_grammar(
    prior: Tables, counts: Tables, end_gaps: np.ndarray, weights: Weights, settings: Settings
) -> tuple[Grammar, np.ndarray, np.ndarray, np.ndarray]:
    """Also gives p(next field | field), p(record has field), and the scores of line breaks."""
    records, edge = counts["records"], len(prior["fill"])
    rest = edge - 1
    kb_fill = np.clip(prior["fill"], 0.01, 0.97)
    list_fill = (counts["filled"] + 50 * kb_fill) / (records + 50)
    fill = blend(kb_fill, list_fill, 0.5)

    # A hundredth of the steps are left to chance, so that a rare order stays possible.
    any_order = normalize(np.append(np.sqrt(fill), 1) * (1 - 0.9 * np.eye(edge + 1)), 1)
    taken = counts["steps"].sum(0) * ("sequence" in settings.evidence)
    expected = blend(any_order, _steps_in_order(prior["order"], kb_fill), _IN_ORDER)
    transitions = normalize(taken + _PRIOR * normalize(expected, 1) + records / 100 * any_order, 1)

    # A field that nearly every record has is welcome, and so missed if it is not there.
    welcome = weights.fill * np.log(fill / (1 - fill))
    if settings.split:
        # Or words that the KB has no field for would pass as records of their own.
        welcome += np.maximum(welcome, 0)
    welcome[rest] = weights.rest
    # In running text that is paid at the record's end, where it offsets the cost of the break.
    # Paid sooner, it would push every path that cuts out of the beam.
    due = np.maximum(welcome, 0) * settings.split
    steps = np.tile(weights.sequence * np.log(transitions), (N_GAPS + 1, 1, 1))
    steps[:, :, :edge] += welcome - due
    steps[:, rest, rest] = _NEVER

    # The end of a field has paid for its gap. This corrects that by the field that follows.
    between = counts["steps"][:-1, :edge]
    ratio = (between / end_gaps[:, :, None] + _PRIOR) / (between.sum(0) + _PRIOR)
    steps[:-1, :edge] += weights.pair_gap * np.log(blend(ratio, 1, 0.2))

    could_repeat = (counts["could_repeat"] * transitions[:edge, :edge]).sum(0)
    limits = repeat_limits(prior["repeats"], weights)
    at_first = weights.reuse / 3 + 2 * prior["repeats"]
    reuse = np.minimum((counts["repeated"] + 20 * at_first) / (could_repeat + 20), limits)
    reuse = np.log(reuse) - (welcome - due)

    # A typical record gains nothing from its welcomes, so that they don't favour cutting.
    breaks = _line_break_scores(*counts["line_breaks"]) - welcome[:rest] @ list_fill[:rest]
    lengths = weights.length * _length_scores(prior["lengths"], counts["lengths"])
    no_number = weights.no_number * np.log(np.minimum(2 * prior["no_number"], 1))
    tables = (
        np.ascontiguousarray(table, np.float32) for table in (steps, reuse, due, no_number, lengths)
    )
    return Grammar(*tables), transitions, list_fill, breaks


def _steps_in_order(order: np.ndarray, fill: np.ndarray) -> np.ndarray:
    """p(next field | field) if a record goes through these fields, and has each by its fill."""
    edge = len(fill)
    steps, sure = np.zeros((edge + 1, edge + 1)), np.append(fill, 1)
    for at, field in enumerate([edge, *order] if len(order) else []):
        later = np.append(order[at:], edge)
        steps[field, later] = sure[later] * np.cumprod([1, *(1 - sure[later[:-1]])])
    return steps


def _length_scores(in_kb: np.ndarray, in_list: np.ndarray) -> np.ndarray:
    counts = _NEAR_SIZES @ (in_list + 12 * in_kb / (in_kb.sum(0) + 1)) + 2 * _ANY_SIZE
    ending = counts / counts[::-1].cumsum(0)[::-1]
    ending[-1], ending[:, -1] = 0.15, 0.55  # past LONGEST, and for words in no field
    ending = np.vstack([ending[:1], ending]).T
    return np.log(np.stack([1 - ending, ending], -1))


def _line_break_scores(at_cuts: np.ndarray, anywhere: np.ndarray) -> np.ndarray:
    """For a gap with no line break, one, and a blank line."""
    elsewhere = normalize(np.maximum(anywhere - at_cuts, 0) + np.array([10, 1, 0.1]), 0)
    suspected = normalize(elsewhere * np.array([1, 5, 50]), 0)
    return np.log(normalize(at_cuts + 5 * suspected, 0) / elsewhere)


def _count(
    indices: tuple[np.ndarray, ...], chances: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    flat = np.bincount(np.ravel_multi_index(indices, shape), chances, int(np.prod(shape)))
    return flat.reshape(shape).astype(float)
