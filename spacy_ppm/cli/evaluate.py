"""`spacy ppm evaluate`"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import PPMError
from . import options as o

_TOTALS = {
    "word": "all words",
    "field": "whole fields",
    "record": "whole records",
    "value": "all values",
    "submission": "mean submission",
}
_SHARES = {"line_acc": "lines fully right", "form_acc": "forms fully right"}


def evaluate(
    gold: Annotated[
        Path,
        Argument(metavar="GOLD", help="Texts with their right spans or form values."),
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
    form: o.FormFile = None,
    selector: o.Selector = None,
    split: o.Split = False,
    examples: o.Examples = None,
    use: o.Use = None,
    rename: o.Rename = None,
    drop: o.Drop = None,
    formats: o.Formats = None,
    backing: o.Backing = None,
    method: o.Method = None,
    kernel: o.Kernel = None,
    sigma: o.Sigma = None,
    window: o.Window = None,
    quiet: o.Quiet = False,
) -> None:
    """Score the fields found against the right ones.

    Prints precision, recall and F1 by words for each field, the same for whole fields, and the
    share of lines that are fully right. Forms are scored by their values, for each field and
    for each submission.

    \b
    Examples:
      spacy ppm evaluate gold.jsonl --kb library.bib
      spacy ppm evaluate gold.spacy --model my-model -o scores.json
      spacy ppm evaluate gold.jsonl --kb citations --split --fold issue=volume
      spacy ppm evaluate filled.jsonl --kb submissions.csv --form form.html
    """
    from ..files.atomic import atomic_file, refuse_overwrite
    from ..pipeline import find_labeller
    from ..pipeline.form_filler import find_filler
    from .gold import holds_forms, score_forms, score_gold
    from .loading import load_form_pipeline, load_pipeline

    if output:
        refuse_overwrite(output, [gold, model, form, *(kb or ()), *(examples or ())])
    settings = {"backing": backing, "kernel": kernel, "sigma": sigma, "window": window}
    columns = o.kb_columns(use, rename, drop)
    if form or selector or holds_forms(gold):
        for_lists = {"fields": fields, "fold": fold, "split": split or None, "examples": examples}
        for name, value in (for_lists | settings).items():
            if value is not None:
                raise PPMError(f"--{name} is for lists, so leave it out when scoring a form.")
        nlp = load_form_pipeline(kb, columns, form, selector, method, model, formats, quiet)
        filler = find_filler(nlp)
        figures = score_forms(gold, filler)
    else:
        nlp = load_pipeline(
            kb, columns, model, examples, split, quiet, formats, method=method, **settings
        )
        folds = o.pairs("--fold", o.names(fold), "LABEL=FIELD")
        figures = score_gold(gold, find_labeller(nlp), bool(kb or examples), o.names(fields), folds)
    if output:
        with atomic_file(output) as stream:
            stream.write(json.dumps(figures, indent=2).encode() + b"\n")
    print("\n".join(_table(figures)), flush=True)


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
