"""Huynh and Zhou's method, against small cases worked out on paper."""

import math
from collections import Counter

import numpy as np
import pytest
import srsly
from numpy.testing import assert_allclose

from spacy_ppm.formats import Rule
from spacy_ppm.kb import Field
from spacy_ppm.models.kernels import propagate
from spacy_ppm.models.method import Batch, Settings
from spacy_ppm.models.published import PublishedMethod
from spacy_ppm.models.published.layout import PublishedLayout, count_positions, count_transitions
from spacy_ppm.models.published.matching import Evidence
from spacy_ppm.spans import NO_FIELD, Span, Spans

KERNELS = ["gaussian", "triangle", "cosine", "circle", "rectangle"]
PHONE = Rule(r"\d{3} \d{4}")


def make(rules=None, **values):
    fields = {name: Field(Counter(items)) for name, items in values.items()}
    return PublishedMethod(fields, rules or {})


@pytest.fixture
def shops():
    return make(
        {"phone": (PHONE,)},
        name=["Blue Heron Cafe", "Corner Bakery"],
        street=["Mill Road", "Quarry Lane"],
        city=["Salem", "Santa Fe"],
    )


def read(method, texts, spans):
    names = [*method.labels, "?"]
    return [
        [(text[span.start : span.end], names[span.field]) for span in row]
        for text, row in zip(texts, spans.rows(), strict=True)
    ]


def blocks(method, text):
    return [block for block, _ in read(method, [text], method.block(Batch([text])))[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("blue heron cafe Mill Road Salem", ["blue heron cafe", "Mill Road", "Salem"]),
        ("Corner Wharf Inn", ["Corner", "Wharf", "Inn"]),
        ("Santa, Fe", ["Santa", "Fe"]),
        ("O’Dell Drive-In", ["O’Dell", "Drive-In"]),
        ("Salem 555 0100 7", ["Salem", "555 0100", "7"]),
        ("Road Quarry", ["Road", "Quarry"]),  # neighbours in the KB, but in two values
        ("?!", []),
    ],
)
def test_algorithm_1(shops, text, expected):
    assert blocks(shops, text) == expected


def test_the_first_and_longest_rule_match_is_the_block():
    method = make({"a": (Rule(r"1 2"),), "b": (Rule(r"1 2 3"),), "c": (Rule(r"3 4"),)})
    assert read(method, ["1 2 3 4"], method.match(Batch(["1 2 3 4"]))) == [
        [("1 2 3", "b"), ("4", "?")]
    ]


def test_no_block_crosses_lines(shops):
    texts = ["Santa", "", "Fe"]
    assert read(shops, texts, shops.block(Batch(texts))) == [[("Santa", "?")], [], [("Fe", "?")]]


def test_stop_words_come_from_the_kb_and_join_their_neighbours():
    method = make(
        title=["Lob der Stille", "Ende der Reise", "Tag der Arbeit"],
        journal=["Annalen der Optik", "Archiv der Karten"],
    )
    texts = ["Annalen der Chemie"]
    spans = method.match(Batch(texts))
    assert read(method, texts, spans) == [[("Annalen der Chemie", "journal")]]
    assert spans.scores.tolist() == [1]


def test_matching_gives_each_field_its_share_of_equation_10():
    # "Mill": 1/3 * 1/1 as a name, 2/3 * 2/2 as a street.
    method = make(name=["Mill House"], street=["Mill Road", "Mill Lane"])
    assert method.match(Batch(["Mill"])).rows() == [[Span(0, 4, 1, pytest.approx(2 / 3))]]


def test_a_rule_outweighs_the_vocabulary():
    method = make({"phone": (PHONE,)}, street=["555 0100"], phone=[])
    assert method.match(Batch(["555 0100"])).rows() == [[Span(0, 8, 1, 1.0)]]


def test_unseen_numbers_are_matched_by_their_range():
    method = make(rooms=["2", "3", "5"], year=["1990", "2010"])
    assert read(method, ["1998 4"], method.match(Batch(["1998 4"]))) == [
        [("1998", "year"), ("4", "rooms")]
    ]


@pytest.mark.parametrize(
    ("kernel", "weights"),
    [
        ("gaussian", [1, math.exp(-1 / 8), math.exp(-1 / 2), math.exp(-9 / 8)]),
        ("triangle", [1, 1 / 2, 0, 0]),
        ("cosine", [1, 1 / 2, 0, 0]),
        ("circle", [1, math.sqrt(3) / 2, 0, 0]),
        ("rectangle", [1, 1, 1, 0]),
    ],
)
def test_equations_3_to_7_with_sigma_2(kernel, weights):
    assert_allclose(propagate(np.eye(4), kernel, 2)[0], weights, atol=1e-12)


def test_the_cosine_kernel_is_not_the_triangle():
    assert_allclose(propagate(np.eye(4), "cosine", 3)[0], [1, 3 / 4, 1 / 4, 0])


# Author, Title, Booktitle, Year, Page, and unmatched.
FIGURE_1 = ["ATATTBBYP", "?A?AT?B?P", "?TATT?BP", "AA?TB???Y", "??TTBBBY?"]
A, T, B, Y, P, EDGE = range(6)
LABELS = np.array(["ATBYP".find(char) for char in "".join(FIGURE_1)])
OFFSETS = np.cumsum([0, *map(len, FIGURE_1)])


def figure_1(**settings):
    counts = (count(LABELS, OFFSETS, 5) for count in (count_transitions, count_positions))
    return PublishedLayout.estimate(*counts, Settings(**settings))


@pytest.mark.parametrize("kernel", KERNELS)
def test_sigma_0_is_the_fixed_position_model(kernel):
    expected = [
        [1, 0, 0, 0, 0],
        [1 / 2, 1 / 2, 0, 0, 0],  # the tie of Figure 1
        [2 / 3, 1 / 3, 0, 0, 0],
        [1 / 5, 4 / 5, 0, 0, 0],
        [0, 3 / 5, 2 / 5, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 0, 0, 2 / 3, 1 / 3],
        [0, 0, 0, 1 / 3, 2 / 3],
    ]
    assert_allclose(figure_1(kernel=kernel, sigma=0).positions, expected)


def test_neighbouring_positions_break_the_tie_of_figure_1():
    # Positions 1 to 3 hold 2, 2 and 2 authors, and 0, 2 and 1 titles.
    assert_allclose(figure_1(kernel="rectangle", sigma=1).positions[1], [6 / 9, 3 / 9, 0, 0, 0])
    assert_allclose(figure_1(kernel="triangle", sigma=2).positions[1, :2], [4 / 6.5, 2.5 / 6.5])


def test_sigma_is_the_papers_unless_given():
    assert figure_1().summary()["sigma"] == 3
    assert_allclose(figure_1().positions, figure_1(sigma=3).positions)


def test_equation_12():
    transitions = figure_1().transitions
    assert_allclose(transitions[A], [2 / 7, 5 / 7, 0, 0, 0, 0])
    assert_allclose(transitions[Y], [0, 0, 0, 0, 1 / 3, 2 / 3])
    assert_allclose(transitions[EDGE], [3 / 5, 2 / 5, 0, 0, 0, 0])


def test_equations_15_and_16():
    layout = figure_1(sigma=0)
    sequence, position = layout.scores(LABELS, OFFSETS)
    # Line 5 has a title after its two unmatched blocks, and ends with another.
    second = OFFSETS[4] + 1
    assert_allclose(sequence[second], [5 / 7, 3 / 10, 0, 0, 0])
    assert_allclose(position[second], [1 / 2, 1 / 2, 0, 0, 0])
    assert_allclose(sequence[-1], [0, 0, 0, 2 / 3, 1])


def test_equation_14():
    evidence = Evidence(None, np.zeros((1, 2), bool), np.array([[0.6, 0.4]]), np.ones((1, 2)))
    assert evidence.choose() == ([0], pytest.approx([0.6]))
    sequence, position = np.array([[0.1, 0.5]]), np.array([[0.2, 0.8]])
    assert evidence.choose(sequence, position) == ([1], pytest.approx([1 - 0.6 * 0.5 * 0.2]))


LIST = [
    "Corner Bakery, Mill Road, Salem, 555 0100",
    "Blue Heron Cafe, Quarry Lane, Santa Fe, 555 0101",
    "Corner Bakery, Mill Road, Lowell, 555 0102",
]


@pytest.mark.parametrize(
    ("evidence", "label"), [((), "?"), (("sequence",), "city"), (("position",), "city")]
)
def test_the_layout_labels_an_unknown_value(shops, evidence, label):
    batch = Batch(LIST)
    layout = shops.learn(batch, Settings(sigma=0, evidence=evidence))
    assert read(shops, LIST, shops.label(batch, layout))[2] == [
        ("Corner Bakery", "name"),
        ("Mill Road", "street"),
        ("Lowell", label),
        ("555 0102", "phone"),
    ]


def test_its_place_alone_makes_no_word_a_phone_number(shops):
    layout = shops.learn(Batch(LIST), Settings(sigma=0))
    spans = shops.label(Batch(["Corner Bakery, Mill Road, Salem, closed"]), layout)
    assert shops.labels.index("phone") not in spans.fields


def test_the_stages_equal_the_whole_and_a_line_depends_on_no_other(shops):
    whole = Batch(LIST)
    staged = Batch(LIST, matched=shops.match(whole, shops.block(whole)))
    layout = shops.learn(whole, Settings())
    expected = shops.label(whole, layout).rows()
    assert shops.label(staged, shops.learn(staged, Settings())).rows() == expected
    assert [shops.label(Batch([line]), layout).rows()[0] for line in LIST] == expected


def test_each_stage_works_on_the_spans_of_the_one_before(shops):
    texts = ["Salem Wharf Inn"]
    matched = shops.match(Batch(texts), Spans.from_rows([[Span(0, 11)]]))
    assert read(shops, texts, matched) == [[("Salem Wharf", "city"), ("Inn", "?")]]
    relabelled = Batch(texts, matched=Spans.from_rows([[Span(0, 15, 0)]]))
    assert shops.learn(relabelled, Settings()).summary()["positions"] == [[1, 0, 0, 0]]


def test_pins_come_out_as_they_are(shops):
    pins = [Span(0, 6, NO_FIELD), Span(15, 19, 2), Span(20, 24, 2)]
    batch = Batch(LIST[:1], Spans.from_rows([pins]))
    [spans] = shops.label(batch, shops.learn(batch, Settings())).rows()
    assert set(pins) <= set(spans)


def test_examples_teach_transitions_by_name(shops):
    pins = Spans.from_rows([[Span(0, 6, 2), Span(8, 16, 3)]])
    lessons = shops.study(Batch(["Dayton, 555 0199"], pins))
    assert sorted(lessons["steps"]) == [["", "city", 1], ["city", "phone", 1], ["phone", "", 1]]
    assert {
        count for *_, count in shops.study(Batch(["Dayton, 555 0199"], pins), lessons)["steps"]
    } == {2}

    other = make({"phone": (PHONE,)}, City=["Salem"], name=["Corner Bakery"])
    texts = ["Lowell 555 0102"]
    spans = other.label(Batch(texts), other.learn(Batch([]), Settings(), lessons))
    assert read(other, texts, spans) == [[("Lowell", "City"), ("555 0102", "phone")]]


@pytest.mark.parametrize("split", [False, True])
def test_a_saved_layout_labels_alike_and_holds_no_word(shops, split):
    batch = Batch(LIST)
    layout = shops.learn(batch, Settings(split=split))
    saved = srsly.msgpack_dumps(layout.to_state())
    assert b"lowell" not in saved.lower()
    loaded = shops.layout_from_state(srsly.msgpack_loads(saved), Settings())
    assert shops.label(batch, loaded).rows() == shops.label(batch, layout).rows()


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("texts", [[], [""], ["?!", "", "ßx"], ["東京都 🙂 שלום"], ["a " * 2000]])
def test_odd_batches_go_through(shops, texts, split):
    batch = Batch(texts, Spans.from_rows([] for _ in texts))
    for learned in (batch, Batch([]), Batch(LIST)):
        spans = shops.label(batch, shops.learn(learned, Settings(split=split)))
        assert len(spans.rows()) == len(texts)
        assert ((spans.scores >= 0) & (spans.scores <= 1)).all()
