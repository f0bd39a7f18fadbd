"""`spacy ppm fill`, and the scoring of forms for `spacy ppm evaluate`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import PPMError
from . import options as o
from .messages import count, progress, say, warn

if TYPE_CHECKING:
    from ..core.filler import Filler
    from ..files.outputs import Row
    from ..forms.controls import Form, Value

_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "txt", "html")


def fill(
    texts: Annotated[
        list[str],
        Argument(metavar="TEXTS", help="Text files or e-mails, a folder, a table, or - for input."),
    ],
    form: o.FormFile = None,
    kb: Annotated[
        list[str] | None,
        Option("--kb", "-k", metavar="TABLE", help="The form's earlier submissions."),
    ] = None,
    selector: o.Selector = None,
    model: o.Model = None,
    column: o.Column = None,
    lines: o.Lines = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="A table, or a folder for filled pages."),
    ] = None,
    to: o.To = None,
    use: o.Use = None,
    rename: o.Rename = None,
    drop: o.Drop = None,
    formats: o.Formats = None,
    method: o.Method = None,
    quiet: o.Quiet = False,
) -> None:
    """Fill a web form from free text, knowing only its earlier submissions.

    Prints a table, or writes .csv, .tsv, .xlsx, .jsonl or the filled HTML pages. It submits
    nothing.

    \b
    Examples:
      spacy ppm fill ads/ --form form.html --kb submissions.csv
      spacy ppm fill ads/ --form form.html --kb submissions.csv -o pages/
      spacy ppm fill mail.eml --form form.html --kb submissions.csv -o filled.html
      spacy ppm fill ads.xlsx -c description --kb submissions.csv -o filled.xlsx
    """
    from ..files.atomic import refuse_overwrite
    from ..files.forms import FILE_COLUMN, read_texts
    from ..files.outputs import Columns, Row, output_format, write_rows
    from ..pipeline.form_filler import find_filler
    from .loading import load_form_pipeline

    output = None if output == Path("-") else output
    to_folder = output is not None and to in (None, "html") and not output.suffix
    kind = "html" if to_folder else output_format(output, to, _FORMATS)
    inputs = [*texts, form, model, *(kb or ())]
    if output:
        refuse_overwrite(output, inputs)
    columns = o.kb_columns(use, rename, drop)
    nlp = load_form_pipeline(kb, columns, form, selector, method, model, formats, quiet)
    filler = find_filler(nlp)
    if kind == "html" and not filler.form.page:
        raise PPMError("Filled pages need the form's own page: give it with --form.")
    listing = read_texts(texts, column, lines)
    for note in () if quiet else listing.notes:
        say(note)
    counts = Counter[str]()
    with progress("texts", hide=quiet or (output is None and sys.stdout.isatty())) as bar:

        def rows() -> Iterator[Row]:
            read, kept = tee(listing)
            fillings = filler.stream("" if row.problem else row.text for row in read)
            for row, filling in zip(kept, fillings, strict=True):
                error = row.problem or filling.error
                counts.update(texts=1, values=len(filling.evidence), errors=bool(error))
                counts.update(empty=not filling.values, lines=row.text.count("\n"))
                bar.update()
                record = {"text": row.text, "fields": filling.values}
                yield Row(record | {"error": error} if error else record, row.columns)

        if kind != "html":
            shape = Columns(filler.labels, tuple(listing.header), ("error",))
            write_rows(rows(), shape, output, kind)
        elif output and to_folder:
            _write_pages(filler.form, rows(), output, inputs)
        else:
            _write_page(filler.form, rows(), output)
    if not quiet:
        say(
            f"{count(counts['values'], 'value')} from {count(counts['texts'], 'text')}, "
            f"{counts['empty']:,} with none." + (f" Wrote {output}." if output else "")
        )
        if counts["texts"] == 1 and counts["lines"] and FILE_COLUMN in listing.header:
            say("The file was read as one text: if each of its lines is one, add --lines.")
    if counts["errors"] and kind != "html":
        warn([f"{count(counts['errors'], 'text')} could not be done: see `error` in the output."])


def score_forms(gold: Path, filler: "Filler") -> dict[str, Any]:
    """`gold` is a table of texts with a column for each control, or JSONL as `fill` writes it."""
    from ..files.lists import read_list
    from ..scoring.forms import score_fillings

    rows = list(read_list(gold, "text"))
    if problem := next((row.problem for row in rows if row.problem), None):
        raise PPMError(f"{gold} has a row that can't be read: {problem}")
    right = [_right_values(row.columns, filler) for row in rows]
    if not any(right):
        raise PPMError(f"{gold} has no values for the form's controls to score against.")
    given = (filling.values for filling in filler.stream(row.text for row in rows))
    return score_fillings(zip(right, given, strict=True))


def _right_values(cells: Mapping[str, Any], filler: "Filler") -> "dict[str, Value]":
    from ..files.readers.rows import cell_text

    cells = next((cells[k] for k in ("form", "fields") if isinstance(cells.get(k), dict)), cells)
    values: dict[str, Value] = {}
    for name, column in zip(filler.labels, filler.form.columns(cells), strict=True):
        if column and (cell := cells[column]) not in (None, ""):
            items = cell if isinstance(cell, list) else cell_text(cell).split(";")
            values[name] = list(map(cell_text, items))
    return values


def _write_page(form: "Form", rows: Iterable["Row"], path: Path | None) -> None:
    from ..files.atomic import atomic_file
    from ..files.forms import fill_page

    first = list(islice(rows, 2))
    if len(first) != 1:
        raise PPMError("One page takes exactly one text: name a folder with -o for several.")
    if error := first[0].record.get("error"):
        raise PPMError(error)
    page = fill_page(form, first[0].record["fields"])
    if path is None:
        sys.stdout.buffer.write(page)
        return
    with atomic_file(path) as stream:
        stream.write(page)


def _write_pages(form: "Form", rows: Iterable["Row"], folder: Path, inputs: list[Any]) -> None:
    """Each is named after its text's file, or else by its number."""
    from ..files.atomic import refuse_overwrite
    from ..files.forms import FILE_COLUMN

    folder.mkdir(exist_ok=True)
    used: set[str] = set()
    for number, row in enumerate(rows, 1):
        name = Path(str(row.kept.get(FILE_COLUMN) or "")).stem[:100] or str(number)
        while name.casefold() in used:
            name = f"{name}-{number}"
        used.add(name.casefold())
        if "error" in row.record:
            warn([f"No page for text {name}: {row.record['error']}"])
            continue
        refuse_overwrite(folder / f"{name}.html", inputs)
        _write_page(form, [row], folder / f"{name}.html")
