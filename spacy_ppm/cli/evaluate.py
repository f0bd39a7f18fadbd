"""`spacy ppm evaluate`"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import PPMError
from . import options as o
from .messages import warn

if TYPE_CHECKING:
    from ..core.labeller import Labeller
    from ..scoring import Labelling

_TOTALS = {"word": "all words", "field": "whole fields", "record": "whole records"}
_SHARES = {"line_acc": "lines fully right"}


def evaluate(
    gold: Annotated[
        Path,
        Argument(metavar="GOLD", help="Texts with their right spans, as JSONL or a DocBin."),
    ],
    kb: o.Kb = None,
    model: o.Model = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also save the figures as JSON.")
    ] = None,
    fields: Annotated[
        list[str] | None, Option("--fields", metavar="NAMES", help="Score only these fields.")
    ] = None,
    fold: Annotated[
        list[str] | None,
        Option("--fold", metavar="LABEL=FIELD", help="Score a label as another, on both sides."),
    ] = None,
    split: o.Split = False,
    examples: o.Examples = None,
    use: o.Use = None,
    rename: o.Rename = None,
    drop: o.Drop = None,
    formats: o.Formats = None,
    method: o.Method = None,
    kernel: o.Kernel = None,
    sigma: o.Sigma = None,
    window: o.Window = None,
    quiet: o.Quiet = False,
) -> None:
    """Score the fields found against the right ones.

    Prints precision, recall and F1 by words for each field, the same for whole fields, and the
    share of lines that are fully right.

    \b
    Examples:
      spacy ppm evaluate gold.jsonl --kb library.bib
      spacy ppm evaluate gold.spacy --model my-model -o scores.json
      spacy ppm evaluate gold.jsonl --kb citations --split --fold issue=volume
    """
    from ..files.atomic import atomic_file, refuse_overwrite
    from ..pipeline import find_labeller
    from .loading import load_pipeline

    if output:
        refuse_overwrite(output, [gold, model, *(kb or ()), *(examples or ())])
    settings = {"method": method, "kernel": kernel, "sigma": sigma, "window": window}
    columns = o.kb_columns(use, rename, drop)
    nlp = load_pipeline(kb, columns, model, examples, split, quiet, formats, **settings)
    folds = o.pairs("--fold", o.names(fold), "LABEL=FIELD")
    figures = _score(gold, find_labeller(nlp), bool(kb or examples), o.names(fields), folds)
    if output:
        with atomic_file(output) as stream:
            stream.write(json.dumps(figures, indent=2).encode() + b"\n")
    print("\n".join(_table(figures)), flush=True)


def _score(
    path: Path, labeller: "Labeller", changed: bool, fields: list[str], fold: dict[str, str]
) -> dict[str, Any]:
    from ..files.examples import read_examples
    from ..scoring import score

    gold = [_labelling(example, path) for example in read_examples(path)]
    if not any(labelling.spans for _, labelling in gold):
        raise PPMError(f"{path} has no labelled spans to score against.")
    if labeller.settings.split and not any(labelling.records for _, labelling in gold):
        gold = [_run_together(gold)]
    texts, wanted = zip(*gold, strict=True)
    if labeller.is_fitted and changed:
        labeller.fit(texts)

    # A field is the same whatever its case, and goes by the name that the gold gives it.
    names = {label.casefold(): label for labelling in wanted for *_, label in labelling.spans}
    same = {label: names.get(label.casefold(), label) for label in labeller.labels}
    fold = fold | {label: fold.get(label, fold.get(name, name)) for label, name in same.items()}
    ours = {fold[label] for label in labeller.labels}
    theirs = {fold.get(label, label) for label in names.values()}
    if unknown := [name for name in fields if name not in ours | theirs]:
        raise PPMError(f"There is no field {unknown[0]!r} to score: see the labels in {path}.")
    if missing := ", ".join(sorted(theirs.intersection(fields or theirs) - ours)):
        warn([f"The KB has no field for these labels, which count as missed: {missing}."])
    return score(zip(texts, wanted, _predict(labeller, texts), strict=True), fields or None, fold)


def _labelling(example: Mapping[str, Any], path: Path) -> tuple[str, "Labelling"]:
    from ..scoring import Labelling

    spans = [(span["start"], span["end"], span["label"]) for span in example["spans"]]
    try:
        records = [(int(r["start"]), int(r["end"])) for r in example.get("records") or ()]
    except (KeyError, TypeError, ValueError):
        raise PPMError(f"Each of the records in {path} needs a start and an end.") from None
    return example["text"], Labelling(spans, records or None)


def _run_together(lines: list[tuple[str, "Labelling"]]) -> tuple[str, "Labelling"]:
    from ..scoring import Labelling

    spans, records, at = [], [], 0
    for text, labelling in lines:
        spans += [(at + start, at + end, label) for start, end, label in labelling.spans]
        records.append((at, at + len(text)))
        at += len(text) + 1
    return " ".join(text for text, _ in lines), Labelling(spans, records)


def _predict(labeller: "Labeller", texts: tuple[str, ...]) -> Iterator["Labelling"]:
    from ..scoring import Labelling
    from ..spans import NO_FIELD

    for batch in labeller.stream(texts):
        rows = batch.spans.rows()
        bounds = batch.split()[0].rows() if labeller.settings.split else [[]] * len(rows)
        for row, records in zip(rows, bounds, strict=True):
            yield Labelling(
                [(s.start, s.end, batch.labels[s.field]) for s in row if s.field != NO_FIELD],
                [(record.start, record.end) for record in records],
            )


def _table(figures: Mapping[str, Any]) -> Iterator[str]:
    per_field = next(value for key, value in figures.items() if key.endswith("_per_type"))
    totals = {
        name: {measure: figures[f"{key}_{measure}"] for measure in "prf"}
        for key, name in _TOTALS.items()
        if f"{key}_f" in figures
    }
    width = max(map(len, [*per_field, *totals, *_SHARES.values()]))
    yield f"{'':{width}}  precision  recall     F1"
    for group in (per_field, totals):
        for name, x in group.items():
            yield f"{name:{width}}  {x['p']:9.3f}  {x['r']:6.3f}  {x['f']:5.3f}"
        yield ""
    for key, name in _SHARES.items():
        if key in figures:
            yield f"{name:{width}}  {figures[key]:9.3f}"
