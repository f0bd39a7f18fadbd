"""The example lists and KBs that many tests share."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import spacy_ppm

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def assets():
    return ROOT / "assets"


@pytest.fixture(scope="session")
def program():
    """The path of a program that pip can't install. Without it a test skips, but in CI it fails."""

    def find(*names):
        for path in filter(None, map(shutil.which, names)):
            return path
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        return stop(f"This test needs {names[0]} on the PATH.")

    return find


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def address_kb(assets):
    return assets / "addresses.csv"


@pytest.fixture
def address_gold(assets):
    rows = (assets / "addresses.gold.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(row) for row in rows]


@pytest.fixture
def addresses(address_gold):
    return [row["text"] for row in address_gold]


@pytest.fixture(params=["joint", "published"])
def method(request):
    return request.param


@pytest.fixture
def address_nlp(address_kb, method):
    return spacy_ppm.from_kb(address_kb, method=method)


@pytest.fixture(scope="session")
def triples():
    """A Doc's spans as (start, end, label)."""
    return lambda doc, key="ppm": [(s.start_char, s.end_char, s.label_) for s in doc.spans[key]]


@pytest.fixture(scope="session")
def results(triples):
    """All that a pipeline says of some lines."""

    def run(nlp, lines, key="ppm", **options):
        return [
            (triples(doc, key), list(doc.spans[key].attrs["scores"]), spacy_ppm.record(doc, key))
            for doc in nlp.pipe(lines, **options)
        ]

    return run
