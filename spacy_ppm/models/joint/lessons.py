"""What corrected lines teach, kept without the lines themselves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...spans import Span, Spans
from ..method import UNSAVED, Batch, Settings, State
from .decoder import ANY, LAST
from .evidence import WordScores
from .layout import JointLayout, fit_layout
from .lookup import sum_by_key, sum_rows
from .model import Model, Reading
from .observations import NO_BONDS, POSITION
from .smoothing import normalize
from .style import Tables
from .vocabulary import shared_words

_SHARE = 0.04  # of the list that one corrected line stands for; all together, at most half
_HEAD_START = 0.3  # the weight of a word's sightings in the examples, before any mending
_STEPS, _RATE = 25, 0.15
_HEAT = 0.7  # below 1, so that mending goes on until the examples are right by a margin
# Which axes of each table of counts run over the fields, where it is not just the last.
_FIELD_AXES = {"steps": (1, 2), "could_repeat": (0, 1), "records": (), "line_breaks": ()}


class Lessons(NamedTuple):
    counts: Tables  # as if from a list with known labels
    words: WordScores
    private: WordScores  # words of one line alone that the KB lacks, which are never saved

    @classmethod
    def empty(cls, model: Model) -> "Lessons":
        none = WordScores(np.zeros(0, np.int64), np.zeros((0, 3, len(model.labels) + 1)))
        return cls(model.count_nothing(), none, none)

    def added_to(self, counts: Tables) -> Tables:
        share = min(_SHARE, 0.5 / max(float(self.counts["records"]), 1))
        times = max(share * float(counts["records"]), 1)
        return {
            name: table + self.counts[name] * (1 if name == "leaning" else times)
            for name, table in counts.items()
        }

    def to_state(self, labels: tuple[str, ...]) -> State:
        words, private = ((part.keys, part.scores) for part in (self.words, self.private))
        return {"labels": labels, "counts": self.counts, "words": words, UNSAVED: private}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Lessons":
        """Fields may have come, gone or moved since. "No field" and a record's edge stay last."""
        then = [label.casefold() for label in state["labels"]]
        order = [then.index(key) if (key := label.casefold()) in then else -1 for label in labels]

        def reorder(table: np.ndarray, axes: tuple[int, ...] = (-1,)) -> np.ndarray:
            for axis in axes:
                table = np.moveaxis(table, axis, 0)
                padded = np.concatenate([table, np.zeros_like(table[:1])])
                table = np.moveaxis(padded[[*order, *range(len(then), len(table))]], 0, axis)
            return table

        counts = {k: reorder(v, _FIELD_AXES.get(k, (-1,))) for k, v in state["counts"].items()}
        saved = state["words"]
        parts = saved, state.get(UNSAVED, [array[:0] for array in saved])
        return cls(counts, *(WordScores(keys, reorder(scores)) for keys, scores in parts))


def study(model: Model, examples: Batch, earlier: Lessons) -> Lessons:
    texts, pins = zip(*_records(examples), strict=True)
    told = model.read(Batch(texts, Spans.from_rows(pins)), NO_BONDS, split=False)

    def fit(counts: Tables) -> JointLayout:
        words = earlier.words + earlier.private
        return fit_layout(model.prior, counts, words, NO_BONDS, model.weights, Settings())

    _, own, lattice = model.decode(told, fit(earlier.counts))
    right = model.roles(lattice, len(own))
    counts = model.count(told.seen, own, lattice, right, split=False)
    counts = {name: table + earlier.counts[name] for name, table in counts.items()}
    mended, leaning = _mend(model, told._replace(pins=None), fit(counts), right)
    counts["leaning"] += leaning

    keys, lines = told.words.keys, np.cumsum(told.seen[:, POSITION] == 0)
    public = np.union1d(shared_words(keys, lines), keys[own != 0])
    private = mended.only(np.setdiff1d(keys, public))
    return Lessons(counts, earlier.words + mended.only(public), earlier.private + private)


def _mend(
    model: Model, reading: Reading, layout: JointLayout, right: np.ndarray
) -> tuple[WordScores, np.ndarray]:
    """Nudge each word's scores, and each field's, until the examples come out as corrected.

    This is gradient ascent on the chance of their labels, with the rest of the model held still.
    """
    keys, sightings, places = sum_by_key(reading.words.keys, right[ANY])
    times = sightings.sum(1, keepdims=True)
    ratio = (sightings / normalize(sightings.sum(0) + 1, 0) + 1) / (times + 1)
    scores, leaning = np.zeros((len(keys), 3, right.shape[2])), np.zeros((3, right.shape[2]))
    scores[:, :LAST] = _HEAD_START * np.log(ratio)[:, None]
    for _ in range(_STEPS):
        found = model.decode(reading, layout, _HEAT, scores[places] + leaning).lattice
        error = right - model.roles(found, len(places))
        error[:LAST] += error[ANY]
        step = _RATE * error[:ANY].transpose(1, 0, 2)
        scores += sum_rows(places, step, len(keys)) / np.sqrt(np.maximum(times, 1))[:, None]
        leaning[:LAST] += step.sum(0)[:LAST] / np.sqrt(max(len(places), 100))
    return WordScores(keys, scores), leaning


def _records(examples: Batch) -> Iterator[tuple[str, list[Span]]]:
    """A corrected running text teaches what its records would as lines."""
    rows = examples.pins.rows() if examples.pins else [[] for _ in examples.texts]
    for text, row in zip(examples.texts, rows, strict=True):
        cuts = [(0, 0), *((i, pin.start) for i, pin in enumerate(row) if i and pin.opens_record)]
        for (first, start), (stop, end) in zip(cuts, [*cuts[1:], (None, None)], strict=True):
            pins = [Span(p.start - start, p.end - start, p.field) for p in row[first:stop]]
            yield text[start:end], pins
