"""Corrected lines come out as corrected, and the rest of the list follows them."""

import json

import pytest
import spacy

import spacy_ppm
from spacy_ppm import PPMError

# Against the KB, with punctuation, a cut inside a word, a new label and words in no field.
CORRECTED = {
    "text": "Dayton (Meadow Court), OHio 45429 rear",
    "spans": [
        {"start": 0, "end": 6, "label": "name"},
        {"start": 7, "end": 22, "label": "estate"},
        {"start": 23, "end": 25, "label": "state"},
    ],
}
WANTED = [(span["start"], span["end"], span["label"]) for span in CORRECTED["spans"]]


@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner", "ppm_splitter"])
@pytest.mark.parametrize("state", ["unfitted", "fitted", "loaded"])
def test_a_corrected_line_comes_out_so(
    address_kb, addresses, method, pipe, state, triples, tmp_path
):
    nlp = spacy_ppm.from_kb(address_kb, pipe, method=method)
    if state != "unfitted":
        nlp.get_pipe(pipe).fit(addresses)
    if state == "loaded":
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    nlp(CORRECTED["text"])
    nlp.get_pipe(pipe).add_examples([CORRECTED])
    assert nlp.get_pipe(pipe).is_fitted == (state != "unfitted")
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        *_, doc = each.pipe([*addresses, CORRECTED["text"]])
        assert triples(doc) == triples(each(CORRECTED["text"])) == WANTED
        assert doc.spans["ppm"].attrs["scores"] == [1, 1, 1]
        assert doc._.ppm_record["rest"] == "io 45429 rear"
        assert list(spacy_ppm.extract([doc.text], each)) == [doc._.ppm_record]


def test_the_rest_of_the_list_follows_a_new_label(address_kb, address_gold):
    for row, colour in zip(address_gold, ["red", "green", "blue", "white"] * 10, strict=False):
        start = len(row["text"]) + len(" / ")
        row["text"] += f" / {colour} door"
        row["spans"].append({"start": start, "end": len(row["text"]), "label": "hint"})
    nlp = spacy_ppm.from_kb(address_kb)
    nlp.get_pipe("ppm").add_examples(address_gold[:8])
    assert "hint" in nlp.get_pipe("ppm").labels
    records = list(spacy_ppm.extract([row["text"] for row in address_gold[8:]], nlp))
    assert sum(r["fields"].get("hint", "").endswith(" door") for r in records) > 0.9 * len(records)


def test_examples_as_docs_and_files(address_kb, triples, tmp_path):
    doc = spacy.blank("en")("Dayton 45429")
    doc.spans["ppm"] = [doc.char_span(0, 12, "STREET")]
    row = {"text": doc.text, "spans": [{"start": 0, "end": 12, "label": "Street"}]}
    (tmp_path / "fixed.jsonl").write_text(json.dumps(row))
    for examples in ([doc], doc, row, spacy.tokens.DocBin(docs=[doc]), tmp_path / "fixed.jsonl"):
        nlp = spacy_ppm.from_kb(address_kb)
        nlp.get_pipe("ppm").add_examples(examples)
        assert triples(nlp(doc.text)) == [(0, 12, "street")]


def test_a_pin_changes_only_its_own_part_of_a_correction(address_nlp, triples):
    address_nlp.get_pipe("ppm").add_examples([CORRECTED])
    doc = address_nlp.make_doc(CORRECTED["text"])
    doc.spans["ppm_pins"] = [doc.char_span(0, 6, "city")]
    assert triples(address_nlp(doc)) == [(0, 6, "city"), *WANTED[1:]]


def test_a_line_end_does_not_hide_a_correction(address_nlp, triples):
    address_nlp.get_pipe("ppm").add_examples([CORRECTED])
    assert triples(address_nlp(CORRECTED["text"] + "\r\n")) == WANTED


def test_the_same_example_counts_once(address_nlp):
    ppm = address_nlp.get_pipe("ppm")
    ppm.add_examples([CORRECTED])
    saved = ppm.to_bytes()
    ppm.add_examples([CORRECTED] * 2)
    assert ppm.to_bytes() == saved


def test_the_latest_correction_wins(address_nlp, triples):
    for spans in (CORRECTED["spans"], []):
        address_nlp.get_pipe("ppm").add_examples([{**CORRECTED, "spans": spans}])
    assert triples(address_nlp(CORRECTED["text"])) == []


@pytest.mark.parametrize(
    "bad",
    [
        "a bare line",
        {"text": "abc"},
        {"text": "abc", "spans": [{"start": 0, "end": 9, "label": "city"}]},
        {"text": "abc", "spans": [{"start": 0, "end": 2, "label": "city"}] * 2},
    ],
)
def test_a_bad_example_is_named_and_none_is_taken(address_kb, bad, triples):
    nlp = spacy_ppm.from_kb(address_kb)
    with pytest.raises(PPMError, match="Example 2"):
        nlp.get_pipe("ppm").add_examples([CORRECTED, bad])
    assert triples(nlp(CORRECTED["text"])) != WANTED


def test_a_label_finds_its_field_as_a_column_does(method):
    nlp = spacy_ppm.from_kb({"town": ["Ashby", "Fen"], "postal_code": ["02134"]}, method=method)
    example = {"text": "18512 Ashby", "spans": [{"start": 0, "end": 5, "label": "Postal Code"}]}
    nlp.get_pipe("ppm").add_examples([example])
    assert nlp.get_pipe("ppm").labels == ("town", "postal_code")
    assert nlp(example["text"])._.ppm_record["fields"] == {"postal_code": "18512"}
