"""A starter stands behind a KB of its own kind, and changes none of its names or conventions."""

import csv

import pytest
import spacy
from spacy.cli import app
from typer.testing import CliRunner

import spacy_ppm
import spacy_ppm.cli
from spacy_ppm.core.knowledge import Knowledge

PAPERS = [
    {"Authors": authors, "Title": title, "Journal": journal, "vol": volume, "Year": year}
    for authors, title, journal, volume, year in csv.reader(
        """\
J. Varnhagen and R. Smith|A theory of slow rivers|Journal of Hydrology|12|1998
T. Okonedo|On the growth of moss in cities|Ecology Letters|3|2004
P. Raghunath and M. Lee|Learning to sort the post|Journal of Machine Learning|27|2011
D. O'Keeffe|The analysis of tides|Marine Science Review|8|1987
W. Chen and A. Roos|A model of rumour in small groups|Social Networks|41|2019
S. Andrade|Evidence for a second spring|Journal of Climate|15|2001
K. Ansong and J. Miller|Methods for the study of queues|Operations Research|9|1995
L. Marchbank|The history of the ladder|American Historical Review|33|2016""".splitlines(),
        delimiter="|",
    )
]
CHAPTER = (
    "H. Pellam. A study of echoes in caves. In G. Lindvall and O. Belk, editors, "
    "Proceedings of the Workshop on Sound. MIT Press, Cambridge, MA, 2003."
)
FOODS = {
    "qty": ["1", "2", "3", "1/2", "250", "4"],
    "unit": ["cup", "cups", "tsp", "tbsp", "g", "large"],
    "name": ["flour", "sugar", "olive oil", "eggs", "onion", "butter", "black pepper"],
}


def record(kb, line, **settings):
    return spacy_ppm.from_kb(kb, **settings)(line)._.ppm_record


def backed(kb):
    knowledge = Knowledge()
    knowledge.add_kb(kb)
    return knowledge.backed


@pytest.fixture
def places(address_kb):
    with address_kb.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_what_the_kb_has_no_field_for_goes_to_the_rest():
    found = record(PAPERS, CHAPTER)
    assert found["fields"] == {
        "Authors": ["H. Pellam"],
        "Title": "A study of echoes in caves",
        "Journal": "Proceedings of the Workshop on Sound",
        "Year": "2003",
    }
    assert all(word in found["rest"] for word in ("Lindvall", "MIT Press", "Cambridge"))
    assert record(PAPERS, CHAPTER, backing=False)["fields"] != found["fields"]


def test_an_issue_stays_with_its_volume():
    line = "H. Pellam. A study of echoes. Journal of Geology, vol. 12, no. 3, 2003."
    assert record(PAPERS, line)["fields"]["vol"] == "12, no. 3"


def test_the_fields_stay_the_users():
    ppm = spacy_ppm.from_kb(PAPERS).get_pipe("ppm")
    assert ppm.labels == tuple(PAPERS[0])
    ppm.fit([CHAPTER])
    shown = ppm.labeller.layout.summary()
    assert len(shown["transitions"]) == len(shown["positions"][0]) + 1 == len(ppm.labels) + 1


def test_the_starters_values_fill_a_small_kb():
    found = record(FOODS, "2 sprigs rosemary, finely chopped")
    assert found["fields"] == {"qty": "2", "unit": "sprigs", "name": "rosemary"}
    assert found["rest"] == "finely chopped"


def test_the_users_conventions_win():
    assert record("ingredients", "2 large lemons")["fields"]["comment"] == "large"
    assert record(FOODS, "2 large lemons")["fields"]["unit"] == "large"


def test_what_the_users_values_include_is_not_kept_out_of_them():
    cut = ["chopped onion", "sliced ham", "grated cheese", "melted butter"]
    kb = FOODS | {"name": FOODS["name"] + cut}
    assert record(kb, "1 cup chopped parsley")["fields"]["name"] == "chopped parsley"


def test_a_field_that_two_columns_could_hold_is_left_to_them(places):
    firms = ["Belk Supply Inc", "Roos Holdings LLC", "Pellam Services Inc", "Lindvall Company"]
    backing = backed(places + [{"trader": firm} for firm in firms])
    assert backing.starter == "addresses"
    assert backing.fields["trader"].values.keys() == set(firms)
    assert backing.fields["name"].values.keys() == {row["name"] for row in places}
    assert len(backing.fields["city"].values) > len(places)


def test_a_kb_of_another_kind_is_not_backed(places):
    staff = {
        "author": ["Ilse Varnhagen", "Tom Okonedo", "Priya Raghunath"],
        "title": ["Nurse", "Paralegal", "Chief Accountant"],
        "date": ["2011", "2019", "2021"],
    }
    no_zips = [{k: v for k, v in row.items() if k != "zip"} for row in places]
    shops = [{k: v for k, v in row.items() if k != "state"} for row in no_zips]
    assert [backed(kb).starter for kb in (staff, shops, no_zips)] == ["", "", "addresses"]


def test_a_field_that_examples_make_gets_the_starters_values(tmp_path):
    nlp, text = spacy_ppm.from_kb(PAPERS), "Springer"
    spans = [{"start": 0, "end": len(text), "label": "Publisher"}]
    nlp.get_pipe("ppm").add_examples([{"text": text, "spans": spans}])
    assert nlp(CHAPTER)._.ppm_record["fields"]["Publisher"] == "MIT Press"
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    nlp.get_pipe("ppm").add_kb({"Year": ["1999"]})
    assert nlp(CHAPTER)._.ppm_record["fields"]["Publisher"] == "MIT Press"


def test_a_field_that_a_format_makes_does_not():
    assert "publisher" not in record(PAPERS, CHAPTER, formats={"publisher": r"P-\d+"})["fields"]


@pytest.mark.parametrize("pipe", ["ppm", "ppm_splitter"])
def test_a_loaded_model_takes_values_that_change_its_hidden_fields(pipe, tmp_path):
    lines = [f"{n} cups {food}, chopped" for n in (2, 3) for food in FOODS["name"]]
    nlp = spacy_ppm.from_kb(FOODS, pipe)
    nlp.get_pipe(pipe).fit(lines)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    before = nlp(lines[0])
    assert [span.text for span in before.spans["ppm"]] == ["2", "cups", "flour"]
    nlp.get_pipe(pipe).add_kb({"name": ["chopped nuts", "sliced ham", "grated cheese"]})
    assert not nlp.get_pipe(pipe).knowledge.backed.hidden
    after = nlp("2 cups grated cheese")
    assert after.spans["ppm"][-1].text == "grated cheese"


def test_the_setting_is_saved(tmp_path):
    spacy_ppm.from_kb(PAPERS, backing=False).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    nlp.get_pipe("ppm").add_kb({"Year": ["1999"]})
    assert not nlp.get_pipe("ppm").knowledge.backed.starter


def test_the_command_says_so_and_can_do_without(assets, address_kb):
    command = ["ppm", "extract", str(assets / "addresses.txt"), "--kb", str(address_kb)]
    usual, alone = (CliRunner().invoke(app, command + more) for more in ([], ["--no-backing"]))
    assert usual.exit_code == alone.exit_code == 0
    assert "The starter addresses backs" in usual.output
    assert "backs" not in alone.output


def test_empty_lines_and_pins_beside_hidden_fields():
    nlp = spacy_ppm.from_kb(FOODS)
    assert [found["fields"] for found in spacy_ppm.extract(["", "..."], nlp)] == [{}, {}]
    spans = [{"start": 0, "end": 1, "label": "qty"}, {"start": 2, "end": 8, "label": "name"}]
    nlp.get_pipe("ppm").add_examples([{"text": "2 onions, finely chopped", "spans": spans}])
    found = nlp("3 onions, roughly chopped")._.ppm_record
    assert (found["fields"], found["rest"]) == ({"qty": "3", "name": "onions"}, "roughly chopped")


def test_a_column_that_the_starter_lacks_keeps_its_new_values():
    sites = ["Morning Post", "Wired", "The Courier", "Vox"] * 2
    kb = [
        {"Authors": row["Authors"], "Title": row["Title"], "site": site, "Year": row["Year"]}
        for row, site in zip(PAPERS, sites, strict=True)
    ]
    line = "H. Pellam, A study of echoes in caves, Harvard Business Review, 2003"
    assert backed(kb).starter and not backed(kb).hidden
    assert record(kb, line)["fields"]["site"] == "Harvard Business Review"


def test_even_a_rare_convention_stands(places):
    kb = [
        {"street": f"{row['number']} {row['street']}"}
        | {k: row[k] for k in ("city", "state", "zip")}
        for row in places
    ]
    line = "7619 Lake Road Suite 341, Tulsa, OK 74103"
    assert record(kb, line)["rest"] == "Suite 341"
    for row, suite in zip(kb, ["Suite 120", "Apt 4", "Suite 35"], strict=False):
        row["street"] += f" {suite}"
    assert record(kb, line)["fields"]["street"] == "7619 Lake Road Suite 341"


def test_a_field_gets_no_values_that_the_users_others_often_include():
    cut = ["finely chopped onion", "large eggs", "sliced ham", "melted butter"]
    kb = FOODS | {"name": FOODS["name"] + cut, "comment": ["to taste", "optional", "divided"]}
    found = record(kb, "2 tbsp finely chopped parsley, divided")["fields"]
    assert (found["name"], found["comment"]) == ("finely chopped parsley", "divided")


def test_a_kind_of_value_that_a_column_has_stays_in_it(places):
    kb = [
        {"street": f"{row['number']} {row['street']}"}
        | {k: row[k] for k in ("name", "city", "state", "zip")}
        for row in places
    ]
    line = "Ana Belk, PO Box 412, Tulsa, OK 74103"
    assert record(kb, line)["rest"] == "PO Box 412"
    for number, row in enumerate(kb[::12]):
        row["street"] = f"PO Box {11 + 37 * number}"
    assert record(kb, line)["fields"]["street"] == "PO Box 412"


def test_a_column_with_few_kinds_of_value_leaves_the_other_fields_in_use(places):
    kb = [row | {"country": "USA"} for row in places]
    found = record(kb, "Ida Pell, 14 Oak Ave, P.O. Box 77, Boise, ID 83702, USA")
    assert (found["fields"]["country"], found["rest"]) == ("USA", "P.O. Box 77")


def test_examples_can_give_a_starters_name_another_meaning(places):
    nlp = spacy_ppm.from_kb([{k: v for k, v in row.items() if k != "unit"} for row in places])
    address = "Tom Roos, 12 Lake Rd, Reno, NV 89501, "
    values = {"name": "Tom Roos", "number": "12", "street": "Lake Rd", "city": "Reno"}
    values |= {"state": "NV", "zip": "89501"}
    for ward in "Cardiology", "Radiology", "Oncology":
        text = address + ward
        spans = [
            {"start": text.index(value), "end": text.index(value) + len(value), "label": label}
            for label, value in (values | {"unit": ward}).items()
        ]
        nlp.get_pipe("ppm").add_examples([{"text": text, "spans": spans}])
    found = nlp("Ana Belk, 7 Elm St, Tulsa, OK 74103, Neurology")._.ppm_record
    assert found["fields"]["unit"] == "Neurology"
    assert not nlp.get_pipe("ppm").knowledge.backed.fields["unit"].values
