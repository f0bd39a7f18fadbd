"""Which mentions a text denies: "no sunroof", "not on Linux or Mac", "Sunroof: no"."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...forms.controls import Control
from .counts import Counts
from .language import AND, CONTRASTS, DENYING_ENDINGS, FILLERS, NEGATORS, OR, PORTUGUESE_LETTERS
from .method import Mentions
from .spellings import answers
from .tokens import EDGE, LINE_BREAK, NO_SPACE, Tokens, keys_of

# How many words of substance a negation reaches over: to a yes/no control, and to an option.
_FAR, _NEAR = 6, 2
_HORIZON = 24  # tokens, whatever they are
_LOOK_AHEAD = 6


class Negation:
    def __init__(self, controls: Sequence[Control]) -> None:
        found = list(map(answers, controls))
        self._has_options = np.array([bool(control.options) for control in controls])
        self._is_question = np.array([answer is not None for answer in found])
        self._both_answers = np.array([sum(answer or ()) for answer in found])

    def apply(self, tokens: Tokens, mentions: Mentions, named: np.ndarray) -> Mentions:
        """A denied option goes, and a denied yes becomes no. `named` tokens are in some value."""
        sentences = _Sentences(tokens, named)
        negators = np.flatnonzero(sentences.negators | sentences.denying_endings)
        first, end, fields = mentions[:3]
        near = negators.searchsorted(first - _HORIZON) < negators.searchsorted(end + _LOOK_AHEAD)
        question, denied = self._is_question[fields], np.zeros(len(first), bool)
        for at in np.flatnonzero(near & self._has_options[fields]).tolist():
            denied[at] = sentences.denies(int(first[at]), int(end[at]), bool(question[at]))
        flipped = np.where(denied, self._both_answers[fields] - mentions.values, mentions.values)
        return mentions._replace(values=flipped).take(question | ~denied)


@cache
def _roles() -> Counts:
    lists = NEGATORS, CONTRASTS, AND, OR, FILLERS, DENYING_ENDINGS, "no"
    keys = [keys_of(words.split()) for words in lists]
    return Counts.of(np.concatenate(keys), np.eye(len(keys)).repeat(list(map(len, keys)), axis=0))


class _Sentences:
    """Marks are those of the gap before each token."""

    def __init__(self, tokens: Tokens, named: np.ndarray) -> None:
        roles = _roles().get(tokens.keys).T > 0
        negators, contrasts, self.ands, self.ors, self.fillers, endings, is_no = roles
        clipped = np.flatnonzero(tokens.has_symbol("'") & (tokens.kinds != EDGE))  # "isn't"
        negators[clipped] |= _roles().get(tokens.key(clipped - 1, clipped + 1))[:, 0] > 0
        letters = np.flatnonzero(np.isin(tokens.codes, list(map(ord, PORTUGUESE_LETTERS))))
        portuguese = np.isin(tokens.texts, tokens.text_starts.searchsorted(letters, "right") - 1)

        self.named = named
        self.negators = negators & ~named & ~(is_no & portuguese & ~tokens.has_symbol(":"))
        dashes, spaced = tokens.has_symbol("-"), tokens.spaces != NO_SPACE
        self.denying_endings = endings & dashes & ~spaced & ~named
        self.edges = tokens.kinds == EDGE
        self.stops = tokens.has_symbol(".!?;:|•*()") | (tokens.spaces == LINE_BREAK)
        self.stops |= self.edges | contrasts | (dashes & spaced)
        self.commas = tokens.has_symbol(",")
        self.prompts = (tokens.has_symbol(":=?(") | (dashes & spaced)) & ~self.edges
        self.colons = tokens.has_symbol(":=") & ~self.edges

    def denies(self, first: int, end: int, question: bool) -> bool:
        if self.denying_endings[end] or (self.prompts[end] and self._ends_in_no(end, 0)):
            return True
        if self.colons[end]:  # the answer follows: any "no" before was another label's
            return self.negators[end]
        return self._denied_before(first, end, _FAR if question else _NEAR) or self._denied_after(
            end, question
        )

    def _denied_before(self, first: int, end: int, reach: int) -> bool:
        """A comma ends the negation's reach, unless it is in a list such as "no A, B or C"."""
        at = end
        while not (self.stops[at] or self.ors[at]) and at < end + _LOOK_AHEAD:
            at += 1
        listed, at = self.ors[at] and not self.stops[at], first
        while not self.stops[at] and reach and at > first - _HORIZON:
            if self.commas[at] and not listed:
                return False
            at -= 1
            if self.negators[at]:
                return True
            if self.ands[at] and not (at + 1 == first and self.named[at - 1]):
                return False
            listed |= self.ors[at]
            reach -= not (self.named[at] or self.ors[at] or self.fillers[at])
        return False

    def _denied_after(self, end: int, question: bool) -> bool:
        """As in "Linux and Mac are not supported", but not "a sunroof and no rust"."""
        for at in range(end, end + _LOOK_AHEAD):
            if self.stops[at] or self.commas[at] or (self.ands[at] and not self.named[at + 1]):
                break
            if self.negators[at]:
                return self._ends_in_no(at, 2 if question else 0)
            if not (question or self.fillers[at] or self.named[at] or self.negators[at + 1]):
                break
        return False

    def _ends_in_no(self, at: int, spare: int) -> bool:
        """Whether a negator stands here, with few words and no other value after it."""
        if not self.negators[at]:
            return False
        at += 1
        while not (self.stops[at] or self.commas[at] or self.ands[at] or self.colons[at + 1]):
            spare -= not self.fillers[at]
            if self.named[at] or spare < 0:
                return False
            at += 1
        return True
