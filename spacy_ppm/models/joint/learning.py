"""Learn a list's layout from the list itself, by expectation-maximization on a sample."""

from math import inf

import numpy as np

from ...spans import Spans
from ...words import scan
from ..method import Batch, Settings
from .choice import choose
from .cuts import cut_at_anchor, find_anchor, without_prejudice
from .decoder import ANY, LAST
from .layout import Findings, JointLayout
from .lessons import Lessons
from .model import Model, Reading
from .prose import count_telltales
from .vocabulary import Vocabulary, find_bonds, find_connectors, shared_words

_SAMPLE_CHARS = 140_000
_SAMPLE_TEXTS = 1400
_FEWEST_TEXTS = 10
_EARLY_ROUNDS = 3  # these settle the broad lines, for which a third of the sample is enough
_FEW_MATCHES = 0.005  # a word
_DOUBT = 2.0  # nats a word


def learn(model: Model, batch: Batch, settings: Settings, lessons: Lessons) -> JointLayout:
    weights, split = model.weights, settings.split

    def fit(findings: Findings) -> JointLayout:
        return model.fit(findings, lessons, settings)

    if not batch.texts:
        return fit(model.no_findings()._replace(words=lessons.private))
    sample = _sample(batch, 1)
    bonds = find_bonds(scan(sample.texts))
    findings = model.no_findings()._replace(words=lessons.private, bonds=bonds[0])
    layout = fit(findings)
    whole = model.read(sample, layout.bonds, split)
    if not len(whole.seen):
        return fit(model.no_findings())
    part = whole if split else model.read(_sample(sample, 1 / 3), layout.bonds, split)

    keys, fill = whole.words.keys, model.prior["fill"][:-1]
    vocabulary = Vocabulary(keys, whole.seen, weights)
    n_early = min(_EARLY_ROUNDS, weights.rounds - 1)
    for done in range(weights.rounds):
        reading = part if done < n_early else whole
        if done:
            layout = fit(findings)
        heat = weights.first_heat + (1 - weights.first_heat) * done / weights.rounds
        extra = vocabulary.from_others() if done > n_early else None
        decoding = model.decode(reading, layout, heat, extra if done else _doubts(model, whole))
        _, own, lattice = decoding
        roles = model.roles(lattice, len(own))

        words, anchor = findings.words, None
        if split:
            grammar, breaks = without_prejudice(layout.grammar, layout.breaks)
            free = model.decode(reading, layout._replace(grammar=grammar, breaks=breaks), heat)
            unprejudiced = model.roles(free.lattice, len(own))[ANY]
            anchor = find_anchor(roles[ANY], unprejudiced, reading.seen, reading.odds, fill)
        if anchor:
            lattice = cut_at_anchor(lattice, anchor, reading.seen, reading.odds)
        if done == n_early:
            words += find_connectors(keys, whole.seen, own, roles, model.lexicon)
        if done >= n_early:
            vocabulary.update(roles)
        counts = model.count(reading.seen, own, lattice, roles, split)
        findings = findings._replace(counts=counts, words=words, anchor=anchor)

    all_are_records = layout.judge._replace(telltales=layout.judge.telltales._replace(start=inf))
    spans, supported = choose(whole.words, whole.seen, decoding, all_are_records)
    starts = spans.starts + whole.words.shifts(spans.offsets)
    records = np.searchsorted(starts[spans.opens_record], whole.words.starts, "right")
    shared = shared_words(keys, records)
    counts |= count_telltales(whole.seen, records, spans, supported, roles.shape[2])
    words = (words + vocabulary.scores()).only(shared)
    shared_bonds = bonds[0][np.isin(bonds[1:], shared).all(0)]
    return fit(Findings(model.labels, counts, words, shared_bonds, anchor))


def _doubts(model: Model, reading: Reading) -> np.ndarray:
    """Scores against the fields whose rules find hardly anything in the list.

    Records usually have them, so they would start by taking stray words, and learn to keep them.
    """
    scores = np.zeros((3, len(model.labels) + 1), np.float32)
    for (rule, field, score), hint in zip(model.searches, reading.hints, strict=False):
        if score > 0 and not rule.broad and len(hint.found) < _FEW_MATCHES * len(reading.seen):
            scores[:LAST, field] = -_DOUBT
    return scores


def _sample(batch: Batch, share: float) -> Batch:
    """Distinct texts from all over the list. Of a very long text, the start and the end."""
    places = dict(zip(batch.texts, range(len(batch.texts)), strict=True))
    places.pop("", None)
    at, size = list(places.values()), sum(map(len, places))
    wanted = share * min(_SAMPLE_TEXTS, len(at) * _SAMPLE_CHARS / max(size, 1))
    wanted = max(int(wanted), _FEWEST_TEXTS)
    if wanted < len(at):
        # Golden-ratio steps spread evenly, yet fall in with no rhythm that the list may have.
        picks = (np.arange(wanted) * 0.6180339887 % 1 * len(at)).astype(int)
        at = [at[i] for i in np.unique(picks)]
    texts = [batch.texts[i] for i in at]
    half = _SAMPLE_CHARS // min(len(texts) or 1, _FEWEST_TEXTS) // 2
    if any(len(text) > 2 * half for text in texts):
        return Batch([f"{t[:half]} {t[-half:]}" if len(t) > 2 * half else t for t in texts])
    return Batch(texts, batch.pins and Spans.from_rows(map(batch.pins.rows().__getitem__, at)))
