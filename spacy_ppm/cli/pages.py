"""Where `fill` puts its filled pages."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import PPMError
from ..files.atomic import refuse_overwrite
from ..files.forms import FILE_COLUMN, fill_page
from ..files.outputs import Row, open_output
from ..forms.controls import Form
from .messages import warn


def write_page(form: Form, rows: Iterable[Row], path: Path | None) -> None:
    first = list(islice(rows, 2))
    if len(first) != 1:
        raise PPMError("One page takes exactly one text: name a folder with -o for several.")
    if error := first[0].record.get("error"):
        raise PPMError(error)
    with open_output(path) as stream:
        stream.write(fill_page(form, first[0].record["fields"]))


def write_pages(form: Form, rows: Iterable[Row], folder: Path, inputs: list[Any]) -> None:
    """Each is named after its text's file, or else by its number."""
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
        write_page(form, [row], folder / f"{name}.html")
