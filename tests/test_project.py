"""The workflows of project.yml, run in a copy of the project."""

import csv
import hashlib
import json
import shutil
import subprocess
import sys

import pytest
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab


@pytest.fixture
def project(root, tmp_path):
    folder = tmp_path / "my project"
    for name in ("assets", "configs", "scripts"):
        shutil.copytree(root / name, folder / name, ignore=shutil.ignore_patterns("raw"))
    shutil.copy(root / "project.yml", folder)
    return folder


def run(project, *arguments):
    command = [sys.executable, "-m", "spacy", "project", "run", *arguments]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def first_row(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.DictReader(file))


def test_demo(project):
    done = run(project, "demo")
    assert done.returncode == 0, done.stdout + done.stderr
    results = project / "results"
    for name in ("joint", "published", "splitter"):
        assert json.loads((results / f"demo-{name}.json").read_text())["spans_ppm_f"] > 0.8
    assert first_row(results / "addresses.csv")["city"] == "Dayton"
    assert first_row(results / "ads.csv")["make"] == "Halden"
    assert "Pellerine" in (results / "references.html").read_text("utf-8")


def test_a_benchmark_runs_at_a_small_scale(project):
    done = run(project, "bench-server", ".", "--vars.scale", "0.001")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "over 200 calls" in done.stdout


def test_all_stops_when_the_assets_are_missing(project):
    done = run(project, "all")
    assert done.returncode != 0
    assert "cora.tagged.txt is missing" in done.stderr
    assert "spacy project assets" in done.stderr
    assert not any((project / "corpus").iterdir())


# Invented stand-ins, in the shapes of the public files.
STAND_INS = {
    "cora.tagged.txt": "<author> A. Quill. </author> <title> Q & A. </title>\n",
    "bigrest.gabarito.txt": "<name>Heron Cafe</name><city>Salem</city>\n",
    "bigrest.restaurants.kb.xml": "<kb>\n<name>Heron Cafe</name>\n<city>Salem</city>\n</kb>",
    "ads.gabarito.txt": "<tipo>casa</tipo><sala>sl.</sala>\n<tipo>loja</tipo>\n",
    "us50.test.tagged": "12 |1\nMill Road, |3\n\nSalem, |5\nMA |6\n",
    "addresses-us-all.min.json": '{"addresses": []}',
    "legislators-district-offices.csv": "address,city,state,zip\n12 Mill Road,Salem,MA,01970\n",
    "TASTEset.csv": 'ingredients,ingredients_entities\n"salt\n2 eggs",'
    '"[{""start"": 7, ""end"": 11, ""type"": ""FOOD""}]"\n',
    "cookstr-ingredients-snapshot-2017.csv": "input,name,quantity,unit,size,preparation,comment,"
    "purpose\n1½ cups milk,milk,1#1$2,cup,,,,\n",
}


@pytest.fixture
def copy(project):
    """A local copy of stand-ins, whose checksums the project now asks for."""
    config = srsly.read_yaml(project / "project.yml")
    folder = project / "a copy"
    for asset in config["assets"]:
        path = folder / asset["dest"].removeprefix("assets/raw/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(STAND_INS.get(path.name, ""), "utf-8")
        asset["checksum"] = hashlib.md5(path.read_bytes()).hexdigest()
    srsly.write_yaml(project / "project.yml", config)
    return folder


def test_all_stops_at_a_damaged_asset(project, copy):
    (copy / "iridia/biblio.bib").write_text("@article{cut sho")
    done = run(project, "all", ".", "--vars.raw", str(copy))
    assert done.returncode != 0
    assert "biblio.bib is damaged" in done.stderr
    assert done.stderr.count(" is damaged") == 1
    assert not any((project / "corpus").iterdir())


def test_a_local_copy_is_converted(project, copy):
    for command in ("check", "convert"):
        done = run(project, command, ".", "--vars.raw", str(copy))
        assert done.returncode == 0, done.stderr
    public = project / "corpus/public"

    def spans(name, key="ppm"):
        docs = DocBin().from_disk(public / f"{name}.spacy").get_docs(Vocab())
        return [[(span.text, span.label_) for span in doc.spans[key]] for doc in docs]

    def kb(name):
        return list(srsly.read_jsonl(public / f"kb/{name}.jsonl"))

    assert spans("cora") == [[("A. Quill.", "author"), ("Q & A.", "title")]]
    assert spans("us50")[0] == [("12", "number"), ("Mill Road,", "street")]
    assert spans("tasteset") == [[], [("eggs", "name")]]
    assert spans("ads-running", "ppm_records") == [[("casa sl.", ""), ("loja", "")]]
    assert kb("bigbook") == [{"city": "Salem"}]  # the list's own name is left out
    assert kb("addresses")[0]["street"] == "Mill Road"
    assert kb("cookstr") == [{"qty": ["1 1/2"], "unit": ["cups"], "name": ["milk"], "comment": []}]
