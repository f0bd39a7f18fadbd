"""Learn a list's layout from the list itself, by expectation-maximization on a sample."""

import numpy as np

from ...spans import Spans
from ...words import scan
from ..method import Batch, Settings
from .choice import choose, fit_telltales
from .cuts import cut_at_anchor, favour_anchor, find_anchor, free_ends
from .decoder import ANY
from .layout import JointLayout, fit_layout
from .lessons import Lessons
from .lookup import Lookup
from .model import Model
from .vocabulary import Vocabulary, find_bonds, find_connectors, shared_words

_SAMPLE_CHARS = 140_000
_SAMPLE_TEXTS = 1400
_FEWEST_TEXTS = 10
_EARLY_ROUNDS = 3  # these settle the broad lines, for which a third of the sample is enough


def learn(model: Model, batch: Batch, settings: Settings, lessons: Lessons) -> JointLayout:
    weights, split = model.weights, settings.split
    sample = _sample(batch, 1)
    bonds = find_bonds(scan(sample.texts))
    bond_set = Lookup.of_keys(bonds[0])
    counts = lessons.added_to(model.count_nothing())
    # Words that the list may have only once, and which may then not be saved.
    private = lessons.private
    layout = fit_layout(model.prior, counts, lessons.words + private, bond_set, weights, settings)
    if not batch.texts:
        return layout

    whole = model.read(sample, bond_set, split)
    if not len(whole.seen):
        return layout.with_words(lessons.words)
    part = whole if split else model.read(_sample(sample, 1 / 3), bond_set, split)
    keys, fill, vocabulary = whole.words.keys, model.prior["fill"][:-1], None
    for done in range(weights.rounds):
        is_early = done < min(_EARLY_ROUNDS, weights.rounds - 1)
        reading = part if is_early else whole
        if split:
            layout = layout._replace(grammar=free_ends(layout.grammar))
        heat = weights.first_heat + (1 - weights.first_heat) * done / weights.rounds
        from_others = vocabulary.from_others() if vocabulary else None
        decoding = model.decode(reading, layout, heat, from_others)
        _, own, lattice = decoding
        roles = model.roles(lattice, len(own))

        anchor = find_anchor(roles[ANY], reading.seen, reading.odds, fill) if split else None
        if anchor:
            lattice = cut_at_anchor(lattice, anchor, reading.seen, reading.odds)
        if not is_early:
            if not vocabulary:
                private += find_connectors(keys, whole.seen, own, roles, model.lexicon)
            vocabulary = Vocabulary(keys, whole.seen, roles, weights)
        counts = lessons.added_to(model.count(reading.seen, own, lattice, roles, split))
        words = lessons.words + private
        layout = fit_layout(model.prior, counts, words, bond_set, weights, settings)
        if anchor:
            favour_anchor(layout.grammar, layout.breaks, anchor)

    assert vocabulary is not None
    no_doubt = layout.judge._replace(telltales=np.zeros(roles.shape[2]))
    spans, supported = choose(whole.words, decoding, no_doubt)
    telltales = fit_telltales(spans, supported, fill)
    record_starts = spans.starts + np.repeat(whole.words.text_starts[:-1], np.diff(spans.offsets))
    records = np.searchsorted(record_starts[spans.opens_record], whole.words.starts, "right")
    shared = shared_words(keys, records)
    return layout.with_words(lessons.words + (vocabulary.scores() + private).only(shared))._replace(
        bonds=Lookup.of_keys(bonds[0][np.isin(bonds[1:], shared).all(0)]),
        judge=layout.judge._replace(telltales=telltales),
    )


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
