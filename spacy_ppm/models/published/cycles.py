"""JUDIE's structure discovery: records are the instances of the labels' dominant cycles.

Labels are written as a string, one character for each run of a label, so that finding
a cycle's instances is a substring search.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...spans import NO_FIELD

Cycle = Sequence[int]

# Each cycle costs a pass over the labels, so a bound on their number keeps the time linear.
_CYCLES_OF_A_SIZE = 100
# Beside the labels: the end of a text, and the first and later runs of a record that was found.
_BREAK, _OPENS, _INSIDE = "\0\1\2"
_FIRST_LABEL = 3


class _Turn(NamedTuple):
    """A cycle read from one of its labels. The turns of one cycle are coincident."""

    instances: int
    text_ends: int  # how many texts start with its first label, and end with its last
    path: str


def discover(labels: np.ndarray, offsets: np.ndarray) -> list[Cycle]:
    """The dominant cycles, largest first. Text `i` has `labels[offsets[i]:offsets[i + 1]]`."""
    sequence, _ = _spell(labels, offsets)
    edges = set(pairwise(sequence))
    firsts = Counter(text[:1] for text in sequence.split(_BREAK))
    lasts = Counter(text[-1:] for text in sequence.split(_BREAK))
    reach = _distinct_reach(sequence)
    found: list[Cycle] = []
    for size in range(reach.max(initial=0), 1, -1):
        paths = Counter(sequence[at : at + size] for at in np.flatnonzero(reach >= size).tolist())
        coincident = defaultdict(list)
        for path, count in paths.items():
            if (path[-1], path[0]) in edges and min(path) > _INSIDE:
                least = path.index(min(path))
                turn = _Turn(count, firsts[path[0]] + lasts[path[-1]], path)
                coincident[path[least:] + path[:least]].append(turn)
        for turn in sorted(map(_dominant, coincident.values()), reverse=True)[:_CYCLES_OF_A_SIZE]:
            if turn.path in sequence:
                sequence = _take(sequence, turn.path)
                found.append([ord(char) - _FIRST_LABEL for char in turn.path])
    return found


def open_records(labels: np.ndarray, offsets: np.ndarray, cycles: Iterable[Cycle]) -> np.ndarray:
    """Whether a record starts at each label. Where no cycle fits, one does when a field returns."""
    sequence, origins = _spell(labels, offsets)
    for cycle in cycles:
        sequence = _take(sequence, "".join(chr(label + _FIRST_LABEL) for label in cycle))
    starts, seen = [], set[str]()
    for at, char in enumerate(sequence):
        if char <= _INSIDE:
            seen.clear()
            if char == _OPENS:
                starts.append(at)
            continue
        if char in seen or not seen:
            seen.clear()
            starts.append(at)
        seen.add(char)
    opens = np.zeros(len(labels), bool)
    opens[origins[starts]] = True
    return opens


def _dominant(turns: list[_Turn]) -> _Turn:
    """The most frequent. Where they differ only by chance, the texts' ends decide."""
    most = max(turns).instances
    close = (turn for turn in turns if turn.instances >= most - 2 * most**0.5)
    return max(close, key=lambda turn: (turn.text_ends, turn))


def _spell(labels: np.ndarray, offsets: np.ndarray) -> tuple[str, np.ndarray]:
    """The string, and where each character's run starts. Unmatched blocks join the run before."""
    codes = np.insert(labels + _FIRST_LABEL, offsets[:-1], ord(_BREAK))
    origins = np.insert(np.arange(len(labels)), offsets[:-1], offsets[:-1])
    known = np.insert(labels != NO_FIELD, offsets[:-1], True)
    codes, origins = codes[known], origins[known]
    # A text's first run also takes the unmatched blocks that come before it.
    origins = np.where((np.roll(codes, 1) == 0) & (codes > 0), np.roll(origins, 1), origins)
    runs = np.diff(codes, prepend=-1) != 0
    return "".join(map(chr, codes[runs].tolist())), origins[runs]


def _distinct_reach(sequence: str) -> np.ndarray:
    """How far the sequence goes on from each place before a character comes again."""
    reach, stop = [], len(sequence)
    next_place: dict[str, int] = {}
    for at in reversed(range(len(sequence))):
        stop = min(stop, next_place.get(sequence[at], stop))
        next_place[sequence[at]] = at
        reach.append(stop - at)
    return np.array(reach[::-1], np.int64)


def _take(sequence: str, path: str) -> str:
    return sequence.replace(path, _OPENS + _INSIDE * (len(path) - 1))
