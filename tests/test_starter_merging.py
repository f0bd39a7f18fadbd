"""A starter takes the user's field names."""

import pytest
import srsly

from spacy_ppm.files.kb import read_kb
from spacy_ppm.kb import KnowledgeBase

ZIPS = ["02134", "18512", "97301", "60601", "05001"]
CITIES = ["Boston", "Chicago", "Denver", "Portland", "Ashby"]
STREETS = ["12 Elm St", "7 Mill Rd", "300 Oak Ave", "4410 N Pier Lane", "95 Main Street"]


def merge(*sources, columns=None):
    return KnowledgeBase(tuple(read for source in sources for read in read_kb(source, columns)))


@pytest.mark.parametrize(
    "theirs, ours, values",
    [
        ("zip", "ZIP", ZIPS),
        ("zip", "postal_code", ["K1A 0B1"]),
        ("zip", "cp", ZIPS),
        ("city", "ville", CITIES),
        ("number", "house", ["12", "300", "4410", "95", "718", "1206"]),
    ],
)
def test_the_users_name_wins_by_alias_or_by_values(theirs, ours, values):
    own, starter = {ours: values}, merge("addresses").fields
    fields = merge("addresses", own).fields
    assert list(fields) == [ours, *(name for name in starter if name != theirs)]
    assert fields[ours].values.keys() == {*values, *starter[theirs].values}
    assert list(fields.items()) == list(merge(own, "addresses").fields.items())


def test_a_field_that_holds_two_of_the_starters_takes_both():
    fields = merge({"address1": STREETS}, "addresses").fields
    assert not {"number", "street"} & fields.keys()
    values = fields["address1"].values
    assert len(values) > 100
    assert sum(value[0].isdigit() and " " in value for value in values) > 0.9 * len(values)


def test_a_street_named_by_a_number_leaves_the_house_number_alone():
    assert "number" in merge({"street": ["5th Ave", "Route 9", "Elm St"]}, "addresses").fields


def test_other_kinds_of_value_stay_apart():
    own = {"built": ["1994", "2001", "1987"], "tel": ["802-555-0134"], "dish": ["Thai", "Pizza"]}
    fields = merge(own, "addresses").fields
    assert {name: list(fields[name].values) for name in own} == own


@pytest.mark.parametrize(
    "starter, name, values",
    [
        ("addresses", "price", ["18500", "24995", "31000", "12750"]),
        ("addresses", "floor_area", ["850", "1240", "2315", "96"]),
        ("citations", "copies", ["3", "12", "27", "40"]),
        ("ingredients", "aisle", ["1", "2", "7", "12"]),
    ],
)
def test_amounts_of_something_else_stay_apart(starter, name, values):
    assert list(merge({name: values}, starter).fields[name].values) == values


def test_an_alias_yields_to_the_name_itself():
    fields = merge({"date": ["May 1994"], "year": ["1994"]}, "citations").fields
    assert list(fields["year"].values) == ["1994"]
    assert len(fields["date"].values) > 10


def test_a_saved_starter_still_yields_to_a_later_kb():
    state = srsly.msgpack_loads(srsly.msgpack_dumps(merge("addresses").to_state()))
    later = (*KnowledgeBase.from_state(state).sources, *read_kb({"postalCode": ZIPS}))
    assert KnowledgeBase(later).fields == merge("addresses", {"postalCode": ZIPS}).fields


def test_picking_the_users_columns_leaves_the_starter_whole():
    fields = merge([{"zip": ZIPS, "dish": ["Thai"]}, "addresses"], columns="zip,-box").fields
    assert fields.keys() == merge("addresses").fields.keys() - {"box"}
