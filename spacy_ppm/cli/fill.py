"""`spacy ppm fill`"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import PPMError
from . import options as o
from .messages import count, progress, say, warn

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
    from .pages import write_page, write_pages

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
            write_pages(filler.form, rows(), output, inputs)
        else:
            write_page(filler.form, rows(), output)
    if not quiet:
        say(
            f"{count(counts['values'], 'value')} from {count(counts['texts'], 'text')}, "
            f"{counts['empty']:,} with none." + (f" Wrote {output}." if output else "")
        )
        if counts["texts"] == 1 and counts["lines"] and FILE_COLUMN in listing.header:
            say("The file was read as one text: if each of its lines is one, add --lines.")
    if counts["errors"] and kind != "html":
        warn([f"{count(counts['errors'], 'text')} could not be done: see `error` in the output."])
