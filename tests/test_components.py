"""The components in a pipeline: stages, streams, fitting, pins and odd input."""

import gc
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import ignore_error

import spacy_ppm
from spacy_ppm import PPMError
from spacy_ppm.limits import MAX_FIELDS, MAX_LINE_CHARS

ODD_LINES = ["", "   ", "?!--...", "zxqv wqpf", "東京都港区3丁目", "شارع ١٢", "🙂 \0 \u0301"]


def pin(nlp, **patterns):
    ruler = nlp.add_pipe("span_ruler", first=True, config={"spans_key": "ppm_pins"})
    ruler.add_patterns([{"label": k, "pattern": text, "id": k} for k, text in patterns.items()])


def test_finds_the_fields_of_a_list(address_kb, address_gold, addresses, triples):
    nlp = spacy.blank("en")
    nlp.add_pipe("ppm").add_kb(address_kb)
    right = wanted = 0
    for row, doc in zip(address_gold, nlp.pipe(addresses), strict=True):
        gold = {(span["start"], span["end"], span["label"]) for span in row["spans"]}
        right, wanted = right + len(gold.intersection(triples(doc))), wanted + len(gold)
        assert len(doc.spans["ppm"].attrs["scores"]) == len(doc.spans["ppm"])
    assert right / wanted > 0.9


def test_the_plugin_is_found_without_an_import_and_loads_nothing_heavy():
    code = (
        "import sys, spacy; spacy.blank('en').add_pipe('ppm');"
        "print(sorted({'numba', 'lxml', 'pybtex', 'rapidfuzz'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("fitted", [False, True])
def test_the_stages_give_what_ppm_gives(assets, method, fitted, pinned, results):
    lines = (assets / "references.txt").read_text(encoding="utf-8").splitlines() + ODD_LINES
    found = []
    for pipe in ("ppm", "ppm_refiner"):
        nlp = spacy_ppm.from_kb(assets / "library.bib", pipe, method=method, window=25)
        if fitted:
            nlp.get_pipe(pipe).fit(lines[:20])
        if pinned:
            pin(nlp, title="of the", mark=", pp.")
        found.append((results(nlp, lines), nlp(lines[0])._.ppm_record))
    assert found[0] == found[1]


def test_disabling_a_stage_shows_the_one_before(address_kb, addresses, method, triples):
    nlp = spacy_ppm.from_kb(address_kb, "ppm_refiner", method=method)
    blocks = triples(nlp(addresses[0], disable=["ppm_matcher", "ppm_refiner"]))
    matched = triples(nlp(addresses[0], disable=["ppm_refiner"]))
    assert len(blocks) > 3
    assert {label for _, _, label in blocks} == {""}
    assert [span[:2] for span in matched] == [span[:2] for span in blocks]
    assert "city" in {label for _, _, label in matched}


def test_stages_find_their_blocker_by_name(address_kb, addresses):
    nlp = spacy.blank("en")
    nlp.add_pipe("ppm_refiner", config={"blocker": "places"})
    with pytest.raises(PPMError, match="add ppm_blocker"):
        nlp(addresses[0])
    nlp.add_pipe("ppm_blocker", "places", first=True).add_kb(address_kb)
    assert nlp(addresses[0])._.ppm_record["fields"]["city"] == "Dayton"


def test_twice_in_one_pipeline(assets, address_kb, addresses, results):
    nlp = spacy_ppm.from_kb(address_kb)
    alone = results(nlp, addresses)
    nlp.add_pipe("ppm", "food", config={"spans_key": "food"}).add_kb(assets / "ingredients.csv")
    assert results(nlp, addresses) == alone
    fields = spacy_ppm.record(nlp("2 cups flour"), "food")["fields"]
    assert fields and set(fields) <= set(nlp.get_pipe("food").labels)


def test_fitted_results_depend_on_the_line_alone(address_nlp, addresses, results):
    address_nlp.get_pipe("ppm").fit(addresses[:30])
    wanted = results(address_nlp, addresses)
    assert results(address_nlp, addresses, batch_size=1) == wanted
    assert results(address_nlp, addresses[::-1], batch_size=7) == wanted[::-1]
    assert results(address_nlp, addresses, batch_size=9, n_process=2) == wanted
    assert [address_nlp(line)._.ppm_record for line in addresses] == [row[2] for row in wanted]


def test_unfitted_windows_are_learned_apart_and_forgotten(address_kb, addresses, method, results):
    nlp = spacy_ppm.from_kb(address_kb, method=method, window=15)
    alone = nlp(addresses[0])._.ppm_record
    wanted = results(nlp, addresses[:15]) + results(nlp, addresses[15:30])
    wanted += results(nlp, addresses[25:])[5:]
    assert results(nlp, addresses, batch_size=4) == wanted
    assert nlp(addresses[0])._.ppm_record == alone


def test_an_endless_stream_starts_to_yield(address_kb, addresses):
    nlp, counter = spacy_ppm.from_kb(address_kb, window=50), itertools.count()
    stream = zip(itertools.cycle(addresses), counter)
    doc, context = next(nlp.pipe(stream, as_tuples=True))
    assert (doc.text, context, next(counter)) == (addresses[0], 0, 50)


def test_the_collector_is_left_as_it_was(address_kb, addresses):
    nlp, before = spacy_ppm.from_kb(address_kb, "ppm_refiner", window=5), gc.get_threshold()
    docs = nlp.pipe(addresses)
    next(docs)
    assert gc.isenabled()
    del docs
    assert gc.get_threshold() == before


def test_fit_reads_only_text_in_any_form(address_kb, addresses, results, tmp_path):
    docs = list(spacy.blank("en").pipe(addresses))
    for doc in docs:
        doc.spans["ppm"] = doc.spans["ppm_pins"] = [doc.char_span(0, len(doc.text), "city")]
    DocBin(docs=docs).to_disk(tmp_path / "list.spacy")
    (tmp_path / "list.txt").write_text("\n".join(addresses))
    found = []
    for lines in (addresses, docs, DocBin(docs=docs), *tmp_path.iterdir()):
        nlp = spacy_ppm.from_kb(address_kb)
        nlp.get_pipe("ppm").fit(lines)
        found.append(results(nlp, addresses[:5]))
    assert found == [found[0]] * 5
    with pytest.raises(PPMError, match="nothing to fit"):
        nlp.get_pipe("ppm").fit(["", " "])


def test_a_fitted_pipeline_takes_in_a_further_kb(address_nlp, addresses):
    ppm = address_nlp.get_pipe("ppm")
    ppm.fit(f"{line}, Freedonia" for line in addresses)
    ppm.add_kb({"CITY": ["Zenith"], "country": ["Freedonia", "Sylvania"]})
    assert ppm.is_fitted
    assert "CITY" not in ppm.labels
    assert (
        address_nlp(f"{addresses[0]}, Freedonia")._.ppm_record["fields"]["country"] == "Freedonia"
    )


def test_pins_come_out_as_they_are(address_nlp, addresses):
    pin(address_nlp, name="Dayton,", landmark="Meadow")
    docs = [*address_nlp.pipe(addresses), address_nlp(addresses[0])]
    assert len(docs[0].spans["ppm_pins"]) == 2
    for doc in docs:
        spans = list(doc.spans["ppm"])
        assert all(span in spans for span in doc.spans["ppm_pins"])
        assert sum(bool(span.id_) for span in spans) == len(doc.spans["ppm_pins"])
        assert all(a.end <= b.start for a, b in itertools.pairwise(spans))
    assert docs[0]._.ppm_record["fields"]["landmark"] == "Meadow"


def test_a_record_survives_a_docbin(assets):
    lines = (assets / "references.txt").read_text(encoding="utf-8").splitlines()
    docs = list(spacy_ppm.from_kb(assets / "library.bib").pipe(lines))
    back = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert [doc._.ppm_record for doc in back] == [doc._.ppm_record for doc in docs]
    assert spacy.blank("en")("unlabelled")._.ppm_record is None


def test_extract_equals_pipe(address_kb, address_nlp, addresses, method):
    lines = addresses + ODD_LINES
    wanted = [doc._.ppm_record for doc in address_nlp.pipe(lines)]
    assert [record["text"] for record in wanted] == lines
    assert list(spacy_ppm.extract(iter(lines), address_nlp)) == wanted
    assert (list(spacy_ppm.extract(lines, address_kb)) == wanted) == (method == "joint")


def test_extract_takes_empty_cells_but_not_one_bare_line(address_kb):
    records = spacy_ppm.extract([None, float("nan")], address_kb)
    assert [record["text"] for record in records] == ["", ""]
    assert list(spacy_ppm.extract([], address_kb)) == []
    with pytest.raises(PPMError, match="many lines"):
        spacy_ppm.extract("12 Elm St", address_kb)
    with pytest.raises(PPMError, match="type dict"):
        list(spacy_ppm.extract([{"text": "12 Elm St"}], address_kb))


def test_extract_is_safe_across_threads_from_the_first_call(address_nlp, addresses, tmp_path):
    address_nlp.get_pipe("ppm").fit(addresses)
    address_nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    strings = len(nlp.vocab.strings)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda line: next(spacy_ppm.extract([line], nlp)), addresses * 3))
    assert found == list(spacy_ppm.extract(addresses * 3, address_nlp))
    assert len(nlp.vocab.strings) == strings


def test_works_in_memory_zones(address_nlp, addresses):
    found = []
    for _ in range(2):
        with address_nlp.memory_zone():
            found.append(address_nlp(addresses[0])._.ppm_record)
    assert found == [address_nlp(addresses[0])._.ppm_record] * 2


@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner", "ppm_splitter"])
def test_odd_lines_go_through(address_kb, method, pipe):
    nlp = spacy_ppm.from_kb(address_kb, pipe, method=method)
    assert [doc._.ppm_record["text"] for doc in nlp.pipe(ODD_LINES)] == ODD_LINES
    assert [nlp(line)._.ppm_record["text"] for line in ODD_LINES] == ODD_LINES
    assert [len(doc.spans["ppm"]) for doc in nlp.pipe(["", "..."])] == [0, 0]


@pytest.mark.parametrize("pipe", ["ppm", "ppm_refiner"])
def test_a_line_past_the_limit_is_reported_in_its_own_row(address_kb, addresses, method, pipe):
    nlp = spacy_ppm.from_kb(address_kb, pipe, method=method)
    lines = [*addresses, "x" * (20 * MAX_LINE_CHARS), addresses[0]]
    records = list(spacy_ppm.extract(lines, nlp))
    assert [doc._.ppm_record for doc in nlp.pipe(lines)] == records
    refused = records.pop(-2)
    assert f"{MAX_LINE_CHARS:,}" in refused["error"]
    assert (refused["text"], refused["fields"], refused["confidence"]) == (lines[-2], {}, 0)
    assert all(record["fields"] and "error" not in record for record in records)


def test_too_many_fields_are_refused_and_the_kb_stays(address_nlp):
    ppm = address_nlp.get_pipe("ppm")
    labels = ppm.labels
    with pytest.raises(PPMError, match=str(MAX_FIELDS)):
        ppm.add_kb({f"field{i}": [f"value{i}"] for i in range(MAX_FIELDS - 1)})
    assert ppm.labels == labels


def test_a_missing_or_empty_kb_says_what_to_do():
    nlp = spacy.blank("en")
    ppm = nlp.add_pipe("ppm")
    for use in (nlp, lambda line: list(nlp.pipe([line])), lambda line: ppm.fit([line])):
        with pytest.raises(PPMError, match="add_kb"):
            use("12 Elm St")
    for kb in ([], {}, {"city": []}, "no-such-file.csv", None):
        with pytest.raises(PPMError):
            ppm.add_kb(kb)


def test_unreadable_kb_entries_are_warned_of(tmp_path):
    (tmp_path / "kb.jsonl").write_text('{"city": "Dayton"}\n{"city": \n{"city": "Duluth"}\n')
    with pytest.warns(UserWarning, match="could not be read: 1"):
        spacy_ppm.from_kb(tmp_path / "kb.jsonl")


def test_errors_reach_the_error_handler():
    nlp = spacy.blank("en")
    nlp.add_pipe("ppm")
    nlp.set_error_handler(ignore_error)
    assert list(nlp.pipe(["12 Elm St"])) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "crf"}, "joint or published"),
        ({"kernel": "square"}, "gaussian"),
        ({"sigma": -1}, "Sigma"),
        ({"window": 0}, "window"),
        ({"evidence": ["luck"]}, "sequence or position"),
        ({"sigmma": 1}, "no setting 'sigmma'"),
        ({"pipe": "ner"}, "ppm_splitter"),
        ({"formats": {"zip": "("}}, "regex"),
    ],
)
def test_bad_settings_are_named(address_kb, settings, message):
    with pytest.raises(PPMError, match=message):
        spacy_ppm.from_kb(address_kb, **settings)("12 Elm St")


def test_a_format_declares_a_field(address_kb, addresses, method):
    nlp = spacy_ppm.from_kb(address_kb, method=method, lang="de", formats={"ref": r"REF-\d+"})
    records = spacy_ppm.extract([f"{line}, REF-77" for line in addresses], nlp)
    assert next(records)["fields"]["ref"] == "REF-77"
    assert nlp.lang == "de"


def test_scores_do_not_depend_on_tokenization(address_kb, address_gold):
    nlp, scores = spacy_ppm.from_kb(address_kb), []
    nlp.get_pipe("ppm").add_examples(address_gold)
    for tokenizer in (nlp.tokenizer, spacy.blank("en").tokenizer):
        examples = []
        for row in address_gold:
            gold = tokenizer(row["text"])
            spans = row["spans"][1:]  # the names, found but not wanted, lower the precision
            gold.spans["ppm"] = [gold.char_span(s["start"], s["end"], s["label"]) for s in spans]
            examples.append(Example(nlp.make_doc(row["text"]), gold))
        scores.append({k: v for k, v in nlp.evaluate(examples).items() if k.startswith("spans")})
    assert scores[0] == scores[1]
    assert scores[0]["spans_ppm_p"] < scores[0]["spans_ppm_r"] == 1
    assert scores[0]["spans_ppm_per_type"]["city"]["f"] == 1
    assert scores[0]["spans_ppm_line_acc"] < 1
