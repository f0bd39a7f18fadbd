"""What both ways of filling a form offer, and the mentions that they choose among."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...spans import Spans
from ..method import State
from .tokens import Tokens

UNTICKED = -1  # the value of a lone check box that the text denies


class FormMethod(Protocol):
    """Built from the controls, each one's submitted values, and the text boxes' format rules."""

    def learn(self, texts: Sequence[str]) -> State:
        """What a batch teaches. An empty one gives what the submissions tell alone."""

    def label(self, texts: Sequence[str], learned: State) -> tuple[Spans, np.ndarray]:
        """A span for each value, and the index of its option if its control has options."""


class Mentions(NamedTuple):
    """Runs of tokens `first[i]:end[i]` that may give a control its value."""

    first: np.ndarray
    end: np.ndarray
    fields: np.ndarray  # the control's index
    values: np.ndarray  # the option's index, or the key of a text box's value
    scores: np.ndarray
    known: np.ndarray  # it is a submitted value, an option, or a match of a format rule

    @classmethod
    def join(cls, parts: Sequence["Mentions"]) -> "Mentions":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: np.ndarray) -> "Mentions":
        return Mentions(*(column[which] for column in self))

    def to_spans(self, tokens: Tokens) -> tuple[Spans, np.ndarray]:
        first, end, fields, values, scores, _ = self.take(self.first.argsort())
        texts = tokens.texts[first]
        shifts = tokens.text_starts[texts]
        offsets = texts.searchsorted(np.arange(len(tokens.edges)))
        starts, ends = tokens.starts[first] - shifts, tokens.ends[end - 1] - shifts
        return Spans(offsets, starts, ends, fields, scores, np.zeros(len(first), bool)), values


NO_MENTIONS = Mentions(*(np.zeros(0, kind) for kind in (*[np.int64] * 4, float, bool)))
