import math
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from spacy_ppm.kb import Field
from spacy_ppm.models import content
from spacy_ppm.models.content import Segments, ValueFormat, ValueRange, Vocabulary
from spacy_ppm.words import scan


def fields(**values):
    return {name: Field(Counter(items)) for name, items in values.items()}


def score(feature, *texts):
    """Each text as one segment."""
    words = scan(texts)
    return feature.score(words, Segments(words.offsets[:-1], words.offsets[1:]))


BOOKS = fields(
    author=["Ada Potter", "Ben Waters", "Ben Waters"],
    title=["The Potter and the Wheel", "A Potter at Sea", "The Waters", "The End"],
)


def test_a_word_counts_once_in_a_value_whatever_its_case():
    frequencies = Vocabulary(BOOKS).frequencies(scan(["THE pötter waters unseen"]).keys)
    assert frequencies.tolist() == [[0, 3], [1, 2], [2, 1], [0, 0]]


def test_fitness_is_equation_11():
    # "Potter" is in 1 author and 2 titles. The fields' commonest words are in 2 and 3 values.
    fitness = Vocabulary(BOOKS).fitness(scan(["Potter"]).keys)
    assert_allclose(fitness, [[1 / 3 * 1 / 2, 2 / 3 * 2 / 3]])


def test_vocabulary_is_equation_10():
    assert_allclose(score(Vocabulary(BOOKS), "Ben Potter Unseen"), [[(1 + 1 / 6) / 3, 4 / 9 / 3]])


def test_segments_may_overlap():
    segments = Segments(np.array([0, 0, 1]), np.array([3, 1, 3]))
    assert segments.sums(np.array([1, 10, 100])).tolist() == [111, 1, 110]


def test_a_kb_read_in_parts_gives_the_same_features(monkeypatch):
    whole = [score(feature(BOOKS), "The Potter") for feature in (Vocabulary, ValueFormat)]
    monkeypatch.setattr(content, "_VALUES_AT_A_TIME", 1)
    parts = [score(feature(BOOKS), "The Potter") for feature in (Vocabulary, ValueFormat)]
    assert_allclose(parts, whole)


def test_value_range_is_a_bell_on_both_sides_of_the_mean():
    feature = ValueRange(fields(price=["$1,000", "$3,000"], rooms=["2"], city=["Salem", "7"]))
    near = math.exp(-1 / 2)  # the mean is 2,000 and the deviation 1,000
    assert_allclose(score(feature, "2,000", "1000", "3000")[:, 0], [1, near, near])
    assert score(feature, "2", "3")[:, 1].tolist() == [1, 0]
    assert not score(feature, "7")[:, 2].any()
    assert not score(feature, "2000 dollars", "1/2", "9" * 400).any()


@pytest.mark.parametrize(
    ("text", "value"),
    [("228,900", 228900), ("1.250,5", 1250.5), ("1,5", 1.5), ("0.125", 0.125), ("($12)", 12)],
)
def test_amounts(text, value):
    assert content.amount(text) == value


def test_value_format_is_the_mean_weight_of_the_path():
    feature = ValueFormat(fields(name=["White sugar", "Salt", "eggs", "Brown rice"], zip=["01970"]))
    # start -> Aa is 3/4, Aa -> a is 2/3, Aa -> end is 1/3, a -> end is 1.
    assert_allclose(
        score(feature, "Dark rum", "Rum", "97201", "972"),
        [[(3 / 4 + 2 / 3 + 1) / 3, 0], [(3 / 4 + 1 / 3) / 2, 0], [0, 1], [0, 0]],
    )


def test_noisy_or():
    chances = np.array([[0.5, 0, 1], [0.2, 0, 0.3], [0.5, 0, 0]])
    assert_allclose(content.noisy_or(*chances), [0.8, 0, 1])


@pytest.mark.parametrize("feature", [Vocabulary, ValueRange, ValueFormat])
def test_fields_with_no_words_score_nothing(feature):
    feature = feature(fields(empty=[], marks=["--"]))
    assert score(feature, "Salem 12").tolist() == [[0, 0]]
    assert score(feature).shape == (0, 2)
