"""Imports point down the map in docs/contributing.md, late ones included."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "spacy_ppm"
MAP = (ROOT / "docs/contributing.md").read_text("utf-8").split("## A map")[1].split("\n## ")[0]
DEPTHS = {
    part: depth
    for depth, cell in enumerate(re.findall(r"^\| (`.*?) \|", MAP, re.MULTILINE))
    for part in re.findall(r"`(\w+)", cell)
}
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    """The full name of everything that the module imports, split at its dots."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def test_the_map_has_every_part():
    assert set(DEPTHS) == set(map(part_of, MODULES))


def test_imports_point_down():
    wrong = [
        (path, name)
        for path in MODULES
        for name in imports(path)
        if name[0] == "spacy_ppm"
        and name[1] != part_of(path)
        and DEPTHS[name[1]] <= DEPTHS[part_of(path)]
    ]
    assert not wrong


def test_below_the_pipeline_only_docbins_need_spacy():
    below = [path for path in MODULES if DEPTHS[part_of(path)] > DEPTHS["pipeline"]]
    users = {path for path in below for name in imports(path) if name[0] == "spacy"}
    assert users == {PACKAGE / "files/docbin.py", PACKAGE / "files/examples.py"}
