"""iForm as published, against small cases worked out on paper."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ppm import from_kb
from spacy_ppm.forms.controls import Form
from spacy_ppm.kb import Field
from spacy_ppm.models.content import Segments
from spacy_ppm.models.forms import PublishedFiller
from spacy_ppm.models.forms.mapping import best_mapping
from spacy_ppm.models.forms.method import Mentions
from spacy_ppm.models.forms.tokens import Tokens, keys_of
from spacy_ppm.words import scan

FILMS = {
    "title": ["Grey Island", "Island", "Long Night Out"],
    "director": ["Ada Grey", "Ivo Brandt"],
}


def test_the_three_features():
    fields = {name: Field(Counter(values)) for name, values in FILMS.items()}
    iform = PublishedFiller(Form.of_text_boxes(FILMS).controls, fields, {})
    segments = Segments(np.array([0, 1]), np.array([2, 2]))
    keys = keys_of(["Grey Island", "Island"])
    token, value, form = iform.features(scan(["Grey Island"]), segments, keys)
    # "Grey" is half a title's word and "Island" wholly. Both fields average two words.
    assert token.tolist() == [[(1 / 2 + 1) / 2, (1 / 2) / 2], [1 / (1 + 1), 0]]
    assert value.tolist() == [[1, 0], [1, 0]]
    # Start to capital, capital to capital, capital to end.
    assert form[0].tolist() == pytest.approx([(1 + 1 / 2 + 1 / 2) / 3] * 2)


def test_format_fills_only_what_content_left_empty():
    nlp = from_kb(
        {"title": FILMS["title"], "year": ["1999", "2004"]}, "ppm_form_filler", method="published"
    )
    assert nlp("Odd Words, then Grey Island of 2010")._.ppm_form == {
        "title": "Grey Island",
        "year": "2010",
    }


def test_a_segment_is_matched_softly_to_an_option(tmp_path):
    (tmp_path / "form.html").write_text(
        "<select name=kind><option value=t>Crime thrillers<option value=c>Comedy</select>"
    )
    nlp = from_kb(
        {"kind": ["t"]}, "ppm_form_filler", form=tmp_path / "form.html", method="published"
    )
    assert nlp("one of those thrillers")._.ppm_form == {"kind": "t"}
    assert nlp("no crime at all")._.ppm_form == {}


RUNS = st.tuples(st.integers(1, 6), st.integers(1, 3), st.integers(0, 2), st.integers(1, 9))


@settings(deadline=None, derandomize=True)
@given(st.lists(RUNS, min_size=1, max_size=7))
def test_the_mapping_is_the_best_that_does_not_overlap(runs):
    first, sizes, fields, scores = np.array(runs).T
    mentions = Mentions(first, first + sizes, fields, first, scores / 10, first > 0)

    def total(chosen):
        words = [word for at in chosen for word in range(first[at], first[at] + sizes[at])]
        allowed = len(set(words)) == len(words) and len(set(fields[list(chosen)])) == len(chosen)
        return sum(scores[at] for at in chosen) if allowed else -1

    best = max(total(c) for size in (1, 2, 3) for c in combinations(range(len(runs)), size))
    assert total(best_mapping(Tokens(["w " * 9]), mentions, np.zeros(3, bool))) == best
