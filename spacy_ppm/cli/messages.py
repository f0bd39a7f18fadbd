"""What the commands say, always on standard error, and how they end."""

import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NoReturn

import typer
from tqdm import tqdm

from ..errors import PPMError
from ..kb import Source


def say(message: str) -> None:
    """One line, above the progress bar if there is one. Users' text can't steer the terminal."""
    line = "".join(char if char.isprintable() else " " for char in message)
    tqdm.write(line, file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_kb(sources: Iterable[Source], quiet: bool = False) -> None:
    for source in sources:
        if not quiet:
            used = ", ".join(source.fields) or "nothing"
            say(f"KB {source.name}: {count(source.records, 'record')}; using {used}.")
            by_reason = defaultdict(list)
            for column, reason in source.left_out.items():
                by_reason[reason].append(column)
            for reason, columns in by_reason.items():
                say(f"  Left out ({reason}): {', '.join(columns)}.")
            for note in source.notes:
                say(f"  {note}")
        if source.unreadable:
            entries = "entry" if source.unreadable == 1 else "entries"
            warn([f"{source.unreadable:,} {entries} of {source.name} could not be read."])


def progress(unit: str, *, hide: bool = False) -> tqdm:
    """A bar that shows only on a terminal, and leaves nothing behind."""
    return tqdm(
        unit=f" {unit}",
        unit_scale=True,
        file=sys.stderr,
        disable=hide or not sys.stderr.isatty(),
        leave=False,
    )


def plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    """End a command that can't go on with one sentence and an exit code."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            with _stopping_cleanly():
                command(**options)
        except BrokenPipeError:
            # The reader has seen enough. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except PPMError as error:
            _fail(str(error))
        except OSError as error:
            place = f": {error.filename}" if error.filename else ""
            _fail(f"{error.strerror or error}{place}.")
        except MemoryError:
            _fail("The memory ran out: try a smaller --window, or fewer --workers.")
        except KeyboardInterrupt:
            say("Interrupted.")
            raise typer.Exit(130) from None

    return run


def _fail(message: str) -> NoReturn:
    say(f"Error: {message}")
    raise typer.Exit(1)


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Treat `kill` as Ctrl-C, so that drafts are removed and workers stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
