"""`spacy ppm extract`"""

import gc
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from . import options as o
from .messages import count, progress, say, warn

_MOST_LEFT_OVER = 0.75


def extract(
    source: o.List,
    kb: o.Kb = None,
    model: o.Model = None,
    column: o.Column = None,
    output: o.Output = None,
    to: o.To = None,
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
    workers: o.Workers = 1,
    quiet: o.Quiet = False,
) -> None:
    """Split each line of a list into fields.

    Prints a table, or writes .csv, .tsv, .xlsx, .jsonl, .spacy (DocBin), .bib, .json (CSL) or
    .html (a report in which lines can be corrected).

    \b
    Examples:
      spacy ppm extract references.txt --kb citations
      spacy ppm extract references.txt --kb library.bib -o report.html
      spacy ppm extract people.xlsx -c address --kb addresses -o clean.xlsx
      spacy ppm extract pasted.txt --split --kb citations -o references.bib
      cat list.txt | spacy ppm extract - --model my-model --to jsonl
    """
    from ..core.doubts import doubts
    from ..files.atomic import refuse_overwrite
    from ..files.outputs import Columns, output_format
    from ..pipeline import find_labeller
    from .jobs import make_jobs, run_job
    from .loading import load_pipeline, open_list
    from .targets import FORMATS, make_target
    from .workers import ordered_map

    output = None if output == Path("-") else output
    kind = output_format(output, to, FORMATS)
    if output:
        refuse_overwrite(output, [source, model, *(kb or ()), *(examples or ())])
    settings = {"backing": backing, "kernel": kernel, "sigma": sigma, "window": window}
    columns = o.kb_columns(use, rename, drop)
    nlp = load_pipeline(
        kb, columns, model, examples, split, quiet, formats, method=method, **settings
    )
    labeller = find_labeller(nlp)
    split = labeller.settings.split
    header, head, rows = open_list(source, column, labeller, quiet)
    if labeller.is_fitted and (kb or examples) and any(map(str.strip, head)):
        labeller.fit(head)  # a saved model holds no lines from which to learn what was added

    details = ("start", "end") * split + ("rest", "confidence", "error")
    shape = Columns(labeller.labels, tuple(header), details)
    target = make_target(kind, shape, labeller.knowledge, Path(source).name)
    warnings = list(doubts(head, labeller.knowledge.fields if kb else {}, split))
    # Warnings come first, unless the rows would push them off the screen.
    on_screen = output is None and sys.stdout.isatty()
    if not on_screen:
        warn(warnings)
    counts = Counter[str]()
    if workers > 1:  # build the tables and compile once, for all of them
        list(next(labeller.stream(["a"])).records())
    results = ordered_map(partial(run_job, labeller, target), make_jobs(rows, labeller), workers)
    noun = "record" if split else "line"
    # Rows that are piped may well end up on the terminal too, and tangle with a bar.
    no_bar = quiet or (output is None and not Path("/dev/stdout").is_file())
    with _frozen_heap(), closing(results), progress(f"{noun}s", hide=no_bar) as bar:

        def chunks() -> Iterator[Any]:
            for rendered, figures in results:
                counts.update(figures)
                bar.update(figures["rows"])
                yield from rendered

        target.write(chunks(), output)
    _summarize(counts, noun, output, quiet)
    if on_screen:
        warn(warnings)


@contextmanager
def _frozen_heap() -> Iterator[None]:
    """The garbage collector would spend a fifth of the run looking through spaCy and the KB."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _summarize(counts: Counter[str], noun: str, output: Path | None, quiet: bool) -> None:
    if not quiet:
        say(
            f"{count(counts['rows'], noun)}, {counts['doubtful']:,} doubtful; "
            f"{counts['left_over']:,} of {count(counts['words'], 'word')} left over."
            + (f" Wrote {output}." if output else "")
        )
    if counts["left_over"] > _MOST_LEFT_OVER * counts["words"] and not counts["errors"]:
        warn(["Most words were left over, so the KB may not fit this list."])
    if counts["errors"]:
        warn([f"{count(counts['errors'], noun)} could not be done: see `error` in the output."])
