"""JUDIE as published, on the examples of Cortez's slides."""

from collections import Counter

import numpy as np
import pytest

import spacy_ppm
from spacy_ppm.kb import Field
from spacy_ppm.models.method import Batch, Settings
from spacy_ppm.models.published import PublishedMethod
from spacy_ppm.models.published.cycles import discover, open_records


def structure(*texts):
    """The cycles and the records of labels written as letters. "?" is unmatched."""
    letters = "".join(texts)
    names = sorted(set(letters) - {"?"})
    labels = np.array(["".join(names).find(letter) for letter in letters], np.int64)
    offsets = np.cumsum([0, *map(len, texts)])
    cycles = discover(labels, offsets)
    opens = open_records(labels, offsets, cycles)
    records = "".join(" " * bool(o) + letter for o, letter in zip(opens, letters, strict=True))
    return ["".join(names[label] for label in cycle) for cycle in cycles], records.split()


# Author, Title, Conference, Journal, Issue, Year. The slide leaves out a part between the three.
REFERENCES = ["TCYAATCYATCY", "ATJIYATJIYAAJIYTY", "ATCYAAATJIY"]


@pytest.mark.parametrize("texts", [REFERENCES, ["".join(REFERENCES)]])
def test_the_slides_bibliographic_labels(texts):
    cycles, records = structure(*texts)
    assert cycles == ["ATJIY", "ATCY", "AJIY", "TCY", "TY"]
    assert " ".join(records) == "TCY AATCY ATCY ATJIY ATJIY AAJIY TY ATCY AAATJIY"


def test_the_slides_recipe_labels_in_both_phases():
    # Quantity, Unit, Ingredient.
    assert structure("QUIQU?IUIQUIQIII")[1] == ["QUI", "QU?I", "UI", "QUI", "QIII"]
    assert structure("QUIQUUIUIQUIQIUI")[1] == ["QUI", "QUUI", "UI", "QUI", "QI", "UI"]


def test_unmatched_blocks_stay_with_the_record_before_them():
    assert structure("??AB?AB", "", "?AB??")[1] == ["??AB?", "AB", "?AB??"]


def test_without_cycles_a_record_ends_when_a_field_returns():
    opens = open_records(np.array([0, 1, 1, 2, 1, 0, 0, 1]), np.array([0, 8]), [])
    assert np.flatnonzero(opens).tolist() == [0, 4, 7]


PANTRY = {
    "qty": ["1", "2", "1/2", "3/4", "4", "1/8", "1 1/2"],
    "unit": ["cup", "cups", "tablespoons", "teaspoon", "teaspoons"],
    "name": [
        *("butter", "eggs", "white sugar", "ground cinnamon", "dark rum", "chopped pecans"),
        *("milk", "all-purpose flour", "cocoa powder", "baking soda", "salt", "raisins"),
    ],
}
CAKE = [
    *("1/2 cup butter", "2 eggs", "4 cups white sugar ground cinnamon", "2 tablespoons dark rum"),
    *("6 chopped pecans", "1/2 cup milk", "1 1/2 cups applesauce", "2 cups all-purpose flour"),
    *("1/4 cup cocoa powder", "2 teaspoons baking soda", "1/8 teaspoon salt", "1 cup raisins"),
    "1/4 cup dark rum",
]


def split(text, examples=()):
    nlp = spacy_ppm.from_kb(PANTRY, pipe="ppm_splitter", method="published")
    nlp.get_pipe("ppm_splitter").add_examples(examples)
    [doc] = nlp.pipe([text])
    return list(doc.spans["ppm_records"])


def test_the_slides_recipe():
    # Labels alone can't part two ingredients in a row, so the cinnamon stays with the sugar.
    records = split(" ".join(CAKE))
    assert [record.text for record in records] == CAKE
    # The KB lacks "applesauce" and "6": only their place and their format tell what they are.
    assert records[4]._.ppm_record["fields"] == {"qty": "6", "name": "chopped pecans"}
    assert records[6]._.ppm_record["fields"] == {
        "qty": "1 1/2",
        "unit": "cups",
        "name": "applesauce",
    }


def test_structure_corrects_what_content_got_wrong():
    values = {"qty": ["1", "2"], "unit": ["cup", "cloves"], "name": ["milk", "cloves", "cloves"]}
    method = PublishedMethod({name: Field(Counter(v)) for name, v in values.items()}, {})
    batch = Batch(["1 cup milk " * 5 + "2 cloves milk"])

    def last_labels(**settings):
        spans = method.label(batch, method.learn(batch, Settings(split=True, **settings)))
        return [method.labels[field] for field in spans.fields[15:]]

    assert last_labels(evidence=()) == ["qty", "name"]
    assert last_labels() == ["qty", "unit", "name"]


def test_a_corrected_text_keeps_its_records():
    text = "2 eggs salt milk"
    spans = [(0, 1, "qty"), (2, 6, "name"), (7, 11, "name"), (12, 16, "name")]
    example = {
        "text": text,
        "spans": [{"start": start, "end": end, "label": label} for start, end, label in spans],
        "records": [{"start": 0, "end": 11}, {"start": 12, "end": 16}],
    }
    assert [record.text for record in split(text, [example])] == ["2 eggs salt", "milk"]
