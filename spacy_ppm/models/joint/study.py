"""Turn corrected lines into lessons."""

from collections.abc import Iterator

import numpy as np

from ...spans import Span, Spans
from ..method import Batch, Settings
from .decoder import ANY, LAST
from .evidence import WordScores
from .layout import JointLayout, fit_layout
from .lessons import Lessons
from .lookup import sum_by_key, sum_rows
from .model import Model, Reading
from .observations import NO_BONDS, POSITION
from .smoothing import normalize
from .style import Tables
from .vocabulary import shared_words

_HEAD_START = 0.3  # the weight of a word's sightings in the examples, before any mending
_STEPS, _RATE = 25, 0.15
_HEAT = 0.7  # below 1, so that mending goes on until the examples are right by a margin


def study(model: Model, examples: Batch, earlier: Lessons) -> Lessons:
    texts, pins = zip(*_records(examples), strict=True)
    told = model.read(Batch(texts, Spans.from_rows(pins)), NO_BONDS, split=False)

    def fit(counts: Tables) -> JointLayout:
        findings = model.no_findings()._replace(words=earlier.private)
        lessons = earlier._replace(counts=counts)
        return fit_layout(model.prior, findings, lessons, model.weights, Settings())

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
