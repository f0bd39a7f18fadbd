"""Cut running text of any length into pieces that hold whole records and need no other piece."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..files.lists import Listing
from ..models.method import Layout
from .labeller import Labeller

PIECE_CHARS = 250_000
# A decoder that starts in the middle of a record finds its step again well within this.
_CONTEXT_CHARS = 3_000
_SAMPLES = 10
_SPACE = re.compile(r"\s")


class Piece(NamedTuple):
    """A row of a list, or a part of one."""

    text: str
    columns: Mapping[str, Any]
    problem: str | None
    start: int


def cut_pieces(listing: Listing, labeller: Labeller) -> Iterator[Piece]:
    for text, columns, problem in listing:
        start = 0
        if len(text) > PIECE_CHARS + _CONTEXT_CHARS and not problem:
            layout = labeller.layout_for([_cross_section(text)])
            while len(text) - start > PIECE_CHARS + _CONTEXT_CHARS:
                end = _record_start(text, start + PIECE_CHARS, labeller, layout)
                yield Piece(text[start:end], columns, None, start)
                start = end
        yield Piece(text[start:], columns, problem, start)


def _cross_section(text: str) -> str:
    """From all parts of the text, joined, since only its own ends are sure to be a record's."""
    size = PIECE_CHARS // _SAMPLES
    starts = ((len(text) - size) * i // (_SAMPLES - 1) for i in range(_SAMPLES))
    return " ".join(text[start : start + size] for start in starts)


def _record_start(text: str, near: int, labeller: Labeller, layout: Layout) -> int:
    """Where the nearest record starts or, if none does for a long way, a word."""
    offset = near - _CONTEXT_CHARS
    context = text[offset : near + _CONTEXT_CHARS]
    bounds, _ = labeller.label([context], layout).split()
    starts = bounds.starts[1:].tolist() or [space.end() for space in _SPACE.finditer(context)]
    return min((offset + start for start in starts), key=lambda at: abs(at - near), default=near)
