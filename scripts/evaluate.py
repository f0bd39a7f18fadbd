"""Score the assembled pipelines, and set the figures beside the published ones."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
import typer
from public_sets import LISTS, RUNNING_TEXTS
from wasabi import MarkdownRenderer

import spacy_ppm

METHODS = ("published", "joint")

# M is matching, SM the sequential model, PM fixed positions and PPM proximity-based ones.
ABLATIONS: dict[str, dict[str, Any]] = {
    "M": {"evidence": []},
    "M+SM": {"evidence": ["sequence"]},
    "M+PM": {"evidence": ["position"], "sigma": 0},
    "M+SM+PM": {"sigma": 0},
    "M+SM+PPM": {"sigma": 3},
}

# Huynh and Zhou (2013), in the order of ABLATIONS. Their "Year" is `date`. They also score
# "Issue", which the public labels of Cora don't tell from the volume.
PAPER = {
    "cora-personalbib": {  # Tables 2 and 3
        "author": (0.7080, 0.7548, 0.6774, 0.7845, 0.7949),
        "title": (0.7882, 0.7650, 0.6331, 0.8217, 0.8457),
        "booktitle": (0.7971, 0.8609, 0.6375, 0.7967, 0.8068),
        "pages": (0.9961, 0.9961, 0.9961, 0.9961, 0.9961),
        "date": (0.9912, 0.9912, 0.9912, 0.9912, 0.9912),
        "volume": (0.8483, 0.9787, 0.7880, 0.9404, 0.9818),
    },
    "restaurants": {  # Table 4
        "name": (0.6182, 0.8148, 0.8903, 0.9724, 0.9724),
        "street": (0.9073, 0.8298, 0.8591, 0.9808, 0.9808),
        "city": (0.7388, 0.9845, 0.8388, 0.9857, 0.9857),
        "phone": (0.9811, 0.9874, 0.9817, 0.9923, 0.9923),
    },
}

# Cortez's slides, at the record level. Their recipes are not TASTEset's.
JUDIE = {"cora-running": 0.83, "ads-running": 0.77, "tasteset-running": 0.90}


def main(models: Path, output: Path) -> None:
    scores = {
        (name, method): data.evaluate(spacy.load(models / name / method))
        for name, data in (LISTS | RUNNING_TEXTS).items()
        for method in METHODS
    }
    page = MarkdownRenderer()

    page.add(page.title(2, "Lists"))
    measures = ("word_f", "field_f", "line_acc")
    rows = [[*key, *(s[m] for m in measures)] for key, s in scores.items() if key[0] in LISTS]
    add_table(page, ["list", "method", "word F1", "field F1", "lines right"], rows)

    for name in PAPER:
        page.add(page.title(2, f"Word F1 on {name}: ours (Huynh and Zhou's)"))
        add_table(page, ["field", *ABLATIONS, "joint"], beside_paper(name, scores[name, "joint"]))
    page.add("Our PPM has sigma 3 in both tables. Theirs has 3 on Cora and 0 on the restaurants.")

    page.add(page.title(2, "Running text"))
    rows = [
        [name, method, s["word_f"], s["record_f"], f"{JUDIE[name]:.2f}"]
        for (name, method), s in scores.items()
        if name in RUNNING_TEXTS
    ]
    add_table(page, ["text", "method", "word F1", "record F1", "JUDIE's own"], rows)
    page.add(
        "JUDIE's own figures are by its authors' record measure, which differs from ours: here a "
        "record counts only if both its ends are exact. Their recipes are another collection."
    )

    print(page.text)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page.text + "\n", "utf-8")


def beside_paper(name: str, joint: dict[str, Any]) -> list[list[Any]]:
    data = LISTS[name]
    ours = [
        data.evaluate(spacy_ppm.from_kb(data.kb, method="published", **settings))["word_per_type"]
        for settings in ABLATIONS.values()
    ]
    return [
        [
            field,
            *(f"{a[field]['f']:.3f} ({b:.3f})" for a, b in zip(ours, theirs, strict=True)),
            joint["word_per_type"][field]["f"],
        ]
        for field, theirs in PAPER[name].items()
    ]


def add_table(page: MarkdownRenderer, header: Sequence[str], rows: Iterable[list[Any]]) -> None:
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    header, *body = (list(map(str.ljust, row, widths)) for row in (header, *cells))
    page.add(page.table(body, header))


if __name__ == "__main__":
    typer.run(main)
