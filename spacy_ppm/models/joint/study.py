"""Turn corrected lines into lessons."""

from collections.abc import Iterator

import numpy as np

from ...spans import Span, Spans
from ..method import Batch, Settings
from .choice import choose
from .decoder import ANY, LAST
from .evidence import WordScores
from .layout import Findings, JointLayout, fit_layout
from .lessons import Lessons
from .lookup import sum_by_key, sum_rows
from .model import Model, Reading
from .observations import POSITION
from .smoothing import normalize
from .style import Tables
from .vocabulary import shared_words

_HEAD_START = 0.3  # the weight of a word's sightings in the examples, before any mending
_STEPS, _RATE = 25, 0.15
_HEAT = 0.7  # below 1, so that mending goes on until the examples are right by a margin


def study(model: Model, examples: Batch, earlier: Lessons, findings: Findings) -> Lessons:
    """`findings` are those of the list that the model was fitted to, if it was."""
    texts, pins = zip(*_records(examples), strict=True)
    findings = findings._replace(words=findings.words + earlier.private, anchor=None)

    def fit(counts: Tables) -> JointLayout:
        lessons = earlier._replace(counts=counts)
        return fit_layout(model.prior, findings, lessons, model.weights, Settings())

    before = fit(earlier.counts)
    told = model.read(Batch(texts, Spans.from_rows(pins)), before.bonds, split=False)
    untold = told._replace(pins=None)
    _, own, lattice = model.decode(told, before)
    right = model.roles(lattice, len(own))
    counts = model.count(told.seen, own, lattice, right, split=False)
    counts["mistaken"] = _count_mistakes(model, untold, before, right[ANY].argmax(1))
    counts = {name: table + earlier.counts[name] for name, table in counts.items()}
    mended = _mend(model, untold, fit(counts), right)

    keys, lines = told.words.keys, np.cumsum(told.seen[:, POSITION] == 0)
    public = np.union1d(shared_words(keys, lines), keys[own != 0])
    private = mended.only(np.setdiff1d(keys, public))
    return Lessons(counts, earlier.words + mended.only(public), earlier.private + private)


def _count_mistakes(
    model: Model, reading: Reading, layout: JointLayout, fields: np.ndarray
) -> np.ndarray:
    """[field given, right field]: the nats of surprise, which are many if the model was sure."""
    words = reading.words
    spans, _ = choose(words, model.decode(reading, layout), layout.judge)
    starts = spans.starts + words.shifts(spans.offsets)
    of_word = np.searchsorted(starts, words.starts, "right") - 1
    surprise = -np.log(np.maximum(1 - spans.scores, 0.05)) / np.bincount(of_word)
    mistaken = np.zeros((len(model.labels) + 1,) * 2)
    np.add.at(mistaken, (spans.fields[of_word], fields), surprise[of_word])
    return mistaken


def _mend(model: Model, reading: Reading, layout: JointLayout, right: np.ndarray) -> WordScores:
    """Nudge each word's scores until the examples come out as corrected.

    This is gradient ascent on the chance of their labels, with the rest of the model held still.
    People correct the odd lines, so nudging anything broader than a word does harm.
    """
    keys, sightings, places = sum_by_key(reading.words.keys, right[ANY])
    times = sightings.sum(1, keepdims=True)
    ratio = (sightings / normalize(sightings.sum(0) + 1, 0) + 1) / (times + 1)
    scores = np.zeros((len(keys), 3, right.shape[2]))
    scores[:, :LAST] = _HEAD_START * np.log(ratio)[:, None]
    for _ in range(_STEPS):
        found = model.decode(reading, layout, _HEAT, scores[places]).lattice
        error = right - model.roles(found, len(places))
        error[:LAST] += error[ANY]
        by_word = sum_rows(places, error[:ANY].transpose(1, 0, 2), len(keys))
        scores += _RATE * by_word / np.sqrt(np.maximum(times, 1))[:, None]
    return WordScores(keys, scores)


def _records(examples: Batch) -> Iterator[tuple[str, list[Span]]]:
    """A corrected running text teaches what its records would as lines."""
    rows = examples.pins.rows() if examples.pins else [[] for _ in examples.texts]
    for text, row in zip(examples.texts, rows, strict=True):
        cuts = [(0, 0), *((i, pin.start) for i, pin in enumerate(row) if i and pin.opens_record)]
        for (first, start), (stop, end) in zip(cuts, [*cuts[1:], (None, None)], strict=True):
            pins = [Span(p.start - start, p.end - start, p.field) for p in row[first:stop]]
            yield text[start:end], pins
