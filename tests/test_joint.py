"""What the default method must get right, on lists made from the starters' values."""

import csv
import json
import random
import textwrap
from importlib.resources import files

import numpy as np
import pytest
import spacy

import spacy_ppm
from spacy_ppm.formats.strays import find_links, find_numbering
from spacy_ppm.models.joint.positions import fit_positions
from spacy_ppm.models.method import Settings
from spacy_ppm.words import join

ADDRESS = "{recipient}, {number} {street}, {city}, {state} {zip}"
BACKWARDS = "{zip} {city} / {street} {number} / {recipient}"
REFERENCE = "{author}. {title}. {journal}, {date}."


def table(starter, names, size, seed):
    text = (files("spacy_ppm") / "starters" / f"{starter}.json").read_text(encoding="utf-8")
    fields, rng = json.loads(text)["fields"], random.Random(seed)
    return [{name: rng.choice(fields[name]["values"]) for name in names} for _ in range(size)]


def people(size, seed=1):
    return table("addresses", ["recipient", "number", "street", "city", "state", "zip"], size, seed)


def papers(size, seed=1):
    return table("citations", ["author", "title", "journal", "date"], size, seed)


def write(rows, style):
    return [style.format(**row) for row in rows]


def letters(text):
    return "".join(filter(str.isalnum, "".join(text)))


def share_right(records, rows, style):
    """The share of values that come out whole, punctuation aside."""
    return np.mean(
        [
            letters(record["fields"].get(name, "")) == letters(value)
            for record, row in zip(records, rows, strict=True)
            for name, value in row.items()
            if f"{{{name}}}" in style
        ]
    )


def from_kb(kb, **settings):
    """A starter behind the KB would know every value of these lists."""
    return spacy_ppm.from_kb(kb, backing=False, **settings)


def extract(lines, kb, **settings):
    return list(spacy_ppm.extract(lines, from_kb(kb, **settings)))


@pytest.fixture(scope="module")
def kb():
    return people(300, seed=0)


def test_learning_the_list_beats_the_kb_alone():
    rows, nlp = people(200), from_kb(people(30, seed=0))
    style = "{recipient} {number} {street} {city} {state} {zip}"
    alone = share_right([nlp(line)._.ppm_record for line in write(rows, style)], rows, style)
    learned = share_right(spacy_ppm.extract(write(rows, style), nlp), rows, style)
    assert learned > max(alone + 0.03, 0.85)


def test_an_unknown_value_in_its_place_is_found(kb):
    rows = people(60)
    rows[7]["city"] = "Qwyllaby Marsh"
    assert extract(write(rows, ADDRESS), kb)[7]["fields"]["city"] == "Qwyllaby Marsh"


def test_a_field_whose_values_are_all_new_is_found(kb):
    towns = ["Ost Varnau", "Brezlin", "Kolmhaven", "Ulvertz", "Dravik Point", "Yssel"]
    rows = [row | {"city": towns[i % 6]} for i, row in enumerate(people(90))]
    found = [record["fields"].get("city") for record in extract(write(rows, ADDRESS), kb)]
    assert np.mean([city == row["city"] for city, row in zip(found, rows, strict=True)]) > 0.95


@pytest.mark.parametrize(
    "stray", ["Customers", "Please tell the office if any of these have moved since last year."]
)
def test_a_heading_or_prose_stays_unlabelled(kb, stray):
    record = extract([stray, *write(people(80), ADDRESS)], kb)[0]
    assert record["fields"] == {}
    assert letters(record["rest"]) == letters(stray)
    assert record["confidence"] < 0.5


@pytest.mark.parametrize("mark", ["[{}] ", "{}. ", "({}) "])
def test_list_numbers_go_to_the_rest(mark):
    lines = [mark.format(i) + line for i, line in enumerate(write(papers(30), REFERENCE), 1)]
    rests = [letters(record["rest"]) for record in extract(lines, "citations")]
    assert rests == [str(i) for i in range(1, 31)]


def test_a_link_goes_to_the_rest_unless_a_field_claims_it():
    link = "https://example.org/papers/2019/12-19.pdf"
    lines = [f"{line} {link}" for line in write(papers(20), REFERENCE)]
    assert {record["rest"] for record in extract(lines, "citations")} == {link}
    claimed = extract(lines, "citations", formats={"link": "url"})
    assert {record["fields"]["link"] for record in claimed} == {link}


def test_a_kind_of_value_that_the_kb_lacks_goes_to_the_rest(kb):
    rng = random.Random(0)
    prices = [f"${rng.randrange(20, 99)} per night" for _ in range(150)]
    lines = [f"{a} - {b}" for a, b in zip(write(people(150), ADDRESS), prices, strict=True)]
    rests = [record["rest"] for record in extract(lines, kb)]
    assert np.mean([letters(a) == letters(b) for a, b in zip(rests, prices, strict=True)]) > 0.95


@pytest.mark.parametrize("size", [40, 1500])
def test_a_connecting_word_goes_to_the_rest(kb, size):
    rows, style = people(size), "{recipient} of {city}, {state}"
    records = extract(
        write(rows, style), [{k: r[k] for k in ("recipient", "city", "state")} for r in kb]
    )
    assert np.mean([record["rest"] == "of" for record in records]) > 0.85


def test_a_repeated_field_is_found_twice():
    foods = [row["name"] for row in table("ingredients", ["name"], 80, 1)]
    lines = [f"{25 * (i % 9 + 1)}g/{i % 9 + 1}oz {food}" for i, food in enumerate(foods)]
    labels = [
        [span.label_ for span in doc.spans["ppm"]][:4] for doc in from_kb("ingredients").pipe(lines)
    ]
    assert np.mean([four == ["qty", "unit", "qty", "unit"] for four in labels]) > 0.9


def test_two_styles_in_one_list_cost_little(kb):
    first, second = people(150), people(150, seed=2)
    halves = write(first, ADDRESS), write(second, BACKWARDS)

    def score(records):
        return (
            share_right(records[:150], first, ADDRESS)
            + share_right(records[150:], second, BACKWARDS)
        ) / 2

    apart = score(extract(halves[0], kb) + extract(halves[1], kb))
    assert score(extract(halves[0] + halves[1], kb)) > max(apart - 0.03, 0.9)


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_the_case_of_the_kb_does_not_matter(kb, recase):
    rows = people(100)
    recased = [{name: recase(value) for name, value in row.items()} for row in kb]
    assert share_right(extract(write(rows, ADDRESS), recased), rows, ADDRESS) > 0.97


def test_names_may_be_in_another_order_than_the_kbs():
    library = papers(200, seed=0)
    for row, given in zip(library, ["Ilse", "Tomas", "Priya", "Kofi"] * 50, strict=True):
        row["author"] = f"{given} {max(row['author'].replace(',', '').split(), key=len)}"
    rows = [row | {"author": "Varnhagen, I. R., Okonedo, T"} for row in papers(1)]
    (record,) = extract(write(rows, REFERENCE), library)
    assert letters(record["fields"]["author"]) == "VarnhagenIROkonedoT"


def test_wrong_spans_score_lower_than_right_ones():
    rows, style = people(400), "{recipient} {number} {street} {city} {state} {zip}"
    docs = from_kb(people(15, seed=0)).pipe(write(rows, style))
    scores = {True: [], False: []}
    for doc, row in zip(docs, rows, strict=True):
        for span, score in zip(doc.spans["ppm"], doc.spans["ppm"].attrs["scores"], strict=True):
            scores[letters(span.text) == letters(row[span.label_])].append(score)
    assert np.mean(np.subtract.outer(scores[True], scores[False]) > 0) > 0.75


def test_sigma_is_small_for_fixed_places_and_larger_for_loose_ones():
    def chosen(spread):
        rng, counts = np.random.default_rng(0), np.zeros((2, 40, 4))
        for line in range(30):
            for field in range(4):
                counts[line % 2, int(np.clip(rng.normal(8 + 6 * field, spread), 0, 39)), field] += 1
        return fit_positions(counts, Settings())[0]

    assert chosen(0) < chosen(5)
    assert fit_positions(np.ones((2, 40, 4)), Settings(sigma=2.5))[0] == 2.5


def split(text, kb):
    return [record["text"] for record in extract([text], kb, pipe="ppm_splitter")]


def share_found(found, lines):
    return len({*map(letters, found)} & {*map(letters, lines)}) / max(len(found), len(lines))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_records_start_where_the_text_does_whatever_the_kbs_column_order(kb, seed):
    lines = write(people(80, seed), "{city} {state} {recipient} {number} {street}")
    names = random.Random(seed).sample(["recipient", "number", "street", "city", "state"], 5)
    assert share_found(split(" ".join(lines), [{k: r[k] for k in names} for r in kb]), lines) > 0.8


def test_a_paste_from_a_pdf_is_split():
    lines = write(papers(60), REFERENCE)
    text = textwrap.fill(" ".join(lines), 80).replace("tion ", "-\ntion ", 12).replace("fi", "ﬁ")
    found = [record.replace("ﬁ", "fi") for record in split(text, "citations")]
    assert share_found(found, lines) > 0.9


@pytest.mark.parametrize("mark", ["[{}] ", "{}. "])
def test_numbering_tells_where_records_start(mark):
    styles = [REFERENCE, "{title}, {date}, {author}."]
    lines = [mark.format(i) + styles[i % 3 == 0].format(**r) for i, r in enumerate(papers(45), 1)]
    assert share_found(split(" ".join(lines), "citations"), lines) > 0.95


def test_line_breaks_tell_where_records_start():
    rng = random.Random(0)
    foods = [row["name"] for row in table("ingredients", ["name"], 80, 1)]
    lines = [rng.choice(["2 cups ", "1 tsp ", "3 ", ""]) + food for food in foods]
    assert share_found(split("\n".join(lines), "ingredients"), lines) > 0.9


def test_strays():
    def found(text, places):
        return [text[start:end].strip() for start, end in places]

    text = join(["[3] See www.example.org/a.", "(212) 555-0100 doi:10.5555/x-1", "12. Elm", "12.5"])
    assert found(text, find_links(text)) == ["www.example.org/a", "doi:10.5555/x-1"]
    assert found(text, find_numbering(text, running=False)) == ["[3]", "12."]
    text = "1. Ash, 1998. 2. Elm, vol. 7. 1999. 3. Oak, 2000."
    assert found(text, find_numbering(text, running=True)) == ["1.", "2.", "3."]


def test_a_loaded_model_follows_corrections_at_once(tmp_path):
    foods = ["basil", "parsley", "thyme", "spinach", "ginger", "mint", "dill", "chives"]
    lines = [f"{n} cups fresh {food}" for n in (2, 3, 4) for food in foods]
    nlp = from_kb("ingredients")
    nlp.get_pipe("ppm").fit(lines)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp(lines[-1])._.ppm_record["fields"]["name"] == "fresh chives"

    def corrected(text):
        edges = (0, 1, "qty"), (2, 6, "unit"), (7, 12, "comment"), (13, len(text), "name")
        return {"text": text, "spans": [{"start": a, "end": b, "label": f} for a, b, f in edges]}

    nlp.get_pipe("ppm").add_examples(map(corrected, lines[:4]))
    assert nlp(lines[-1])._.ppm_record["fields"]["name"] == "chives"


def test_lines_are_doubtful_with_a_kb_of_another_kind(kb):
    lines = write(people(200), ADDRESS)
    wrong, right = (
        np.mean([r["confidence"] for r in extract(lines, k)]) for k in ("ingredients", kb)
    )
    assert wrong < 0.5 < right


def test_an_odd_first_record_does_not_turn_the_others():
    lines = ["Dayton, OH 45429", *write(people(80), "{number} {street}, {city}, {state} {zip}")]
    assert share_found(split(" ".join(lines), "addresses"), lines) > 0.9


def test_a_convention_in_a_few_corrections_spreads_to_the_list(kb):
    rows = people(60)
    lines = write(rows, "{number} {street}, {city}, {state} {zip}")

    def corrected(text):
        street, city, _ = text.split(", ")
        state = len(f"{street}, {city}, ")
        edges = (0, len(street)), (len(street) + 2, state - 2), (state, text.rindex(" "))
        fields = zip(edges, ["street", "city", "state"], strict=True)
        return {"text": text, "spans": [{"start": a, "end": b, "label": f} for (a, b), f in fields]}

    nlp = from_kb(kb)
    nlp.get_pipe("ppm").add_examples(map(corrected, lines[:4]))
    records = list(spacy_ppm.extract(lines, nlp))
    whole = [row | {"street": f"{row['number']} {row['street']}"} for row in rows]
    assert share_right(records, whole, "{street}") > 0.95
    assert not any("zip" in record["fields"] for record in records)


def test_a_line_with_few_of_a_wide_tables_fields_is_still_a_record(kb):
    wide = [row | {f"tag {c}": f"{c}q{c}z" for c in "abcdefghijkl"} for row in kb]
    record = from_kb(wide)(f"{kb[0]['city']}, {kb[0]['state']}")._.ppm_record
    assert record["fields"] == {"city": kb[0]["city"], "state": kb[0]["state"]}


def test_names_go_to_the_rest_if_the_kb_has_no_field_for_them(address_kb, addresses):
    with address_kb.open(encoding="utf-8", newline="") as file:
        places = [{k: v for k, v in row.items() if k != "name"} for row in csv.DictReader(file)]
    records = extract(addresses, places)
    assert np.mean([record["rest"] == record["text"].split(",")[0] for record in records]) > 0.8


def test_one_line_alone_is_read_in_the_starters_order():
    record = from_kb("addresses")("5 Oak Ave, Duluth, MN")._.ppm_record
    assert record["fields"] == {"number": "5", "street": "Oak Ave", "city": "Duluth", "state": "MN"}
    assert record["confidence"] > 0.5


def test_one_line_alone_may_repeat_a_field():
    doc = from_kb("ingredients")("100ml/4fl oz tomato paste")
    assert [span.text for span in doc.spans["ppm"]] == ["100", "ml", "4", "fl oz", "tomato paste"]


def test_a_kbs_several_values_may_stand_apart_in_a_line():
    foods = [row["name"] for row in table("ingredients", ["name"], 80, 1)]
    rows = [
        {"amount": [str(25 * (i % 9 + 1)), str(i % 9 + 1)], "measure": ["g", "oz"], "food": food}
        for i, food in enumerate(foods)
    ]
    lines = write(rows[40:], "{amount[0]}g/{amount[1]}oz {food}")
    labels = [[span.label_ for span in doc.spans["ppm"]] for doc in from_kb(rows[:40]).pipe(lines)]
    assert np.mean([five == [*["amount", "measure"] * 2, "food"] for five in labels]) > 0.9


@pytest.mark.parametrize(
    "stray", ["For the sauce:", "To serve", "Warm the milk in a small pan before you begin."]
)
def test_a_heading_or_prose_among_ingredients_stays_unlabelled(stray):
    lines = write(table("ingredients", ["unit", "name"], 200, 1), "2 {unit} {name}")
    heading, plain, *_ = extract([stray, "salt", *lines], "ingredients")
    assert (heading["fields"], plain["fields"]) == ({}, {"name": "salt"})


@pytest.mark.parametrize("backing", [True, False])
def test_prose_among_references_is_no_title(backing):
    prose = [
        "We could not confirm all of these, so use them with care.",
        "Do not copy this page without permission.",
        "A study of these sources is left to the reader.",
    ]
    lines = write(papers(100), "{author}. {title}. {journal}, {date}.")
    nlp = spacy_ppm.from_kb(papers(150, seed=0), backing=backing)
    found = [record["fields"] for record in spacy_ppm.extract(prose + lines, nlp)]
    assert found[:3] == [{}, {}, {}]
    assert all(found[3:])


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("Tulsa, OK", {"city": "Tulsa", "state": "OK"}),
        ("12 Elm Street", {"number": "12", "street": "Elm Street"}),
    ],
)
def test_part_of_a_record_among_whole_ones_is_no_heading(line, fields):
    assert extract([line, *write(people(200), ADDRESS)], "addresses")[0]["fields"] == fields


def test_a_heading_is_told_by_its_colon_even_alone():
    assert from_kb("ingredients")("For the sauce:")._.ppm_record["fields"] == {}


def test_a_line_with_one_unmistakable_value_is_no_heading():
    rows = people(300)
    lines = write(rows[:200], "{number} {street}") + write(rows[200:], "{number} {street}, {city}")
    assert extract(["P.O. Box 11418", *lines], "addresses")[0]["fields"] == {
        "box": "P.O. Box 11418"
    }


def marked(*parts):
    """An example from (text, label) pairs, which are joined by spaces."""
    starts = np.cumsum([0, *(len(text) + 1 for text, _ in parts)]).tolist()
    spans = [
        {"start": start, "end": start + len(text), "label": label}
        for start, (text, label) in zip(starts, parts, strict=False)
    ]
    return {"text": " ".join(text for text, _ in parts), "spans": spans}


def test_corrections_teach_about_words_of_the_same_sort():
    kinds = ["fresh", "dried", "ground", "frozen", "smoked", "sweet", "wild", "young"]
    foods = ["basil", "thyme", "ginger", "mint", "dill", "sage", "fennel", "garlic"]
    names = [f"{kind} {food}" for kind in kinds for food in foods]
    nlp = from_kb({"count": ["1", "2", "3"], "food": names + foods, "state": ["chopped", "washed"]})
    lines = [f"2 {name}" for name in names]
    untaught = lines[4 * len(foods) :]

    def share_cut():
        records = list(spacy_ppm.extract(lines, nlp))[-len(untaught) :]
        return np.mean([record["fields"].get("food") in foods for record in records])

    assert share_cut() == 0
    nlp.get_pipe("ppm").add_examples(
        marked(("1", "count"), (kinds[i % 4], "state"), (food, "food"))
        for i, food in enumerate(foods)
    )
    assert share_cut() > 0.9


def test_a_field_that_only_corrections_have_does_not_take_every_unknown_word():
    rng, rows = random.Random(0), papers(120)
    for row in rows[::2]:
        words = ("".join(rng.choices("aeioubdfgklmnprstv", k=7)) for _ in range(5))
        row["title"] = " ".join(words).capitalize()
    nlp = from_kb(papers(300, seed=0))
    nlp.get_pipe("ppm").add_examples(
        marked((f"{n}", "shelf"), *((f"{value}.", name) for name, value in row.items()))
        for n, row in zip((17, 4), papers(2, seed=2), strict=True)
    )
    records = list(spacy_ppm.extract(write(rows, REFERENCE), nlp))
    assert all(record["fields"].get("shelf", "0").isdigit() for record in records)


def contacts(size, seed):
    rows, rng = table("addresses", ["recipient", "city"], size, seed), random.Random(seed)
    for row in rows:
        row["zip"] = str(rng.randint(10000, 99999))
        row["phone"] = "+48 " + " ".join(str(rng.randint(100, 999)) for _ in range(3))
        row["email"] = f"{letters(row['recipient']).lower()[:8]}{rng.randint(1, 99)}@example.org"
    return rows


@pytest.mark.parametrize(
    "style",
    [
        "2021-05-{day} {recipient}, {zip} {city} {n},{day} €",
        "{recipient} {city} {zip} 2021-05-{day}",
        "{recipient}, {zip} {city} {day}.11.2019",
        "{n}7 {recipient}, {zip} {city}",
    ],
)
def test_a_field_that_the_list_lacks_takes_no_prices_dates_or_ids(style):
    rows = [row | {"n": 100 + 7 * i, "day": 10 + i % 19} for i, row in enumerate(contacts(100, 1))]
    records = extract(write(rows, style), contacts(40, 0))
    assert not any(record["fields"].keys() & {"phone", "email"} for record in records)
    assert [record["fields"].get("zip") for record in records] == [row["zip"] for row in rows]


@pytest.mark.parametrize("end", ["$45", "€45", "45 €", "2021-05-23"])
def test_a_code_beside_a_price_or_a_date_is_still_found(end):
    fields = from_kb(contacts(100, 0))(f"Ana Belk, Reno 89501 {end}")._.ppm_record["fields"]
    assert fields == {"recipient": "Ana Belk", "city": "Reno", "zip": "89501"}


def test_phones_that_the_rule_does_not_know_are_still_found():
    rows = [row | {"phone": row["phone"][4:]} for row in contacts(100, 1)]
    records = extract(write(rows, "{recipient}, {city}, {phone}"), contacts(100, 0))
    assert [record["fields"].get("phone") for record in records] == [row["phone"] for row in rows]
