from pytest import approx

from spacy_ppm.scoring import Labelling, score

TEXT = "Ada Quill. Tidy lists, 1999."
GOLD = Labelling([(0, 10, "author"), (11, 22, "title"), (23, 28, "date")])


def test_figures_worked_out_on_paper():
    # "Tidy" goes to the author, and the year to no field.
    wrong = Labelling([(0, 15, "author"), (16, 21, "title")])
    scores = score([(TEXT, GOLD, wrong), (TEXT, GOLD, GOLD)])
    assert scores["word_per_type"] == {
        "author": approx({"p": 4 / 5, "r": 1, "f": 8 / 9}),
        "date": approx({"p": 1, "r": 1 / 2, "f": 2 / 3}),
        "title": approx({"p": 1, "r": 3 / 4, "f": 6 / 7}),
    }
    assert [scores[f"word_{x}"] for x in "prf"] == approx([8 / 9, 8 / 10, 16 / 19])
    assert [scores[f"field_{x}"] for x in "prf"] == approx([3 / 5, 3 / 6, 6 / 11])
    assert scores["line_acc"] == 0.5
    assert "record_f" not in scores


def test_punctuation_and_cuts_inside_a_field_cost_nothing():
    given = Labelling([(0, 3, "author"), (4, 9, "author"), (11, 21, "title"), (23, 27, "date")])
    scores = score([(TEXT, GOLD, given)])
    assert scores["word_f"] == scores["field_f"] == scores["line_acc"] == 1


def test_a_wrong_span_inside_one_gold_token_counts_against_precision():
    scores = score([("12(3):45", Labelling([(0, 8, "volume")]), Labelling([(6, 8, "pages")]))])
    assert scores["word_per_type"]["pages"]["p"] == scores["word_p"] == 0


def test_labels_are_folded_and_then_chosen():
    given = Labelling([(0, 9, "editor"), (11, 21, "note"), (23, 27, "date")])
    scores = score([(TEXT, GOLD, given)], fields=["author", "date"], fold={"editor": "author"})
    assert list(scores["word_per_type"]) == ["author", "date"]
    assert scores["word_f"] == 1


def test_a_record_needs_both_its_ends():
    text = "2 eggs. 1 cup milk. 3 pears. Salt."
    gold = Labelling([], [(0, 7), (8, 19), (20, 28), (29, 34)])
    given = Labelling([], [(0, 6), (8, 21), (22, 34)])
    scores = score([(text, gold, given)])
    assert [scores[f"record_{x}"] for x in "prf"] == approx([1 / 3, 1 / 4, 2 / 7])


def test_nothing_to_score():
    assert score([]) == {}
    assert score([("", Labelling([]), Labelling([]))])["word_f"] == 0
