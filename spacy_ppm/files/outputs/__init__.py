"""Write rows in the format that a file's extension asks for."""

import codecs
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from ...errors import PPMError
from ..atomic import atomic_file
from .bibliography import BibtexWriter, CslWriter
from .delimited import CsvWriter, TsvWriter
from .jsonl import JsonlWriter
from .rows import Columns, Row, Writer
from .terminal import TerminalWriter
from .xlsx import XlsxWriter

__all__ = [
    "WRITERS",
    "Columns",
    "Row",
    "open_output",
    "output_format",
    "write_chunks",
    "write_rows",
]

WRITERS: Mapping[str, type[Writer]] = {
    "csv": CsvWriter,
    "tsv": TsvWriter,
    "xlsx": XlsxWriter,
    "jsonl": JsonlWriter,
    "bib": BibtexWriter,
    "json": CslWriter,
    "txt": TerminalWriter,
}
_BINARY = ("xlsx", "spacy")
_CHUNK_ROWS = 1000


def output_format(path: Path | None, to: str | None, known: Iterable[str] = WRITERS) -> str:
    """The format that `to` names, or else the extension of `path`, or else a readable table."""
    name = (to or (path.suffix if path else "txt")).lower().lstrip(".")
    if name not in known:
        choices = ", ".join(known)
        if to:
            raise PPMError(f"There is no output format called {to!r}: choose one of {choices}.")
        raise PPMError(f"The output {path} needs one of these extensions: {choices}.")
    if name in _BINARY and not path and sys.stdout.isatty():
        raise PPMError(f"A terminal can't show {name}: name a file with -o.")
    return name


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that is written whole or not at all, or else standard output."""
    with atomic_file(path) if path else nullcontext(sys.stdout.buffer) as stream:
        yield stream
        stream.flush()


def write_chunks(writer: Writer, chunks: Iterable[Any], path: Path | None) -> None:
    with open_output(path) as stream:
        # A mistake in the input mostly shows in the first chunk: print no header before it.
        chunks = iter(chunks)
        first = list(islice(chunks, 1))
        if path and isinstance(writer, CsvWriter):
            stream.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
        writer.write(chain(first, chunks), stream)


def write_rows(
    rows: Iterable[Row], columns: Columns, path: Path | None = None, to: str | None = None
) -> None:
    writer, rows = WRITERS[output_format(path, to)](columns), iter(rows)
    batches = iter(lambda: list(islice(rows, _CHUNK_ROWS)), [])
    write_chunks(writer, map(writer.render, batches), path)
