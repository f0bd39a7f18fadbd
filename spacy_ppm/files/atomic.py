"""Write a file or a folder whole or not at all, and never over an input."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import PPMError


def refuse_overwrite(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Stop if writing `output` would replace an input, under any name, or change a folder of them.

    Inputs that are no file, such as a starter's name, are passed over. "-" is standard input.
    """
    paths = (Path("/dev/stdin" if name == "-" else name).expanduser() for name in inputs if name)
    for source in (path for path in paths if path.is_file() or path.is_dir()):
        replaced = output.exists() and any(map(output.samefile, _ancestry(source)))
        if replaced or (output.is_file() and output.resolve().parent.samefile(source)):
            raise PPMError(f"Writing {output} would overwrite the input {source}: name another.")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the name `path` only if the block ends without an error."""
    if path.is_dir():
        raise PPMError(f"{path} is a folder: give the name of a file to write.")
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target, draft = _draft(path)
    try:
        with _blamed_on(path, draft), draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """An empty folder that replaces `path` and all it held, if the block ends without error."""
    if path.exists() and not path.is_dir():
        raise PPMError(f"{path} is a file: give the name of a folder to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    target, draft = _draft(path)
    old = draft.with_suffix(".old")
    with _blamed_on(path, draft):
        draft.mkdir()
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(old)
        draft.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


@contextmanager
def _blamed_on(path: Path, draft: Path) -> Iterator[None]:
    """The user knows nothing of the draft."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def _ancestry(path: Path) -> list[Path]:
    return [path, *path.resolve().parents]


def _draft(path: Path) -> tuple[Path, Path]:
    """Where `path` really is, and a hidden name beside it, so that renaming is one step."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise PPMError(f"There is no folder {path.parent} to write {path.name} in.")
    return target, target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
