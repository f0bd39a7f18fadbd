"""Read the texts to fill a form from: files, folders of them, e-mails, or a table's column."""

import email
import email.policy
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ...errors import PPMError
from ..lists import Listing, Row, has_rows, read_list
from ..text import STDIN, open_bytes, read_text
from .elements import parse

FILE_COLUMN = "file"


def read_texts(paths: Sequence[str], column: str | None = None, lines: bool = False) -> Listing:
    """A file is one text, unless it is a table or a DocBin, or `lines` makes each line one."""
    listings = []
    for path in paths:
        if Path(path).is_dir():
            files = sorted(p for p in Path(path).iterdir() if p.is_file() and p.name[0] != ".")
            if not files:
                raise PPMError(f"The folder {path} holds no files to read texts from.")
            listings.append(Listing(map(_read_one_of_many, files), [FILE_COLUMN]))
        elif lines or column or has_rows(path):
            listings.append(read_list(path, column))
        else:
            listings.append(Listing(iter([_read_file(Path(path))]), [FILE_COLUMN]))
    return Listing(
        chain.from_iterable(listings),
        list(dict.fromkeys(name for listing in listings for name in listing.header)),
        notes=[note for listing in listings for note in listing.notes],
    )


def _read_one_of_many(path: Path) -> Row:
    try:
        return _read_file(path)
    except PPMError as error:
        return Row("", {FILE_COLUMN: str(path)}, str(error))


def _read_file(path: Path) -> Row:
    text = "\n".join(_read_email(path)) if path.suffix.lower() == ".eml" else read_text(path)
    return Row(text.strip(), {FILE_COLUMN: "stdin" if str(path) == STDIN else str(path)})


def _read_email(path: Path) -> Iterator[str]:
    """Its subject and its body."""
    with open_bytes(path) as file:
        message = email.message_from_binary_file(file, policy=email.policy.default)
    yield str(message.get("subject", ""))
    if body := message.get_body(("plain", "html")):
        try:
            content = body.get_content()
        except LookupError:
            raise PPMError(f"{path} is in an unknown encoding, so save it as text.") from None
        if body.get_content_subtype() == "html":
            yield from parse(content).xpath("//body//text()[not(parent::style|parent::script)]")
        else:
            yield content
