"""Benchmarks of the Python interfaces. `--scale` multiplies the sizes."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from typing import Any

import data
import spacy
import typer
from measure import peak_megabytes, rate, scratch, seconds, show, use_one_core
from spacy.language import Language

import spacy_ppm

app = typer.Typer()

_LINES = {"addresses": 100_000, "citations": 50_000}
_THREADS = 8


@app.command()
def throughput(scale: float = 1.0) -> None:
    """Lines a second through each interface, beside a trained parser."""
    use_one_core()
    for kind, size in _LINES.items():
        lines = list(data.lines(kind, int(size * scale)))
        with scratch() as folder:
            rates = _rates(data.write_kb(folder, kind), lines)
        show(f"{kind}, characters a line", sum(map(len, lines)) // len(lines))
        peer = _time_peer(kind, lines[: len(lines) // 10])
        for name, figure in rates.items():
            multiple = f", {figure / peer:.1f}x" if peer else ""
            show(f"{kind}, {name}", f"{figure:,.0f}/s{multiple}")


@app.command()
def forms(scale: float = 1.0) -> None:
    """Texts a second through the form filler."""
    use_one_core()
    ads = list(data.ads(int(20_000 * scale)))
    for method in ("joint", "published"):
        settings = {"form": "assets/form.html", "method": method}
        nlp = _ready("assets/submissions.csv", ads, "ppm_form_filler", **settings)
        show(f"{method}, nlp.pipe", f"{rate(nlp.pipe, ads):,.0f}/s")
        _fit(nlp, ads[-500:])
        show(f"{method}, fitted nlp(text)", f"{rate(partial(map, nlp), ads[:1000]):,.0f}/s")


@app.command()
def large_kb(kind: str = "addresses", scale: float = 1.0) -> None:
    """Build, use, save and load a KB of a million records."""
    use_one_core()
    records, lines = int(1_000_000 * scale), list(data.lines(kind, int(40_000 * scale)))
    with scratch() as folder:
        small = _ready(data.write_kb(folder, kind), lines)
        kb = data.write_kb(folder, kind, records)
        start = time.perf_counter()
        large = _ready(kb, lines)
        building = time.perf_counter() - start
        show(f"{records:,} {kind}, to the first result", f"{building:.1f} s")
        show("peak memory", f"{peak_megabytes():,.0f} MB")
        quick, slow = (_best(partial(_extractor, nlp), lines) for nlp in (small, large))
        show(f"time a line, against {data.KB_RECORDS:,} records", f"{quick / slow:.2f}x")
        _fit(large, lines)
        large.to_disk(folder / "model")
        loading = seconds(lambda: spacy.load(folder / "model")(lines[0]))
        show("saved model, to the first result", f"{loading:.2f} s, {loading / building:.1%}")


@app.command()
def many_fields(scale: float = 1.0) -> None:
    """Time a word as the fields grow in number, each of them present in every line."""
    use_one_core()
    rng = random.Random(0)
    for fields in (5, 15, 30, 60):
        kb = {f"field{n}": [data.new_word(rng) for _ in range(200)] for n in range(fields)}
        lines = [
            ", ".join(" ".join(rng.choices(words, k=2)) for words in kb.values())
            for _ in range(int(200_000 * scale) // fields)
        ]
        words = rate(_extractor(_ready(kb, lines)), lines) * 2 * fields
        show(f"{fields} fields", f"{1e6 / words:.2f} µs a word")


@app.command()
def server(scale: float = 1.0) -> None:
    """One line a call, from threads that share a model which was only just loaded."""
    calls = int(200_000 * scale)
    lines = list(data.lines("addresses", calls // 10))
    with scratch() as folder:
        fitted = _fit(spacy_ppm.from_kb(data.write_kb(folder, "addresses")), lines[:2000])
        fitted.to_disk(folder / "model")
        nlp = spacy.load(folder / "model")
    together = threading.Barrier(_THREADS)

    def serve(requests: Sequence[str]) -> list[Any]:
        return [next(spacy_ppm.extract([line], nlp)) for line in requests]

    def in_threads(requests: Sequence[str]) -> list[list[Any]]:
        with ThreadPoolExecutor(_THREADS, initializer=together.wait) as pool:
            return list(pool.map(serve, [requests] * _THREADS))

    first = lines[:1000]
    if in_threads(first) != [list(spacy_ppm.extract(first, fitted))] * _THREADS:
        raise SystemExit("The threads' records differ from those of one batch.")
    show("1 thread", f"{rate(serve, lines):,.0f} calls/s")
    show(f"{_THREADS} threads", f"{rate(in_threads, first) * _THREADS:,.0f} calls/s")
    before = peak_megabytes()
    for line in data.lines("addresses", calls):
        serve([line])
    show(f"growth of the peak over {calls:,} calls", f"{peak_megabytes() - before:.0f} MB")


@app.command()
def endless(scale: float = 1.0) -> None:
    """`nlp.pipe` on a stream that never ends."""
    nlp, read = spacy_ppm.from_kb("addresses"), count()
    docs = nlp.pipe(line for line, _ in zip(data.lines("addresses", 10**12), read, strict=False))
    next(docs)
    show("lines read before the first Doc", f"{next(read):,}")
    step = int(100_000 * scale)
    for done in range(step, 6 * step, step):
        deque(islice(docs, step), maxlen=0)
        show(f"{done:,} Docs", f"{peak_megabytes():,.0f} MB, {len(nlp.vocab):,} words")


def _rates(kb: Any, lines: list[str]) -> dict[str, float]:
    """Each run has a pipeline of its own, since spaCy is slower on words that it hasn't met."""
    ready = partial(_ready, kb, lines)
    tenth, fifth = lines[: len(lines) // 10], lines[: len(lines) // 5]
    return {
        "extract": _best(lambda: _extractor(ready()), lines),
        "extract, fitted": _best(lambda: _extractor(_fit(ready(), lines[-2000:])), lines),
        "extract, 500 lines": _best(lambda: _extractor(ready()), lines[:500]),
        "nlp.pipe": _best(lambda: ready().pipe, lines),
        "nlp(text), fitted": _best(lambda: partial(map, _fit(ready(), lines[-2000:])), tenth),
        "three stages, nlp.pipe": rate(ready("ppm_refiner").pipe, fifth),
        "published, extract": rate(_extractor(ready(method="published")), fifth),
        "fit": len(lines) / seconds(_fit, ready(), lines),
    }


def _time_peer(kind: str, lines: Sequence[str]) -> float | None:
    try:
        from peers import make_peer
    except ImportError as error:
        show(f"{kind}, no peer", f"{error.name} is not installed")
        return None
    name, parse = make_peer(kind)
    figure = _best(lambda: partial(map, parse), lines)
    show(f"{kind}, {name}", f"{figure:,.0f}/s")
    return figure


def _best(make_run: Callable[[], Any], lines: Sequence[str]) -> float:
    return max(rate(make_run(), lines) for _ in range(3))


def _ready(kb: Any, lines: Sequence[str], pipe: str = "ppm", **settings: Any) -> Language:
    """A pipeline with its tables built and its loops compiled."""
    nlp = spacy_ppm.from_kb(kb, pipe, **settings)
    deque(nlp.pipe(lines[:20]), maxlen=0)
    return nlp


def _fit(nlp: Language, lines: Sequence[str]) -> Language:
    learner: Any = nlp.pipeline[-1][1]
    learner.fit(lines)
    return nlp


def _extractor(nlp: Language) -> Callable[[Sequence[str]], Any]:
    return lambda lines: spacy_ppm.extract(lines, nlp)


if __name__ == "__main__":
    app()
