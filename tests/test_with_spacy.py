"""Beside other components, and through spaCy's own commands."""

import json

import numpy as np
import pytest
import spacy
from spacy.cli import app
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from typer.testing import CliRunner

from spacy_ppm.pipeline.retokenize import split_tokens

GLUED = "Emil Bellandi, 829 Meadow Ave, Dayton, OH45428 rear door"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, (result.output, result.exception)
    return result.output


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    nlp.add_pipe("ner")
    doc = nlp.make_doc(GLUED)
    gold = {
        "tags": [f"T{token.i}" for token in doc],
        "entities": [(0, 13, "WHO"), (31, 46, "WHERE"), (52, 56, "WHAT")],
    }
    examples = [Example.from_dict(doc, gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    path = tmp_path_factory.mktemp("trained")
    nlp.to_disk(path)
    return path


def by_character(doc):
    tags = [token.tag_ for token in doc for _ in token.text_with_ws]
    groups = [[(s.start_char, s.text, s.label_, s.id_) for s in doc.spans["ruler"]], doc.ents]
    return tags, groups[0], [(ent.start_char, ent.text, ent.label_) for ent in groups[1]]


def test_behind_trained_components_and_a_ruler(trained, address_kb, addresses, tmp_path):
    nlp = spacy.load(trained)
    patterns = [{"label": "X", "pattern": text, "id": text} for text in ("OH45428", "rear door")]
    nlp.add_pipe("span_ruler").add_patterns(patterns)
    before = nlp(GLUED)
    assert len(before.ents) == 3
    nlp.add_pipe("ppm").add_kb(address_kb)
    nlp.get_pipe("ppm").fit(addresses)
    nlp.to_disk(tmp_path)
    for after in (nlp(GLUED), *spacy.load(tmp_path).pipe([GLUED])):
        assert len(after) == len(before) + 1
        assert after._.ppm_record["fields"]["state"] == "OH"
        assert by_character(after) == by_character(before)


def test_splitting_tokens_keeps_the_parse_sentences_and_tensor():
    doc = Doc(
        spacy.blank("en").vocab,
        ["add", "2cups", "now", "stir3times", "gently"],
        heads=[0, 0, 0, 3, 3],
        deps=["ROOT", "obj", "adv", "ROOT", "adv"],
        pos=["VERB", "NOUN", "ADV", "VERB", "ADV"],
        morphs=["", "Number=Plur", "", "", ""],
        lemmas=["add", "2cup", "now", "stir3time", "gentle"],
    )
    doc.tensor = np.arange(5, dtype="float32")[:, None]
    doc.spans["a"] = doc.spans["b"] = [Span(doc, 1, 3, "X", kb_id="Q1")]
    split_tokens(doc, [0, 5, 18, 19, 24])
    assert [token.lemma_ for token in doc] == [
        "add",
        "2",
        "cups",
        "now",
        "stir",
        "3",
        "times",
        "gentle",
    ]
    assert [token.head.i for token in doc] == [0, 0, 1, 0, 4, 4, 4, 4]
    assert [token.dep_ for token in doc] == [
        "ROOT",
        "obj",
        "dep",
        "adv",
        "ROOT",
        "dep",
        "dep",
        "adv",
    ]
    assert [token.pos_ for token in doc] == [
        "VERB",
        "NOUN",
        "NOUN",
        "ADV",
        "VERB",
        "VERB",
        "VERB",
        "ADV",
    ]
    assert [token.i for token in doc if token.morph] == [1, 2]
    assert [sentence.text for sentence in doc.sents] == ["add 2cups now", "stir3times gently"]
    assert doc.tensor.ravel().tolist() == [0, 1, 1, 2, 3, 3, 3, 4]
    assert [(s.text, s.kb_id_) for key in "ab" for s in doc.spans[key]] == [("2cups now", "Q1")] * 2


def test_the_sourced_config_leaves_the_weights_alone(root, trained, address_kb, tmp_path):
    config = root / "configs" / "sourced.cfg"
    run("assemble", config, tmp_path, "--paths.source", trained, "--paths.kb", address_kb)
    nlp, source = spacy.load(tmp_path), spacy.load(trained)
    assert nlp.get_pipe("ner").model.to_bytes() == source.get_pipe("ner").model.to_bytes()
    doc = nlp(GLUED)
    assert [(e.text, e.label_) for e in doc.ents] == [
        (e.text, e.label_) for e in source(GLUED).ents
    ]
    assert doc._.ppm_record["fields"]["city"] == "Dayton"


def test_assemble_apply_and_evaluate(assets, address_kb, addresses, address_gold, tmp_path):
    config = spacy.blank("en").config
    config["nlp"]["pipeline"] = stages = ["ppm_blocker", "ppm_matcher", "ppm_refiner"]
    config["components"] = {name: {"factory": name} for name in stages}
    (tmp_path / "fixed.jsonl").write_text(json.dumps(address_gold[0]))
    config["initialize"]["components"] = {
        "ppm_blocker": {"kb": str(address_kb)},
        "ppm_refiner": {
            "fit": str(assets / "addresses.txt"),
            "examples": str(tmp_path / "fixed.jsonl"),
        },
    }
    config.to_disk(tmp_path / "config.cfg")
    model, labelled = tmp_path / "model", tmp_path / "labelled.spacy"
    run("assemble", tmp_path / "config.cfg", model)
    run("apply", model, assets / "addresses.gold.jsonl", labelled)
    nlp = spacy.load(model)
    records = [doc._.ppm_record for doc in DocBin().from_disk(labelled).get_docs(nlp.vocab)]
    assert records == [doc._.ppm_record for doc in nlp.pipe(addresses)]
    assert records[0]["confidence"] == 1

    printed = run("evaluate", model, labelled, "--spans-key", "ppm", "-o", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert [scores[f"spans_ppm_{name}"] for name in ("f", "field_f", "line_acc")] == [1, 1, 1]
    assert "city" in printed


def test_package(address_nlp, addresses, results, tmp_path):
    address_nlp.get_pipe("ppm").fit(addresses)
    address_nlp.to_disk(tmp_path / "model")
    run("package", tmp_path / "model", tmp_path, "--name", "homes", "--build", "none")
    package = tmp_path / "en_homes-0.0.0"
    requirements = json.loads((package / "meta.json").read_text())["requirements"]
    assert any(name.replace("-", "_").startswith("spacy_ppm") for name in requirements)
    packaged = spacy.load(package / "en_homes" / package.name)
    assert results(packaged, addresses) == results(address_nlp, addresses)
