"""One HTML page that works offline: the least sure lines, the layout, and the KB's coverage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ...kb import Field
from ...models.method import State
from ...records import DOUBTFUL
from ..atomic import atomic_file
from .figures import coverage, describe_layout
from .tally import Row, Tally

__all__ = ["write_report"]


def write_report(
    path: Path,
    rows: Iterable[Row],
    *,
    fields: Mapping[str, Field],
    labels: Sequence[str],
    layout: Callable[[], State | None],
    title: str,
) -> None:
    """`rows` stream by as (record, its (start, end, label) spans); `layout` is asked after them."""
    with atomic_file(Path(path)) as stream:
        tally = Tally(rows)
        names = list(dict.fromkeys([*labels, *tally.filled]))
        summary = layout()
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        page = environment.from_string(_asset("page.html")).render(
            title=title,
            tally=tally,
            doubtful=DOUBTFUL,
            names=names,
            layout=summary and describe_layout(summary, labels, tally.filled),
            coverage=coverage(names, fields, tally),
            data={"fields": names, "lines": tally.least_sure(), "doubtful": DOUBTFUL},
            style=_asset("page.css"),
            script=_asset("page.js"),
        )
        stream.write(page.encode("utf-8", "replace"))


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
