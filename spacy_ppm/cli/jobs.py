"""A window of a list as a job: labelled, rendered and counted in one process."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, tee
from typing import Any, NamedTuple

import numpy as np

from ..core.labeller import Labeller
from ..core.results import Labelled
from ..core.windows import Window
from ..files.outputs import Row
from ..records import DOUBTFUL
from ..spans import Span, Spans
from ..words import scan
from .targets import Target

_FITTED_LINES = 5_000


class Job(NamedTuple):
    """Plain lists, which pass between processes several times faster than named tuples."""

    texts: list[str]  # empty for a row that couldn't be read
    borrowed: list[str]
    kept: list[Mapping[str, Any]]
    unread: dict[int, tuple[str, str]]  # such a row's text and problem
    starts: list[int]  # of running text: where each piece starts in its source


def make_jobs(rows: Iterable[Any], labeller: Labeller) -> Iterator[Job]:
    """From a list's rows, or from the pieces of running text."""
    rows, behind = tee(rows)
    texts = ("" if row.problem else row.text for row in rows)
    for window in labeller.windows(texts, _FITTED_LINES):
        own = list(islice(behind, len(window.lines)))
        yield Job(
            list(window.lines),
            list(window.borrowed),
            [row.columns for row in own],
            {i: (row.text, row.problem) for i, row in enumerate(own) if row.problem},
            [row.start for row in own] if labeller.settings.split else [],
        )


def run_job(labeller: Labeller, target: Target, job: Job) -> tuple[list[Any], Counter[str]]:
    """The rendered batches, and the figures of the closing summary."""
    chunks, counts, first = [], Counter[str](), 0
    for labelled in labeller.run(Window(job.texts, job.borrowed)):
        places: Any = range(first, first + len(labelled.texts))
        first = places.stop
        if job.starts:
            bounds, labelled = _with_a_span_each(labelled).split()
            places = np.repeat(places, np.diff(bounds.offsets)).tolist()
        if job.unread:
            labelled = _with_unread(labelled, [job.unread.get(place) for place in places])
        records: list[Any] = list(labelled.records())
        if job.starts:
            for record, place, start in zip(records, places, bounds.starts.tolist(), strict=True):
                start += job.starts[place]
                record.update(start=start, end=start + len(record["text"]))
        rows = list(map(Row, records, map(job.kept.__getitem__, places)))
        chunks.append(target.render(labelled, rows))
        counts.update(
            rows=len(records),
            errors=len(labelled.errors),
            doubtful=sum([record["confidence"] < DOUBTFUL for record in records]),
            words=len(scan(labelled.texts).keys),
            left_over=len(scan([record["rest"] for record in records]).keys),
        )
    return chunks, counts


def _with_a_span_each(labelled: Labelled) -> Labelled:
    """A text that has no words, such as an empty cell, still gives a row."""
    if np.diff(labelled.spans.offsets).all():
        return labelled
    pairs = zip(labelled.spans.rows(), labelled.texts, strict=True)
    return labelled._replace(spans=Spans.from_rows(r or [Span(0, len(text))] for r, text in pairs))


def _with_unread(labelled: Labelled, unread: list[tuple[str, str] | None]) -> Labelled:
    texts, errors = list(labelled.texts), dict(labelled.errors)
    for index, row in enumerate(unread):
        if row:
            texts[index], errors[index] = row
    return labelled._replace(texts=texts, errors=errors)
