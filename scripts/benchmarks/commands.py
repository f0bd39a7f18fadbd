"""Benchmarks of whole processes, in wall time. `--scale` multiplies the sizes."""

import filecmp
import subprocess
import sys
from pathlib import Path

import data
import typer
from measure import Cost, python, scratch, show

app = typer.Typer()

_OUTPUTS = ("jsonl", "csv", "tsv", "xlsx", "bib", "json", "html", "spacy")
_PLUGIN_IMPORTS = """
import time, spacy
from importlib.metadata import distribution
points = distribution("spacy_ppm").entry_points
start = time.perf_counter()
for point in points:
    point.load()
print(time.perf_counter() - start)
"""


@app.command()
def start() -> None:
    """A short list, the first time after an install and from then on."""
    with scratch() as folder:
        kb, source = data.write_kb(folder, "citations"), data.write_list(folder, "citations", 500)
        env = {"NUMBA_CACHE_DIR": str(folder / "compiled")}
        first, *later = (_extract(source, kb, "csv", env=env).seconds for _ in range(6))
    show("500 citations", f"{min(later):.1f} s")
    show("importing spaCy alone", f"{min(python('-c', 'import spacy') for _ in range(5))}")
    show("compiling, once per install", f"{first - min(later):.1f} s")
    command = [sys.executable, "-c", _PLUGIN_IMPORTS]
    imports = min(float(subprocess.check_output(command)) for _ in range(5))
    show("loading all of the plugin's entry points", f"{imports * 1000:.0f} ms")


@app.command()
def memory(kind: str = "addresses", scale: float = 1.0) -> None:
    """A long list, and one ten times as long."""
    with scratch() as folder:
        kb, times = _warm_kb(folder, kind), []
        for count in int(500_000 * scale), int(5_000_000 * scale):
            cost = _extract(data.write_list(folder, kind, count), kb, "csv")
            show(f"{count:,} {kind}", cost)
            times.append(cost.seconds)
    show("time for ten times the lines", f"{times[1] / times[0]:.1f}x")


@app.command()
def workers(scale: float = 1.0) -> None:
    """Two workers against one."""
    count = int(1_000_000 * scale)
    with scratch() as folder:
        kb, source = _warm_kb(folder, "citations"), data.write_list(folder, "citations", count)
        one = _extract(source, kb, "csv")
        expected = source.with_suffix(".csv").rename(folder / "expected.csv")
        two = _extract(source, kb, "csv", "--workers", 2)
        if not filecmp.cmp(expected, source.with_suffix(".csv"), shallow=False):
            raise SystemExit("Two workers wrote other rows than one.")
    show(f"{count:,} citations, 1 worker", one)
    show("2 workers", f"{two.seconds:.1f} s, {one.seconds / two.seconds:.2f}x")


@app.command()
def splitter(scale: float = 1.0) -> None:
    """Citations in one line of 5 MB, and of 50 MB."""
    with scratch() as folder:
        kb = _warm_kb(folder, "citations")
        for count in int(38_500 * scale), int(385_000 * scale):
            source = data.write(folder / "running.txt", data.lines("citations", count), end=" ")
            cost = _extract(source, kb, "jsonl", "--split")
            with source.with_suffix(".jsonl").open("rb") as rows:
                found = sum(1 for _ in rows)
            show(f"{source.stat().st_size / 1e6:.0f} MB", f"{cost}, {found:,} rows for {count:,}")


@app.command()
def outputs(scale: float = 1.0) -> None:
    """The same citations, written in each format."""
    count = int(100_000 * scale)
    with scratch() as folder:
        kb, source = _warm_kb(folder, "citations"), data.write_list(folder, "citations", count)
        for extension in _OUTPUTS:
            show(f"{count:,} citations to .{extension}", _extract(source, kb, extension))


def _warm_kb(folder: Path, kind: str) -> Path:
    """A KB that has been used once, so that no timed run compiles."""
    kb = data.write_kb(folder, kind)
    _extract(data.write_list(folder, kind, 20), kb, "csv")
    return kb


def _extract(
    source: Path, kb: Path, extension: str, *options: object, env: dict[str, str] | None = None
) -> Cost:
    output = source.with_suffix(f".{extension}")
    arguments = source, "--kb", kb, "-o", output, "--quiet", *options
    return python("-m", "spacy", "ppm", "extract", *arguments, env=env)


if __name__ == "__main__":
    app()
