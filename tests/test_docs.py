"""The manual's examples run, in the order of their page, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import catalogue
import pytest
from spacy.cli import app
from typer.testing import CliRunner

# These register the built-ins, which must outlast what an example registers.
import spacy_ppm.cli
import spacy_ppm.files.readers
import spacy_ppm.formats
import spacy_ppm.models.kernels  # noqa: F401

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def name(page):
    return page.name


def examples(page):
    return [block for block in BLOCK.finditer(PAGES[page]) if block[1] in ("python", "console")]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    for folder in ("assets", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("raw"))
    monkeypatch.chdir(tmp_path)
    registered = set(catalogue.REGISTRY)
    yield
    for key in set(catalogue.REGISTRY) - registered:
        if key[0] == "spacy_ppm":
            del catalogue.REGISTRY[key]


def run_command(command):
    program, *arguments = shlex.split(command.strip().removeprefix("python -m "), comments=True)
    if program not in ("pip", "pytest"):  # .ci/run does those
        assert program == "spacy", f"can't run {command}"
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, f"{command}\n{result.output}"


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name)
def test_examples_run(page, scratch):
    names = {"__name__": "example"}
    for block in examples(page):
        if block[1] == "python":
            lines_before = "\n" * PAGES[page].count("\n", 0, block.start(2))
            exec(compile(lines_before + block[2], page, "exec"), names)
        else:
            for line in re.findall(r"^\$ (.*)", block[2].replace("\\\n", ""), re.MULTILINE):
                for command in line.split("&&"):
                    run_command(command)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", PAGES[page]))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
