"""The starter KBs are well formed, and parse ordinary lines with no other table."""

import json

import pytest

import spacy_ppm
from spacy_ppm.files.kb.starters import STARTERS, starter_names
from spacy_ppm.words import scan

RENAMED = {("addresses", "name"): "recipient"}


@pytest.mark.parametrize("name", starter_names())
def test_a_starter_is_well_formed(name):
    starter = json.loads((STARTERS / f"{name}.json").read_bytes())
    assert starter["language"] == "en"
    assert "Model-written" in starter["description"]
    for field in starter["fields"].values():
        assert 0 < field["fill"] <= 1 and 0 <= field["repeats"] < 1
        assert not starter["fields"].keys() & set(field["aliases"])
        assert all(value == value.strip() != "" for value in field["values"])


@pytest.mark.parametrize(
    "name, example",
    [("citations", "references"), ("addresses", "addresses"), ("ingredients", "ingredients")],
)
def test_a_starter_labels_most_words_of_its_example_list(name, example, assets):
    lines = (assets / f"{example}.gold.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    nlp = spacy_ppm.from_kb(name)
    right = []
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        found = {at: s.label_ for s in doc.spans["ppm"] for at in range(s.start_char, s.end_char)}
        gold = {at: s["label"] for s in row["spans"] for at in range(s["start"], s["end"])}
        gold = {at: RENAMED.get((name, label), label) for at, label in gold.items()}
        right += [found.get(at) == gold.get(at) for at in scan([row["text"]]).starts]
    assert sum(right) / len(right) > 0.8
