"""A format rule, and the search for its matches."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..errors import PPMError
from ..words import JOINER

# The letters and accents of scripts that put spaces between words.
_LETTER = (
    r"[A-Za-zªµºÀ-ÖØ-öø-\u0559\u0561-\u0587\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\u0900-\u0963"
    r"\u0980-\u0dff\u10a0-\u10ff\u1e00-\u1ffc\uac00-\ud7a3\ufb00-\ufb06]"
)
_EDGE = rf"(?!(?<=\d)\d|(?<={_LETTER}){_LETTER})"
_FLAGS = re.compile(r"^(?:\(\?[aimsux]+\))+")
_GAP = r"[ .:#\xa0\u202f]"
# Read backwards from a value: the gap, then the word before it, which may be "n°" or "e-mail".
_WORD_BEFORE = re.compile(rf"{_GAP}{{0,3}}(°?{_LETTER}{{1,16}}(?:-[eE]\b)?)")


@dataclass(frozen=True)
class Rule:
    """A kind of value. A match counts only if it starts and ends at the edge of a word."""

    pattern: str  # a value that can be told by its look alone
    names: tuple[str, ...] = ()  # the field names that call for this rule
    cues: tuple[str, ...] = ()  # words that announce a value and are no part of it
    examples: tuple[str, ...] = ()  # values as people write them
    leads: tuple[str, ...] = ()  # words that open a value and are part of it, such as months
    announced: str = ""  # a value that counts only after a cue or a lead
    # The inside of a character set that holds every value's first character. It makes the search
    # far quicker, but the patterns then see a whole batch: no anchors, groups or JOINER in them.
    starts: str = ""
    broad: bool = False  # it matches the values of many kinds of field
    learnable: bool = False  # a few hundred values and the cues tell as much as a search does
    lookalikes: str = ""  # what may pass for a value but is none; `starts` holds for it too

    def __post_init__(self) -> None:
        for part in "names", "cues", "examples", "leads":
            given = getattr(self, part)
            object.__setattr__(self, part, (given,) if isinstance(given, str) else tuple(given))
        if self.announced and not self.cues + self.leads:
            raise PPMError("A rule with an announced pattern needs cues or leads.")


def find(rule: Rule, text: str) -> np.ndarray:
    """The (start, end) of each match in a text or in joined texts, with its cue or lead."""
    search, openers = _compile(rule)
    edges: list[int] = []
    offset = 0
    for piece in [text] if rule.starts else text.split(JOINER):
        backwards = piece[::-1] if openers else ""
        at, size = 0, len(piece)
        while at < size and (match := search(piece, at)):
            start, end = match.span(1 if rule.starts else 0)
            word = openers and _WORD_BEFORE.match(backwards, size - start, size - at)
            if word and word[1].lower() in openers:
                start = size - word.end()
            elif start == end or (rule.announced and match["announced"]):
                at = start + 1
                continue
            edges += offset + start, offset + end
            at = end
        offset += size + 1
    return np.array(edges, np.int64).reshape(-1, 2)


@lru_cache(maxsize=256)
def _compile(rule: Rule) -> tuple[Callable[[str, int], re.Match[str] | None], frozenset[str]]:
    """The rule's search, and its cues and leads spelled backwards."""
    flags = "".join(_FLAGS.findall(rule.pattern))  # such as (?i), which must stay in front
    pattern = rule.pattern.removeprefix(flags)
    openers = frozenset(word.lower().rstrip(".:")[::-1] for word in rule.cues + rule.leads)
    if rule.announced:
        # Most numbers follow no cue, and the letter before them shows it without leaving `re`.
        last = re.escape("".join(sorted({word[0] + word[0].upper() for word in openers})))
        after = "|".join(f"(?<=[{last}]{_GAP * width})" for width in range(4))
        pattern += f"|(?:{after})(?P<announced>{rule.announced})"
    pattern = f"{_EDGE}(?:{pattern}){_EDGE}"
    if rule.starts:
        # `re` skips ahead only to a leading character set: take one character, then step back.
        pattern = f"[{rule.starts}](?<![0-9][0-9])(?<=(?=({pattern})).)"
    return re.compile(flags + pattern).search, openers
