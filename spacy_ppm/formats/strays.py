"""Parts of a line that belong to no field unless a rule claims them: links and list numbers."""

import re

import numpy as np

from ..words import JOINER

# `re` skips ahead quickly only to a fixed start, so each link is found by its middle.
_LINKS = (
    re.compile(r"/(?:(?<=:/)/|(?<=10\.\d{4}/)|(?<=10\.\d{5}/))[^\s\0]+"),
    re.compile(r"www\.[^\s\0]+"),
)
_LINK_START = re.compile(r"(?i:https?:|ftp:|(?:doi: ?)?10\.\d+)\Z")
_LINE_NUMBER = re.compile(
    rf"{JOINER}\s{{0,9}}(?:\[\d{{1,6}}\]|\(?\d{{1,4}}\)(?! ?\d{{3}}\b)|\d{{1,4}}\.\s)"
)
_ANY_NUMBER = re.compile(r"(?<![^\s\0])([\[(]?)(\d{1,4})([\]).])(?=\s)")
_LONGEST_RECORD = 2000  # characters
_NONE = np.zeros((0, 2), np.int64)


def find_links(text: str) -> np.ndarray:
    """The (start, end) of each URL and DOI, in order."""
    found = []
    for pattern in _LINKS:
        for match in pattern.finditer(text):
            start = _LINK_START.search(text, max(match.start() - 15, 0), match.start())
            found.append(
                ((start or match).start(), match.start() + len(match[0].rstrip(".,;:)]>")))
            )
    return np.array(sorted(found), np.int64) if found else _NONE


def find_numbering(text: str, running: bool) -> np.ndarray:
    """The (start, end) of numbers such as "[12]" and "12." before the lines of joined texts.

    In running text they can stand anywhere, so they count only in a series of three or more.
    """
    if not running:
        found = [(m.start(), m.end() - 1) for m in _LINE_NUMBER.finditer(JOINER + text)]
        return np.array(found, np.int64) if found else _NONE
    series: list[list[tuple[int, int]]] = []
    expecting: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for match in _ANY_NUMBER.finditer(text):
        marks, number = match[1] + match[3], int(match[2])
        run = expecting.get((marks, number))
        if (
            not run
            or match.start() - run[-1][1] > _LONGEST_RECORD
            or JOINER in text[run[-1][1] : match.start()]
        ):
            series.append(run := [])
        else:
            del expecting[marks, number]
        run.append(match.span())
        # A longer series goes on, rather than a stray number that happens to fit.
        rival = expecting.get((marks, number + 1), [])
        if len(run) >= len(rival) or match.start() - rival[-1][1] > _LONGEST_RECORD:
            expecting[marks, number + 1] = run
    found = sorted(span for run in series if _is_numbering(text, run) for span in run)
    return np.array(found, np.int64) if found else _NONE


def _is_numbering(text: str, run: list[tuple[int, int]]) -> bool:
    """Years in order are no numbering, nor are a few volumes that happen to follow each other."""
    first = int(text[slice(*run[0])].strip("[]()."))
    return (
        len(run) >= (3 if first == 1 or text[run[0][0]] == "[" else 10) and not 1500 < first < 2100
    )
