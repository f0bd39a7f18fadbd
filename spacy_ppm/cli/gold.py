"""Run a model on the texts of a file of right answers, and score the result."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..core.filler import Filler
from ..core.labeller import Labeller
from ..errors import PPMError
from ..files.examples import read_examples
from ..files.lists import read_list
from ..files.readers.rows import cell_text
from ..files.tables import has_reader, open_table
from ..forms.controls import Value
from ..names import name_key
from ..scoring import Labelling, score
from ..scoring.forms import score_fillings
from .messages import warn


def holds_forms(path: Path) -> bool:
    """Whether its texts come with the values of a form, in place of spans."""
    first = next(open_table(path).rows, None) if has_reader(path) else None
    return isinstance(first, Mapping) and "form" in first and "spans" not in first


def score_gold(
    path: Path, labeller: Labeller, changed: bool, fields: list[str], fold: dict[str, str]
) -> dict[str, Any]:
    """`changed` says that a KB or examples were added, which a fitted model has yet to learn."""
    gold = [_labelling(example, path) for example in read_examples(path)]
    if not any(labelling.spans for _, labelling in gold):
        raise PPMError(f"{path} has no labelled spans to score against.")
    if labeller.settings.split and not any(labelling.records for _, labelling in gold):
        gold = [_run_together(gold)]
    texts, wanted = zip(*gold, strict=True)
    if labeller.is_fitted and changed:
        labeller.fit(texts)

    theirs = list(dict.fromkeys(label for labelling in wanted for *_, label in labelling.spans))
    names = _scored_names([*labeller.labels, *theirs, *fields], fold)
    ours, labelled = ({names[label] for label in side} for side in (labeller.labels, theirs))
    scored = {names[field] for field in fields} or ours | labelled
    if unknown := sorted(scored - ours - labelled):
        raise PPMError(f"There is no field {unknown[0]!r} to score: see the labels in {path}.")
    if missing := ", ".join(sorted(scored - ours)):
        warn([f"The KB has no field for these labels, which count as missed: {missing}."])
    return score(zip(texts, wanted, _predict(labeller, texts), strict=True), scored, names)


def score_forms(gold: Path, filler: Filler) -> dict[str, Any]:
    """`gold` is a table of texts with a column for each control, or JSONL as `fill` writes it."""
    rows = list(read_list(gold, "text"))
    if problem := next((row.problem for row in rows if row.problem), None):
        raise PPMError(f"{gold} has a row that can't be read: {problem}")
    right = [_right_values(row.columns, filler) for row in rows]
    if not any(right):
        raise PPMError(f"{gold} has no values for the form's controls to score against.")
    given = (filling.values for filling in filler.stream(row.text for row in rows))
    return score_fillings(zip(right, given, strict=True))


def _right_values(cells: Mapping[str, Any], filler: Filler) -> dict[str, Value]:
    cells = next((cells[k] for k in ("form", "fields") if isinstance(cells.get(k), dict)), cells)
    values: dict[str, Value] = {}
    for name, column in zip(filler.labels, filler.form.columns(cells), strict=True):
        if column and (cell := cells[column]) not in (None, ""):
            items = cell if isinstance(cell, list) else cell_text(cell).split(";")
            values[name] = list(map(cell_text, items))
    return values


def _scored_names(labels: list[str], fold: dict[str, str]) -> dict[str, str]:
    """What each label counts as: one name for all its spellings, and then as `fold` says."""
    first = {name_key(label): label for label in reversed([*labels, *fold.values()])}
    folded = first | {name_key(label): first[name_key(field)] for label, field in fold.items()}
    return {label: folded[name_key(label)] for label in labels}


def _labelling(example: Mapping[str, Any], path: Path) -> tuple[str, Labelling]:
    spans = [(span["start"], span["end"], span["label"]) for span in example["spans"]]
    try:
        records = [(int(r["start"]), int(r["end"])) for r in example.get("records") or ()]
    except (KeyError, TypeError, ValueError):
        raise PPMError(f"Each of the records in {path} needs a start and an end.") from None
    return example["text"], Labelling(spans, records or None)


def _run_together(lines: list[tuple[str, Labelling]]) -> tuple[str, Labelling]:
    spans, records, at = [], [], 0
    for text, labelling in lines:
        spans += [(at + start, at + end, label) for start, end, label in labelling.spans]
        records.append((at, at + len(text)))
        at += len(text) + 1
    return " ".join(text for text, _ in lines), Labelling(spans, records)


def _predict(labeller: Labeller, texts: tuple[str, ...]) -> Iterator[Labelling]:
    for batch in labeller.stream(texts):
        rows = batch.named_spans()
        bounds = batch.split()[0].rows() if labeller.settings.split else [[]] * len(rows)
        for row, records in zip(rows, bounds, strict=True):
            yield Labelling(row, [(record.start, record.end) for record in records])
