"""Cut a stream into the windows that are learned, and the batches that are labelled, together."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

WINDOW_LINES = 25_000
WINDOW_CHARS = 5_000_000
BATCH_LINES = 1_000
BATCH_CHARS = 250_000


class Window(NamedTuple):
    """A unit of work that depends on no other, and can be sent to another process."""

    lines: Sequence[str]
    borrowed: Sequence[str] = ()  # learned from, but labelled in the window before


def cut(
    lines: Iterable[str], most_lines: int = BATCH_LINES, most_chars: int = BATCH_CHARS
) -> Iterator[list[str]]:
    """Consecutive runs, each given as soon as it reaches either bound."""
    run: list[str] = []
    chars = 0
    for line in lines:
        run.append(line)
        chars += len(line)
        if len(run) >= most_lines or chars >= most_chars:
            yield run
            run, chars = [], 0
    if run:
        yield run


def cut_windows(lines: Iterable[str], size: int = WINDOW_LINES) -> Iterator[Window]:
    """A short last window borrows enough of the one before to be learned as a full one."""
    before: list[str] = []
    for run in cut(lines, size, WINDOW_CHARS):
        full = sum(map(len, run)) >= WINDOW_CHARS
        yield Window(run, () if full else before[len(run) :])
        before = run


def sample(lines: Iterable[str], size: int = WINDOW_LINES) -> list[str]:
    """At most a window of lines, in order, drawn evenly from a stream of any length."""
    draw = random.Random(0).random
    kept: list[tuple[float, str]] = []
    share, chars = 1.0, 0
    for line in lines:
        if (lot := draw()) < share:
            kept.append((lot, line))
            chars += len(line)
        while len(kept) > size or (chars > WINDOW_CHARS and len(kept) > 1):
            share = sorted(lot for lot, _ in kept)[len(kept) * 9 // 10]
            kept = [drawn for drawn in kept if drawn[0] < share]
            chars = sum(len(line) for _, line in kept)
    return [line for _, line in kept]
