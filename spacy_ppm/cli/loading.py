"""Make the pipeline, and open the list, that a command's options describe."""

import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..api import from_kb
from ..core.labeller import Labeller
from ..core.pieces import cut_pieces
from ..errors import PPMError
from ..files.examples import read_examples
from ..files.lists import read_list, read_running_text
from ..files.text import STDIN
from ..pipeline import find_labeller
from ..pipeline.form_filler import find_filler
from .messages import describe_kb, say, warn
from .options import pairs

_HEAD_ROWS = 2_000
_HEAD_CHARS = 250_000


def load_pipeline(
    kb: list[str] | None,
    columns: list[str],
    model: str | None,
    examples: list[Path] | None,
    split: bool,
    quiet: bool,
    formats: list[str] | None,
    **settings: Any,
) -> Language:
    """A model or a new pipeline, with the KB and the examples added. None means the default."""
    settings = _given(formats, **settings)
    if not (kb or model):
        raise PPMError(
            "Give known values with --kb (a file, or the starter citations, addresses or "
            "ingredients), or a fitted pipeline with --model."
        )
    if columns and not kb:
        raise PPMError("--use, --rename and --drop choose among the columns of a --kb: give one.")
    if model and settings:
        raise PPMError(f"A model keeps its own {next(iter(settings))}: fit a new one to change it.")
    pipe = "ppm_splitter" if split else "ppm"
    nlp = _load_model(model) if model else _build(kb, pipe, columns, settings)
    labeller = find_labeller(nlp)
    if split and not labeller.settings.split:
        raise PPMError(f"{model} labels lines: for running text, fit a model with --split.")
    if kb and model:
        labeller.knowledge.add_kb(kb, columns)
    if kb:
        describe_kb([source for source in labeller.knowledge.kb.sources if source.name], quiet)
    for path in examples or ():
        labeller.add_examples(read_examples(path))
    if kb and not quiet and (starter := labeller.knowledge.backed.starter):
        say(f"The starter {starter} backs this KB: add --no-backing to use the KB alone.")
    return nlp


def load_form_pipeline(
    kb: list[str] | None,
    columns: list[str],
    form: Path | None,
    selector: str | None,
    method: str | None,
    model: str | None,
    formats: list[str] | None,
    quiet: bool,
) -> Language:
    settings = _given(formats, form=form, selector=selector, method=method)
    if not (kb or model):
        raise PPMError("Give the form's earlier submissions with --kb, or a pipeline with --model.")
    if model and settings:
        raise PPMError("A model keeps its own form, method and formats: leave those options out.")
    if selector and not form:
        raise PPMError("--selector chooses among the forms of a page: give the page with --form.")
    nlp = _load_model(model) if model else _build(kb, "ppm_form_filler", columns, settings)
    filler = find_filler(nlp)
    if kb and model:
        filler.add_kb(kb, columns)
    if kb:
        describe_kb([source for source in filler.kb.sources if source.name], quiet)
        found = filler.form.columns(filler.kb.fields)
        if unused := [name for name in filler.kb.fields if name not in found]:
            warn([f"No control is named like these columns: {', '.join(unused)}."])
    return nlp


def _given(formats: list[str] | None, **settings: Any) -> dict[str, Any]:
    if not isfinite(settings.get("sigma") or 0):
        raise PPMError("--sigma takes a number from 0 up.")
    rules = pairs("--format", formats, "FIELD=RULE")
    settings["formats"] = {field: rule or None for field, rule in rules.items()} or None
    return {name: value for name, value in settings.items() if value is not None}


def _build(kb: Any, pipe: str, columns: list[str], settings: dict[str, Any]) -> Language:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # describe_kb says the same
        return from_kb(kb, pipe, columns=columns, **settings)


def open_list(
    path: str, column: str | None, labeller: Labeller, quiet: bool
) -> tuple[list[str], list[str], Iterator[Any]]:
    """The names of a list's other columns, its first texts, and all its rows or pieces."""
    if path == STDIN and sys.stdin.isatty():
        say("Type or paste the list, and end it with Ctrl-D.")
    split = labeller.settings.split
    listing = read_running_text(path, column) if split else read_list(path, column)
    if not quiet:
        for note in listing.notes:
            say(note)
    rows: Iterator[Any] = cut_pieces(listing, labeller) if split else iter(listing)
    head, chars = [], 0
    for row in rows:
        head.append(row)
        chars += len(row.text)
        if len(head) == _HEAD_ROWS or chars >= _HEAD_CHARS:
            break
    return listing.header, [row.text for row in head if not row.problem], chain(head, rows)


def _load_model(model: str) -> Language:
    if not (Path(model, "config.cfg").is_file() or (model and spacy.util.is_package(model))):
        raise PPMError(f"There is no saved pipeline at {model}: make one with `spacy ppm fit`.")
    try:
        return spacy.load(model)
    except PPMError:
        raise
    except Exception as error:  # spaCy has many errors for the files that it can't read
        cause = next((line for line in str(error).splitlines() if line.strip()), repr(error))
        raise PPMError(f"The model {model} is damaged or can't be loaded: {cause}") from None
