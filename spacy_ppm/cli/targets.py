"""Where `extract` puts its rows. Workers render each batch, and the main process writes them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..core.knowledge import Knowledge
from ..core.results import Labelled
from ..errors import PPMError
from ..files.outputs import WRITERS, Columns, Row, open_output, write_chunks
from ..files.report import write_report
from ..models.method import State
from ..names import free_names
from ..pipeline.docs import write_fields
from ..pipeline.tokenizer import Tokenizer
from ..spans import SPANS_KEY

FORMATS = (*WRITERS, "spacy", "html")


class TableTarget:
    def __init__(self, kind: str, columns: Columns) -> None:
        self.writer = WRITERS[kind](columns)

    def render(self, labelled: Labelled, rows: list[Row]) -> Any:
        return self.writer.render(rows)

    def write(self, chunks: Iterable[Any], path: Path | None) -> None:
        write_chunks(self.writer, chunks, path)


class DocBinTarget:
    """A Doc for each row. What is no part of its record goes in `user_data`."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    def render(self, labelled: Labelled, rows: list[Row]) -> DocBin:
        # spaCy can't store half of a surrogate pair, which JSON input can hold.
        texts = [text.encode("utf-8", "replace").decode() for text in labelled.texts]
        docs = list(map(Tokenizer(Vocab()), texts))
        write_fields(docs, labelled, SPANS_KEY)
        offsets = [key for key in ("start", "end") if key in self.columns.details]
        names = free_names(offsets, self.columns.kept)
        for doc, (record, kept) in zip(docs, rows, strict=True):
            doc.user_data.update(kept)
            doc.user_data.update(zip(names, map(record.get, offsets), strict=True))
        return self._bin(docs)

    def write(self, chunks: Iterable[DocBin], path: Path | None) -> None:
        with open_output(path) as stream:
            whole = self._bin([])
            for chunk in chunks:
                whole.merge(chunk)
            stream.write(whole.to_bytes())

    def _bin(self, docs: list[Any]) -> DocBin:
        has_data = bool(self.columns.kept) or "start" in self.columns.details
        return DocBin(["ORTH"], store_user_data=has_data, docs=docs)


class ReportTarget:
    def __init__(self, knowledge: Knowledge, title: str) -> None:
        self.knowledge, self.title = knowledge, title

    def render(self, labelled: Labelled, rows: list[Row]) -> tuple[list[Any], State | None]:
        lines = list(zip((row.record for row in rows), labelled.named_spans(), strict=True))
        return lines, labelled.layout.summary() if labelled.layout else None

    def write(self, chunks: Iterable[Any], path: Path | None) -> None:
        if path is None:
            raise PPMError("The report is a file: name it with -o report.html.")
        first_layout = None

        def lines() -> Iterator[Any]:
            nonlocal first_layout
            for batch, layout in chunks:
                first_layout = first_layout or layout
                yield from batch

        write_report(
            path,
            lines(),
            fields=self.knowledge.fields,
            labels=self.knowledge.labels,
            layout=lambda: first_layout,
            title=self.title,
        )


Target = TableTarget | DocBinTarget | ReportTarget


def make_target(kind: str, columns: Columns, knowledge: Knowledge, title: str) -> Target:
    if kind == "html":
        return ReportTarget(knowledge, title)
    return DocBinTarget(columns) if kind == "spacy" else TableTarget(kind, columns)
