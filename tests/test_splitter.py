import json

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_ppm
from spacy_ppm.limits import MAX_LINE_CHARS


@pytest.fixture
def gold(assets):
    return json.loads((assets / "running-text.gold.jsonl").read_text(encoding="utf-8"))


@pytest.fixture
def splitter(assets, method):
    return spacy_ppm.from_kb(assets / "library.bib", "ppm_splitter", method=method)


def records(doc):
    return [span._.ppm_record for span in doc.spans["ppm_records"]]


def test_finds_the_records(assets, gold):
    (doc,) = spacy_ppm.from_kb(assets / "library.bib", "ppm_splitter").pipe([gold["text"]])
    starts = {span.start_char for span in doc.spans["ppm_records"]}
    wanted = {record["start"] for record in gold["records"]}
    assert len(starts & wanted) > 0.7 * len(starts | wanted)


def test_every_field_is_in_one_record(splitter, gold):
    (doc,) = splitter.pipe([gold["text"]])
    group = doc.spans["ppm_records"]
    assert len(group) > 1
    for field in doc.spans["ppm"]:
        assert sum(r.start <= field.start and field.end <= r.end for r in group) == 1
    assert [record["confidence"] for record in records(doc)] == group.attrs["scores"]


def test_records_equal_extract_and_survive_a_docbin(splitter, gold):
    texts = [gold["text"], "", gold["text"][: gold["records"][3]["end"]]]
    docs = list(splitter.pipe(texts))
    wanted = [record for doc in docs for record in records(doc)]
    assert list(spacy_ppm.extract(texts, splitter)) == wanted
    back = DocBin(docs=docs).get_docs(spacy.blank("en").vocab)
    assert [record for doc in back for record in records(doc)] == wanted


def test_one_text_is_learned_from(splitter, gold):
    assert records(splitter(gold["text"])) == records(*splitter.pipe([gold["text"]]))


def test_fitted_and_saved(splitter, gold, tmp_path):
    (learned,) = splitter.pipe([gold["text"]])
    splitter.get_pipe("ppm_splitter").fit([gold["text"]])
    splitter.to_disk(tmp_path)
    assert records(spacy.load(tmp_path)(gold["text"])) == records(learned)


def test_a_text_may_be_longer_than_a_line(splitter, gold):
    splitter.get_pipe("ppm_splitter").fit([gold["text"]])
    doc = splitter(" ".join([gold["text"]] * (MAX_LINE_CHARS // len(gold["text"]) + 1)))
    assert doc.spans["ppm_records"][-1].end_char > MAX_LINE_CHARS


def test_a_corrected_text_keeps_its_records(splitter, gold):
    splitter.get_pipe("ppm_splitter").add_examples([gold])
    doc = splitter(gold["text"])
    starts = [span.start_char for span in doc.spans["ppm_records"]]
    assert starts == [record["start"] for record in gold["records"]]
