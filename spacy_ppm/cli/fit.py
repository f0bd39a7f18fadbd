"""`spacy ppm fit`"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import PPMError
from . import options as o
from .messages import count, progress, say, warn

_PIPELINE_PARTS = ("config.cfg", "meta.json", "tokenizer", "vocab", "ppm", "ppm_splitter")


def fit(
    source: o.List,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Save the pipeline here.")
    ],
    kb: o.Kb = None,
    model: o.Model = None,
    column: o.Column = None,
    split: o.Split = False,
    form: o.FormFile = None,
    selector: o.Selector = None,
    lines: o.Lines = False,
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
    """Learn a list's layout and save a pipeline.

    The pipeline holds the KB, and serves `extract --model` and spacy.load(). With --form it
    learns from free texts, and serves `fill --model`.

    \b
    Examples:
      spacy ppm fit references.txt --kb library.bib -o my-model
      spacy ppm fit references.txt --kb citations --examples fixed.jsonl -o my-model
      spacy ppm fit ads/ --form form.html --kb submissions.csv -o form-model
      spacy ppm extract more.txt --model my-model
    """
    from ..core.doubts import doubts
    from ..files.atomic import refuse_overwrite
    from ..files.forms import read_texts
    from ..pipeline import find_labeller
    from ..pipeline.form_filler import find_filler
    from ..pipeline.saving import save_pipeline
    from .loading import load_form_pipeline, load_pipeline, open_list

    refuse_overwrite(output, [source, model, form, *(kb or ()), *(examples or ())])
    settings = {"backing": backing, "kernel": kernel, "sigma": sigma, "window": window}
    columns = o.kb_columns(use, rename, drop)
    if form or selector or lines:
        if split or examples or set(settings.values()) != {None}:
            raise PPMError(
                "A form takes no --split, --examples, --backing, --kernel, --sigma or --window."
            )
        nlp = load_form_pipeline(kb, columns, form, selector, method, model, formats, quiet)
        learn, noun = find_filler(nlp).fit, "text"
        rows = iter(read_texts([source], column, lines))
    else:
        nlp = load_pipeline(
            kb, columns, model, examples, split, quiet, formats, method=method, **settings
        )
        labeller = find_labeller(nlp)
        split = labeller.settings.split
        learn, noun = labeller.fit, "character" if split else "line"
        _, head, rows = open_list(source, column, labeller, quiet)
        warn(doubts(head, labeller.knowledge.fields if kb else {}, split))
    _check_replaceable(output, nlp.component_names)
    size = 0
    with progress(f"{noun}s", hide=quiet) as bar:

        def texts() -> Iterator[str]:
            nonlocal size
            for row in rows:
                if not row.problem:
                    step = len(row.text) if split else 1
                    size += step
                    bar.update(step)
                    yield row.text

        learn(texts())
    save_pipeline(nlp, output)
    if not quiet:
        say(f"Fitted to {count(size, noun)}. Wrote {output}.")


def _check_replaceable(folder: Path, components: Iterable[str]) -> None:
    """The whole folder is replaced, so it may hold nothing but an earlier such pipeline."""
    if not folder.is_dir():
        return
    own = {*_PIPELINE_PARTS, *components} if (folder / "config.cfg").is_file() else set()
    if others := sorted({path.name for path in folder.iterdir()} - own - {".DS_Store"}):
        raise PPMError(f"Saving to {folder} would delete {others[0]} in it: name a new folder.")
