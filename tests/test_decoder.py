"""With a beam wide enough to drop nothing, the decoder must agree with brute force."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ppm.models.joint.decoder import (
    END,
    FIELD,
    FIRST,
    INNER,
    LAST,
    START,
    Grammar,
    decode,
    marginals,
)
from spacy_ppm.models.joint.observations import GAP, GROUP, N_COLUMNS, NUMERAL

GAPS, LONGEST = 3, 2
NO_BREAKS = np.zeros(0, np.float32)


def random_case(seed, n_words, n_fields):
    rng = np.random.default_rng(seed)

    def normal(*shape):
        return rng.normal(size=shape).astype(np.float32)

    seen = np.zeros((n_words, N_COLUMNS), np.uint8)
    seen[:, GAP] = rng.integers(GAPS, size=n_words)
    seen[:, GROUP] = rng.choice([0, NUMERAL], n_words)
    grammar = Grammar(
        normal(GAPS + 1, n_fields + 1, n_fields + 1),
        normal(n_fields),
        normal(n_fields),
        normal(n_fields),
        normal(n_fields, LONGEST + 1, 2),
    )
    return normal(n_words, 3, n_fields), seen, normal(n_words), grammar


def paths(n_words, n_fields, running):
    """Every way to cut the words: spans as (start, end, field, opens a record)."""
    choices = [None, *product(range(n_fields), (False, True) if running else (False,))]
    for first, *later in product(range(n_fields), *[choices] * (n_words - 1)):
        opened = [(0, first, False), *((t, *c) for t, c in enumerate(later, 1) if c)]
        ends = [start for start, _, _ in opened[1:]] + [n_words]
        yield [(start, end, f, opens) for (start, f, opens), end in zip(opened, ends, strict=True)]


def path_score(path, scores, seen, breaks, grammar):
    edge = scores.shape[2]
    total, before, used = 0.0, edge, set()

    def close(gap):
        return grammar.steps[gap, before, edge] + sum(grammar.due[f] for f in used if len(breaks))

    for start, end, field, opens in path:
        gap = seen[start, GAP] if start else GAPS
        if opens:
            total += close(gap) + breaks[start]
            before, used = edge, set()
        total += grammar.steps[gap, before, field] + grammar.reuse[field] * (field in used)
        total += scores[start, FIRST, field] + scores[start + 1 : end, INNER, field].sum()
        total += scores[end - 1, LAST, field] + grammar.lengths[field, min(end - start, LONGEST), 1]
        total += sum(grammar.lengths[field, min(n, LONGEST), 0] for n in range(1, end - start))
        total += grammar.no_number[field] * (NUMERAL not in seen[start:end, GROUP])
        before, used = field, used | {field} - {edge - 1}
    return total + close(GAPS)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 3), st.booleans())
def test_span_chances_equal_brute_force(seed, n_words, n_fields, running):
    scores, seen, breaks, grammar = random_case(seed, n_words, n_fields)
    breaks = breaks if running else NO_BREAKS
    every = list(paths(n_words, n_fields, running))
    weights = np.exp([path_score(path, scores, seen, breaks, grammar) for path in every])
    wanted, cuts = Counter(), np.zeros(n_words)
    for path, chance in zip(every, weights / weights.sum(), strict=True):
        for start, end, field, opens in path:
            wanted[start, end, field] += chance
            cuts[start] += chance * opens

    lattice = decode(np.array([0, n_words]), scores, seen, breaks, grammar, 200, 1e9)
    found = Counter()
    for arc, chance in zip(*lattice, strict=True):
        found[arc[START], arc[END], arc[FIELD]] += chance
    # The lattice leaves out arcs whose chance is under a thousandth.
    assert {span: found[span] for span in wanted} == pytest.approx(wanted, abs=0.015)
    assert marginals(lattice, n_words, n_fields)[1:, -1] == pytest.approx(cuts[1:], abs=0.02)


def test_texts_of_one_batch_do_not_affect_each_other():
    scores, seen, _, grammar = random_case(0, 9, 4)
    together = decode(np.array([0, 4, 4, 9]), scores, seen, NO_BREAKS, grammar, 3, 5.0)
    apart = [
        decode(np.array([0, b - a]), scores[a:b], seen[a:b], NO_BREAKS, grammar, 3, 5.0)
        for a, b in ((0, 4), (4, 9))
    ]
    assert together.chances.tolist() == [p for lattice in apart for p in lattice.chances]
