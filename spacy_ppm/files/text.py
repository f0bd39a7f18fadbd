"""Turn a file or standard input into text, whole or as a stream."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import PPMError
from ..limits import MAX_ROW_CHARS, MAX_WHOLE_FILE_BYTES

STDIN = "-"
_BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE = re.compile(rb"\A(?:\xff\xfe|\xfe\xff)|[\x80-\xff][^\r\n]{0,200}[\x80-\xbf]{0,3}")
_UNLATIN_WORD = re.compile(rb"[\xc0-\xff]{4,}")
_CONTROLS = bytes([*range(9), *range(14, 27)])
_DOCUMENT_MARKS = (b"%PDF-", b"{\\rtf")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@contextmanager
def open_bytes(path: str | Path) -> Iterator[BinaryIO]:
    try:
        if str(path) == STDIN:
            yield sys.stdin.buffer
        else:
            with Path(path).open("rb") as file:
                yield file
    except OSError as error:
        raise PPMError(f"Can't read {path}: {error.strerror or error}.") from None


def check_size(path: str | Path, size: int) -> None:
    if size > MAX_WHOLE_FILE_BYTES:
        raise PPMError(
            f"{path} holds more than {MAX_WHOLE_FILE_BYTES >> 20:,} MB, the limit for a file "
            "that is read whole, so split it or save it as CSV or JSONL."
        )


def read_text(path: str | Path) -> str:
    if Path(path).is_file():
        check_size(path, Path(path).stat().st_size)
    pieces, size = [], 0
    for piece in _plain_pieces(path):
        pieces.append(piece)
        size += len(piece)
        check_size(path, size)
    return "".join(pieces)


def read_pieces(path: str | Path) -> Iterator[str]:
    """The text as it is, in pieces of bounded size. A damaged byte becomes U+FFFD."""
    decoder = None
    with open_bytes(path) as file:
        block = file.read(_BLOCK_BYTES)
        if block.startswith(_DOCUMENT_MARKS):
            raise PPMError(f"{path} is a PDF or RTF document, so save it as plain text.")
        controls = len(block) - len(block.translate(None, _CONTROLS))
        if controls > 8 + len(block) // 25 and not block.startswith(_UTF16_MARKS):
            raise _not_text(path)
        while block:
            # ASCII tells nothing of the encoding, and a file may go on for long without more.
            if decoder is None and not block.isascii():
                block += file.readline(_BLOCK_BYTES)
                decoder = _choose_decoder(path, block)
                yield decoder.decode(block).removeprefix("\ufeff")
            else:
                yield decoder.decode(block) if decoder else block.decode()
            block = file.read(_BLOCK_BYTES)
    if decoder:
        yield decoder.decode(b"", True)


def read_lines(path: str | Path) -> Iterator[str]:
    """Lines without their ends. One that is over the limit for a row is cut at twice that."""
    unfinished = ""
    for piece in _plain_pieces(path):
        lines = piece.split("\n")
        lines[0] = unfinished + lines[0][: 2 * MAX_ROW_CHARS - len(unfinished)]
        unfinished = lines.pop()
        yield from lines
    if unfinished:
        yield unfinished


def _plain_pieces(path: str | Path) -> Iterator[str]:
    """With one kind of line end, and without the marks that joined files have in their midst."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in read_pieces(path):
        yield newlines.decode(piece.replace("\ufeff", ""))
    yield newlines.decode("", True)


def _choose_decoder(path: str | Path, block: bytes) -> codecs.IncrementalDecoder:
    from charset_normalizer import from_bytes

    # Judged by the first telling line, so that a damaged one further on spoils only itself.
    sample = next(_SAMPLE.finditer(block))[0]
    # Its scores mislead on a line of fractions or bullets, so ask only which encodings fit.
    fitting = [
        match.encoding for match in from_bytes(sample, threshold=100, cp_isolation=_ENCODINGS)
    ]
    if not fitting:
        raise _not_text(path)
    encoding = min(fitting, key=_ENCODINGS.index)
    # Any bytes pass for Windows-1252, but whole words of accented letters are another alphabet's.
    unlatin = sum(map(len, _UNLATIN_WORD.findall(block))) if encoding == "cp1252" else 0
    if 4 * unlatin > len(block) - len(block.decode("ascii", "ignore")):
        raise _not_text(path)
    return codecs.getincrementaldecoder(encoding)("replace")


def _not_text(path: str | Path) -> PPMError:
    return PPMError(f"{path} isn't text in UTF-8, UTF-16 or Windows-1252, so save it as UTF-8.")
