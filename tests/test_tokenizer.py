import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ppm.pipeline.tokenizer import text_of
from spacy_ppm.words import scan

nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_ppm.Tokenizer.v1"}}})


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("pp.12(3):45", "pp|.|12|(|3|)|:|45"),
        ("A.B.Smith 2cups CA90210", "A|.|B|.|Smith|2|cups|CA|90210"),
        ("Jose\u0301 Müller, 1½", "Jose\u0301|Müller|,|1|½"),
        ("東京都ミナト区3丁目", "東|京|都|ミ|ナ|ト|区|3|丁|目"),
        ("हिन्दी भाषा", "हिन्दी|भाषा"),
        (" a  b\tc \nd\u00a0e ", " |a| |b|\t|c|\n|d|\u00a0|e"),
    ],
)
def test_cuts(text, tokens):
    assert "|".join(token.text for token in nlp(text)) == tokens


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(st.characters(codec="utf-8") | st.sampled_from("ab1 -\n\0\x1c\u0301\u200b")))
def test_is_lossless_and_cuts_at_the_edges_of_words(text):
    doc, words = nlp(text), scan([text])
    assert doc.text == text
    assert set(words.starts.tolist()) <= {token.idx for token in doc}
    assert set(words.ends.tolist()) <= {token.idx + len(token) for token in doc}


def test_each_doc_gives_its_own_text():
    first, second = nlp("one"), nlp("two")
    assert (text_of(first), text_of(second)) == ("one", "two")


def test_survives_saving_and_pickling(tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [token.text for token in copy("2cups")] == ["2", "cups"]
