"""Find the items of a plain-text list: without bullets or numbering, wrapped lines joined."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from math import lgamma
from statistics import fmean, median_low
from unicodedata import category

_HEAD_LINES = 1000
_USUAL_LINES = 8  # the most that the middling wrapped item has
_MOST_LINES = 30  # a longer run is no item, but a part of the list that isn't wrapped
_GAP = 50  # the most numbers that a numbered list may skip

_BULLET = re.compile(r"\s*(?:[•‣◦▪▫■□▢☐●○·➢►✓\uf0b7\uf0a7]\s*|[-*+–—]\s+(?:\[[ x]\]\s+)?)(?=\S)")
_NUMBERINGS = [
    re.compile(rf"\s*{before}(\d{{1,9}}){after}\s*(?=\S)")
    for before, after in (
        (r"\[", r"\]\.?"),
        (r"\(", r"\)"),
        ("", r"\)"),
        ("", r"\.(?!\d)\)?"),
        ("", r"(?::\s|\t)"),
    )
]
_ENDING = re.compile(r"(?:(\d)|\w)?(\W{0,3})$")

# A line, and the number that was taken off it.
Line = tuple[str, str]
Opens = Callable[[Line], bool]


def find_items(lines: Iterable[str]) -> tuple[bool, Iterator[Line]]:
    """Whether the list is numbered, and each item's text and number."""
    lines = iter(lines)
    head = list(islice(lines, _HEAD_LINES))
    numbering = next((style for style in _NUMBERINGS if _counts_items(head, style)), None)
    opens = _opening_test(list(_numbered(head, numbering)))
    items = _numbered(chain(head, lines), numbering)
    if opens:
        items = map(_unwrap, _blocks(items, opens))
    return numbering is not None, _unmark(items)


def _numbered(lines: Iterable[str], style: re.Pattern[str] | None) -> Iterator[Line]:
    """A number counts only if it is near the last, since a wrapped line may start with a year."""
    last = None
    for line in lines:
        found = style and style.match(line)
        if found and (last is None or int(found[1]) == 1 or abs(int(found[1]) - last) <= _GAP):
            last = int(found[1])
            yield line, found[0]
        else:
            yield line, ""


def _counts_items(head: list[str], style: re.Pattern[str]) -> bool:
    """Whether such numbers count the items, unlike those of "1. FC Köln" or "2. Stock"."""
    numbers = [int(found[1]) for found in map(style.match, head) if found]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    filled = sum(bool(line.strip()) for line in head)
    return steps > 0.6 * max(len(numbers) - 1, 1) and len(numbers) * _USUAL_LINES >= filled


def _unmark(items: Iterable[Line]) -> Iterator[Line]:
    for line, marker in items:
        if text := line[len(marker) :].strip():
            if not text[0].isalnum() and (bullet := _BULLET.match(text)):
                text = text[bullet.end() :]
            yield text, marker and marker.strip().strip("[]().:")


def _opening_test(head: list[Line]) -> Opens | None:
    """What opens an item, beside a blank line before it. None if each line is an item."""
    for opens in (_is_numbered, _is_bulleted, _is_flush, _never):
        marked = opens in (_is_numbered, _is_bulleted)
        blocks = [block for block in _blocks(head, opens) if not marked or opens(block[0])]
        if _is_wrapped([[line for line, _ in block] for block in blocks], marked):
            return opens
    return None


def _is_numbered(line: Line) -> bool:
    return bool(line[1])


def _is_bulleted(line: Line) -> bool:
    return bool(_BULLET.match(line[0]))


def _is_flush(line: Line) -> bool:
    return not line[0].startswith(("  ", "\t"))


def _never(line: Line) -> bool:
    return False


def _blocks(lines: Iterable[Line], opens: Opens) -> Iterator[list[Line]]:
    block: list[Line] = []
    endless = False
    for line, marker in lines:
        line = line.rstrip()
        if not line or opens((line, marker)):
            if block:
                yield block
            block, endless = [], False
        if line:
            block.append((line, marker))
        if endless or len(block) > _MOST_LINES:
            yield from ([single] for single in block)
            block, endless = [], True
    if block:
        yield block


def _is_wrapped(blocks: list[list[str]], marked: bool) -> bool:
    """Whether the blocks are items, and not groups of items such as the parts of a recipe."""
    breaks = [pair for block in blocks for pair in pairwise(block)]
    if len(blocks) < 2 or not breaks or median_low(map(len, blocks)) > _USUAL_LINES:
        return False
    if marked and not any(_is_flush((after, "")) for _, after in breaks):
        return True
    firsts, lasts = [block[0] for block in blocks], [block[-1] for block in blocks]
    broken, continued = zip(*breaks, strict=True)
    endings = Counter(map(_ending, lasts))
    unfinished = fmean(
        after.lstrip()[0].islower() != line.lstrip()[0].islower()
        or (endings[_ending(line)] < 0.15 * len(blocks) and not line.endswith(":"))
        for line, after in breaks
    )
    # Wrapped lines stop where the next word wouldn't fit, and last lines anywhere before that.
    width = sorted(map(len, broken))[len(broken) * 3 // 4]
    full = fmean(len(line) + 1 + len(after.split()[0]) > 0.85 * width for line, after in breaks)
    longer = sum(len(line) > 1.25 * width for line in (*broken, *lasts))
    if width >= 30 and full >= 0.8 and longer <= 0.1 * len(blocks):
        # Whole lines may be of one length too, but then they are alike wherever they stand.
        unlike = (
            _unlike(_ending, broken, lasts)
            + _unlike(lambda line: len(line) > 0.75 * width, broken, lasts)
            + _unlike(lambda line: category(line[0]), continued, firsts)
        )
        if marked or unlike + 4 * unfinished > 1:
            return True
    # Where lines were broken by hand, most items have several, and only their last ends one.
    alike = endings.most_common(1)[0][1] >= 0.6 * len(blocks)
    return alike and median_low(map(len, blocks)) >= 2 and unfinished > 0.7


def _unlike(kind: Callable[[str], Hashable], some: Sequence[str], others: Sequence[str]) -> float:
    """The log odds that two sets of lines differ in their mix of kinds."""

    def fit(*lines: str) -> float:
        counts = Counter(map(kind, lines)).values()
        return sum(lgamma(n + 0.5) - lgamma(0.5) for n in counts) - lgamma(len(lines) + 2)

    return fit(*some) + fit(*others) - fit(*some, *others)


def _ending(line: str) -> tuple[bool, str]:
    """Whether the last word is a number, and the punctuation after it."""
    found = next(_ENDING.finditer(line[-4:]))
    return bool(found[1]), found[2]


def _unwrap(block: list[Line]) -> Line:
    """A line that ends in a hyphen goes straight on: a range of pages, or a word."""
    text, marker = block[0]
    for line, _ in block[1:]:
        glued = text[-1] in "-–" and text[-2:-1].isalnum()
        text += line.lstrip() if glued else f" {line.lstrip()}"
    return text, marker
