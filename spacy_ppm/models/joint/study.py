"""Turn corrected lines into lessons."""

from collections.abc import Iterator

import numpy as np

from ...spans import Span, Spans
from ..method import Batch, Settings
from .choice import choose
from .decoder import ANY, FIRST, INNER, LAST, Grammar
from .evidence import WordScores
from .layout import Findings, JointLayout
from .lessons import Lessons
from .lookup import sum_rows
from .model import Model, Reading
from .observations import POSITION
from .style import Tables
from .traits import N_TRAITS, find_traits
from .vocabulary import shared_words

_STEPS, _RATE, _DECAY = 20, 0.25, 0.1
_HEAT = 0.4  # below 1, so that mending goes on until the examples are right by a margin
_PULLS = np.array([1.5, 1.2, 0.7, 0.7, 0.7])  # how readily a word is nudged, and each of its traits
_KINSHIP = 0.6  # what a word's place at a span's start teaches about other places, and the reverse


def study(model: Model, examples: Batch, earlier: Lessons, findings: Findings) -> Lessons:
    """`findings` are those of the list that the model was fitted to, if it was."""
    texts, pins = zip(*_records(examples), strict=True)
    findings = findings._replace(words=findings.words + earlier.private, anchor=None)

    def fit(counts: Tables) -> JointLayout:
        return model.fit(findings, earlier._replace(counts=counts), Settings())

    before = fit(earlier.counts)
    told = model.read(Batch(texts, Spans.from_rows(pins)), before.bonds, split=False)
    untold = told._replace(pins=None)
    _, own, lattice = model.decode(told, before)
    right = model.roles(lattice, len(own))
    counts = model.count(told.seen, own, lattice, right, split=False)
    counts["mistaken"] = _count_mistakes(model, untold, before, right[ANY].argmax(1))
    counts = {name: table + earlier.counts[name] for name, table in counts.items()}
    words, traits = _mend(model, untold, fit(counts), right)

    keys, lines = told.words.keys, np.cumsum(told.seen[:, POSITION] == 0)
    public = np.union1d(shared_words(keys, lines), keys[own != 0])
    private = words.only(np.setdiff1d(keys, public))
    return Lessons(
        counts,
        earlier.words + words.only(public),
        earlier.private + private,
        earlier.traits + traits,
    )


def _count_mistakes(
    model: Model, reading: Reading, layout: JointLayout, fields: np.ndarray
) -> np.ndarray:
    """[field given, right field]: the nats of surprise, which are many if the model was sure."""
    words = reading.words
    spans, _ = choose(words, reading.seen, model.decode(reading, layout), layout.judge)
    starts = spans.starts + words.shifts(spans.offsets)
    of_word = np.searchsorted(starts, words.starts, "right") - 1
    surprise = -np.log(np.maximum(1 - spans.scores, 0.05)) / np.bincount(of_word)
    mistaken = np.zeros((len(model.labels) + 1,) * 2)
    np.add.at(mistaken, (spans.fields[of_word], fields), surprise[of_word])
    return mistaken


def _mend(
    model: Model, reading: Reading, layout: JointLayout, right: np.ndarray
) -> tuple[WordScores, WordScores]:
    """Nudge the scores of words and of their traits until the examples come out as corrected.

    This is AdaGrad on the chance of their labels, with the rest of the model held still.
    """
    words, seen = reading.words, reading.seen
    traits = find_traits(words, seen, model.lexicon, model.labels)
    keys, places = np.unique(np.column_stack([words.keys, traits]), return_inverse=True)
    places = places.reshape(len(seen), -1)
    pulls = np.zeros((len(keys), 3, 1))
    pulls[places] = _PULLS[:, None, None]
    # People correct the odd lines. So a trait must be in two, and counts only at a span's edges,
    # where it can't add up over a long one.
    lines = np.repeat(np.cumsum(seen[:, POSITION] == 0), N_TRAITS)
    shared = shared_words(traits.ravel(), lines)
    is_trait = np.isin(keys, traits)
    pulls[is_trait, INNER] = pulls[is_trait & ~np.isin(keys, shared)] = 0

    layout = layout._replace(grammar=Grammar(*(_HEAT * table for table in layout.grammar)))
    nudges, squares = np.zeros((2, len(keys), 3, right.shape[2]))
    for _ in range(_STEPS):
        extra = (pulls * nudges)[places].sum(1)
        found = model.decode(reading, layout, _HEAT, extra).lattice
        error = (right - model.roles(found, len(seen)))[:ANY].transpose(1, 0, 2)
        error[:, :LAST] += _KINSHIP * error[:, [INNER, FIRST]]
        slope = pulls * sum(sum_rows(column, error, len(keys)) for column in places.T)
        slope -= _DECAY * nudges
        squares += slope**2
        nudges += _RATE * slope / np.sqrt(1 + squares)
    mended = WordScores(keys, pulls * nudges)
    return mended.only(words.keys), mended.only(shared)


def _records(examples: Batch) -> Iterator[tuple[str, list[Span]]]:
    """A corrected running text teaches what its records would as lines."""
    rows = examples.pins.rows() if examples.pins else [[] for _ in examples.texts]
    for text, row in zip(examples.texts, rows, strict=True):
        cuts = [(0, 0), *((i, pin.start) for i, pin in enumerate(row) if i and pin.opens_record)]
        for (first, start), (stop, end) in zip(cuts, [*cuts[1:], (None, None)], strict=True):
            pins = [Span(p.start - start, p.end - start, p.field) for p in row[first:stop]]
            yield text[start:end], pins
