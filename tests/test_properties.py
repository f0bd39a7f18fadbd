"""What holds for any text."""

import json
import os
import subprocess
import sys
from itertools import pairwise
from unicodedata import normalize

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_ppm
from spacy_ppm.words import scan

PIECES = [
    *["Dayton", "OH", "45429", "Meadow Court", "Apt 2", "pp. 1-2", "1½", "e\u0301", "ﬁ", "東京"],
    *["עברית", "\u200f", "👩‍🔬", "-\nab", " ", " ", "\u00a0", "\n", "\0", *",.;()[]\"'"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map("".join)


def letters(text):
    """A record may spell out ligatures and mend words that a line break cut."""
    return normalize("NFKD", "".join(filter(str.isalnum, text)))


@pytest.fixture(scope="module", params=["joint", "published"])
def pipelines(request, address_kb):
    config = {"method": request.param}
    stock = spacy.blank("en")
    stock.add_pipe("ppm", config=config).add_kb(address_kb)
    pipes = ("ppm", "ppm_refiner", "ppm_splitter")
    return [stock, *(spacy_ppm.from_kb(address_kb, pipe, **config) for pipe in pipes)]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(lines=st.lists(texts, min_size=1, max_size=4))
def test_any_text(pipelines, lines):
    for nlp in pipelines:
        records = []
        for text, doc in zip(lines, nlp.pipe(lines), strict=True):
            spans, record = doc.spans["ppm"], doc._.ppm_record
            assert doc.text == record["text"] == text
            assert all(a.end_char <= b.start_char for a, b in pairwise(spans))
            assert len(spans.attrs["scores"]) == len(spans)
            assert all(0 <= score <= 1 for score in [*spans.attrs["scores"], record["confidence"]])
            words = scan([text])
            left_over = [
                text[start:end]
                for start, end in zip(words.starts, words.ends, strict=True)
                if not any(span.start_char <= start and end <= span.end_char for span in spans)
            ]
            assert letters(record["rest"]) == letters(" ".join(left_over))
            records += [part._.ppm_record for part in doc.spans.get("ppm_records", [doc])]
        assert list(spacy_ppm.extract(lines, nlp)) == records


def test_chinese_without_spaces_gets_its_fields():
    cities, districts = ["北京市", "上海市", "广州市", "南京市"], ["朝阳区", "海淀区", "天河区"]
    streets = ["建国路", "中山路", "人民路", "长安街", "解放路"]
    nlp = spacy_ppm.from_kb({"city": cities, "district": districts, "street": streets})
    rows = [(c, d, s) for c in cities for d in districts for s in streets]
    docs = nlp.pipe("".join(row) for row in rows)
    assert [tuple(span.text for span in doc.spans["ppm"]) for doc in docs] == rows


def test_the_hash_seed_changes_nothing(assets):
    code = """
import json, sys, spacy_ppm
lines = open(sys.argv[1], encoding="utf-8").read().splitlines()
pipelines = [spacy_ppm.from_kb(sys.argv[2], method=m) for m in ("joint", "published")]
print(json.dumps([record for nlp in pipelines for record in spacy_ppm.extract(lines, nlp)]))
"""
    command = [sys.executable, "-c", code, assets / "references.txt", assets / "library.bib"]
    first, second = (
        json.loads(subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}))
        for seed in "12"
    )
    assert first and first == second
