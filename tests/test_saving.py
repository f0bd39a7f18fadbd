"""Saved pipelines: they give the same results, say when they are damaged, and hold no list."""

import json
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

import spacy_ppm
from spacy_ppm import PPMError
from spacy_ppm.core import saving
from spacy_ppm.pipeline.saving import save_pipeline
from spacy_ppm.words import scan

SAVED = Path(__file__).parent / "saved_models"


def blank_like(nlp):
    return spacy.util.load_model_from_config(nlp.config)


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner"])
def test_round_trips(address_kb, addresses, method, pipe, fitted, results, tmp_path):
    kb = Path(shutil.copy(address_kb, tmp_path))
    nlp = spacy_ppm.from_kb(kb, pipe, method=method, sigma=2, formats={"ref": r"REF\d+"})
    kb.unlink()
    if fitted:
        nlp.get_pipe(pipe).fit(addresses[:20])
    nlp.to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    loaded = spacy.load(tmp_path / "second")
    for copy in (
        loaded,
        blank_like(nlp).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert copy.get_pipe(pipe).is_fitted == fitted
        assert results(copy, addresses) == results(nlp, addresses)


@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner"])
def test_formats_that_a_config_file_garbles_are_saved(address_kb, pipe, tmp_path):
    formats = {"level": r"\${1,4}\d", "dear": r"\$\$+x", "odd": "[${]y", "Fax: [a]": "email"}
    nlp = spacy_ppm.from_kb(address_kb, pipe, formats=formats)
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), blank_like(nlp).from_bytes(nlp.to_bytes())):
        assert copy.get_pipe(pipe).knowledge.formats == formats


def test_a_component_takes_its_settings_from_what_it_loads(address_kb, addresses, results):
    nlp = spacy_ppm.from_kb(address_kb, method="published", sigma=0, window=10)
    other = spacy_ppm.from_kb({"colour": ["red"]})
    other.get_pipe("ppm").from_bytes(nlp.get_pipe("ppm").to_bytes())
    assert results(other, addresses) == results(nlp, addresses)


def test_loading_builds_nothing_from_the_kb(address_kb, addresses, tmp_path):
    spacy_ppm.from_kb(address_kb).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp(addresses[0]).spans["ppm"]
    assert not {"kb", "fields", "rules"} & set(vars(nlp.get_pipe("ppm").knowledge))


def test_a_loaded_model_takes_values_but_new_fields_need_a_fit(address_nlp, addresses, tmp_path):
    address_nlp.get_pipe("ppm").fit(addresses)
    address_nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    ppm = nlp.get_pipe("ppm")
    ppm.add_kb({"city": ["Zenith"]})
    assert nlp(addresses[0].replace("Dayton", "Zenith"))._.ppm_record["fields"]["city"] == "Zenith"
    ppm.add_kb({"country": ["Freedonia"]})
    with pytest.raises(PPMError, match="fit it again"):
        nlp(addresses[0])
    ppm.fit(addresses)
    assert nlp(addresses[0])._.ppm_record["fields"]["city"] == "Dayton"


def test_a_pipeline_with_no_kb_yet_can_be_saved(address_kb, addresses, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("ppm")
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    nlp.get_pipe("ppm").add_kb(address_kb)
    assert nlp(addresses[0]).spans["ppm"]


def test_the_format_holds_no_pickle(address_nlp, addresses):
    def leaves(value):
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [leaf for item in items for leaf in leaves(item)]
        return [value]

    address_nlp.get_pipe("ppm").fit(addresses)
    for leaf in leaves(saving.unpack(address_nlp.get_pipe("ppm").to_bytes())):
        assert not (isinstance(leaf, bytes) and leaf.startswith(b"\x80") and leaf.endswith(b"."))
        assert not isinstance(leaf, np.ndarray) or (leaf.flags.writeable and leaf.dtype != object)


def test_a_damaged_file_is_refused(address_kb, tmp_path):
    spacy_ppm.from_kb(address_kb).to_disk(tmp_path)
    (file,) = (tmp_path / "ppm").iterdir()
    data = file.read_bytes()
    for damaged in (b"", data[:12], data[: len(data) // 2], data[:-1], data[:99] + data[100:]):
        file.write_bytes(damaged)
        with pytest.raises(PPMError, match="cut short or damaged"):
            spacy.load(tmp_path)
    file.unlink()
    with pytest.raises(PPMError, match="lacks"):
        spacy.load(tmp_path)


def test_a_newer_format_is_refused(address_kb, tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(saving, "FORMAT_VERSION", saving.FORMAT_VERSION + 1)
        spacy_ppm.from_kb(address_kb).to_disk(tmp_path)
    with pytest.raises(PPMError, match="upgrade spacy_ppm"):
        spacy.load(tmp_path)


def test_a_failed_save_leaves_the_old_model_whole(address_kb, addresses, results, tmp_path):
    old, new = spacy_ppm.from_kb(address_kb), spacy_ppm.from_kb({"colour": ["red"]})
    save_pipeline(old, tmp_path / "model")
    new.meta["unwritable"] = object()
    with pytest.raises(TypeError):
        save_pipeline(new, tmp_path / "model")
    assert results(spacy.load(tmp_path / "model"), addresses) == results(old, addresses)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner", "ppm_splitter"])
@pytest.mark.parametrize("stock", [False, True])
def test_no_planted_name_is_saved(address_kb, addresses, method, pipe, stock, tmp_path):
    listed = "Xanthippe Qwertzuiop Qwertzuiop, 285 Meadow Court, Dayton, OH 45429"
    corrected = "Ozymandias Vlkjhgfd, 12 Birch Street, Duluth, MN 55810"
    lines = [*addresses, listed, corrected]
    nlp = spacy_ppm.from_kb(address_kb, pipe, method=method)
    if stock:
        ours, nlp = nlp, spacy.blank("en")
        nlp(listed)
        for name, component in ours.pipeline:
            nlp.add_pipe(name).from_bytes(component.to_bytes())
    component = nlp.get_pipe(pipe)
    component.fit(DocBin(docs=nlp.pipe(lines)))
    component.add_examples(
        [{"text": corrected, "spans": [{"start": 0, "end": 19, "label": "name"}]}]
    )
    nlp.to_disk(tmp_path)
    files = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    for saved in (files, nlp.to_bytes()):
        assert b"duluth" in saved.lower()  # a word of the KB
        for word in ("xanthippe", "qwertzuiop", "ozymandias", "vlkjhgfd"):
            assert word.encode() not in saved.lower()
            assert word.encode("utf-32-le") not in saved.lower()
            assert scan([word]).keys.tobytes() not in saved
    assert "Xanthippe" in nlp.vocab.strings


def test_an_unpickled_pipeline_saves_no_text(address_kb):
    nlp = spacy_ppm.from_kb(address_kb)
    nlp("Xanthippe, Dayton")
    copy = pickle.loads(pickle.dumps(nlp))
    copy("Ozymandias, Duluth")
    assert not re.search(b"xanthippe|ozymandias", copy.to_bytes(), re.IGNORECASE)


def test_the_saved_vocabulary_keeps_labels_and_words_with_vectors(address_kb, tmp_path):
    nlp = spacy_ppm.from_kb(address_kb)
    nlp.vocab.set_vector("meadow", np.ones(3, "float32"))
    nlp("meadow lark")
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), blank_like(nlp).from_bytes(nlp.to_bytes())):
        assert [word in copy.vocab.strings for word in ("meadow", "zip", "lark")] == [1, 1, 0]
        assert copy.vocab["meadow"].vector.tolist() == [1, 1, 1]


@pytest.mark.parametrize("version", range(1, saving.FORMAT_VERSION + 1))
def test_a_model_of_every_format_gives_its_labels(version, method, triples):
    folder = SAVED / f"format-{version}" / method
    rows = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    docs = spacy.load(folder).pipe(rows)
    assert {doc.text: list(map(list, triples(doc))) for doc in docs} == rows


@pytest.mark.parametrize("version", range(1, saving.FORMAT_VERSION + 1))
def test_a_model_of_every_format_can_be_added_to_and_saved(version, method, triples, tmp_path):
    nlp = spacy.load(SAVED / f"format-{version}" / method)
    ppm = nlp.get_pipe("ppm")
    ppm.add_examples([{"text": "Zenith", "spans": [{"start": 0, "end": 6, "label": "city"}]}])
    ppm.add_kb({"city": ["Zenith"]})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("285 Meadow Court, Zenith, OH 45429")
    assert (18, 24, "city") in triples(doc)
