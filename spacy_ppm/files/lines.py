"""Find the items of a plain-text list: without bullets or numbering, wrapped lines joined."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median

from ..limits import MAX_LINE_CHARS

_HEAD_LINES = 1000
_MOST_LINES = 8  # that a wrapped item usually has
_BULLET = re.compile(r"\s*(?:[•‣◦▪▫■□▢☐●○·➢►✓\uf0b7\uf0a7]\s*|[-*+–—]\s+(?:\[[ x]\]\s+)?)(?=\S)")
_NUMBER = re.compile(r"\s*(?:[\[(](\d{1,7})[\])]\.?|(\d{1,7})(?:\)|\.(?!\d)|:(?=\s)|\t))\s*(?=\S)")
_ENDING = re.compile(r"(?:(\d)|\w)?(\W{0,3})$")

Opens = Callable[[str], object]


def find_items(lines: Iterable[str]) -> tuple[bool, Iterator[tuple[str, str]]]:
    """Whether the list is numbered, and each item's number and text."""
    lines = iter(lines)
    head = list(islice(lines, _HEAD_LINES))
    numbered = _is_numbered(head)
    opens = _opening_test(head, numbered)
    lines = chain(head, lines)
    texts = map(_unwrap, _blocks(lines, opens)) if opens else map(str.strip, lines)
    return numbered, _unmark(texts, numbered)


def _unmark(texts: Iterable[str], numbered: bool) -> Iterator[tuple[str, str]]:
    for text in filter(None, texts):
        if numbered and (marker := _NUMBER.match(text)):
            yield marker[1] or marker[2], text[marker.end() :]
        elif not text[0].isalnum() and (marker := _BULLET.match(text)):
            yield "", text[marker.end() :]
        else:
            yield "", text


def _is_numbered(head: list[str]) -> bool:
    """Whether numbers count the items, unlike those of "1. FC Köln" or "2. Stock"."""
    numbers = [int(found[1] or found[2]) for found in map(_NUMBER.match, head) if found]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    filled = sum(bool(line.strip()) for line in head)
    return steps > 0.6 * max(len(numbers) - 1, 1) and len(numbers) * _MOST_LINES >= filled


def _opening_test(head: list[str], numbered: bool) -> Opens | None:
    """What opens an item, beside a blank line before it. None if each line is an item."""
    marks: list[Opens] = [_NUMBER.match] if numbered else []
    if sum(bool(_BULLET.match(line)) for line in head) >= 2:
        marks.append(_BULLET.match)
    for opens in (*marks, _is_flush, _never):
        blocks = list(_blocks(head, opens))
        if opens in marks:
            if _is_wrapped([block for block in blocks if opens(block[0])]):
                return opens
        elif _is_wrapped(blocks):
            return opens
    return None


def _is_flush(line: str) -> bool:
    return not line[0].isspace()


def _never(line: str) -> bool:
    return False


def _blocks(lines: Iterable[str], opens: Opens) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for line in lines:
        blank = not line or line.isspace()
        if block and (blank or opens(line) or size > MAX_LINE_CHARS):
            yield block
            block, size = [], 0
        if not blank:
            block.append(line.rstrip())
            size += len(line)
    if block:
        yield block


def _is_wrapped(blocks: list[list[str]]) -> bool:
    """Whether the blocks are items, and not groups of items such as the parts of a recipe."""
    breaks = [pair for block in blocks for pair in pairwise(block)]
    if len(blocks) < 2 or not breaks or median(map(len, blocks)) > _MOST_LINES:
        return False
    # Wrapped lines stop where the next word wouldn't fit, and last lines anywhere.
    width = max(len(line) for line, _ in breaks)
    full = sum(len(line) + 1 + len(after.split()[0]) > 0.85 * width for line, after in breaks)
    short = sum(len(block[-1]) < 0.75 * width for block in blocks)
    if width >= 40 and full >= 0.8 * len(breaks) and short >= 0.25 * len(blocks):
        return True
    # Lines that were broken by hand at least don't end as items do.
    endings = Counter(_ending(block[-1]) for block in blocks)
    unlike = sum(
        endings[_ending(line)] < 0.15 * len(blocks) and not line.endswith(":") for line, _ in breaks
    )
    return unlike > 0.7 * len(breaks)


def _ending(line: str) -> tuple[bool, str]:
    found = _ENDING.search(line[-4:])
    assert found
    return bool(found[1]), found[2]


def _unwrap(block: list[str]) -> str:
    """A line that ends in a hyphen goes straight on: a range of pages, or a word."""
    text = ""
    for line in map(str.strip, block):
        glued = text[-1:] in ("-", "–") and text[-2:-1].isalnum()
        text += line if glued or not text else f" {line}"
    return text
