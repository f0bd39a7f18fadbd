"""Read the Docs of a DocBin. spaCy is imported only when there is one."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import PPMError
from ..limits import MAX_WHOLE_FILE_BYTES
from .text import check_size, open_bytes

if TYPE_CHECKING:
    from spacy.tokens import Doc


def is_docbin(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".spacy", ".docbin")


def read_docs(path: str | Path) -> Iterator["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(path) as file:
        check_size(path, Path(path).stat().st_size)
        data = file.read()
    try:
        check_size(path, _unpacked_size(data))
        return DocBin().from_bytes(data).get_docs(Vocab())
    except PPMError:
        raise
    except (ValueError, KeyError, TypeError, zlib.error):
        raise PPMError(f"{path} is damaged or not a DocBin, so save it again.") from None


def _unpacked_size(data: bytes) -> int:
    """Counted piece by piece, and no further than the limit."""
    stream, size = zlib.decompressobj(), 0
    for at in range(0, len(data), 1 << 15):
        size += len(stream.decompress(data[at : at + (1 << 15)]))
        if size > MAX_WHOLE_FILE_BYTES:
            break
    return size
