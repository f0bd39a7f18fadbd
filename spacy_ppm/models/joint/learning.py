"""Learn a list's layout from the list itself, by expectation-maximization on a sample."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ...spans import Spans
from ...words import Words, scan
from ..method import Batch, Settings
from .X import X
from .choice import choose, fit_telltales
from .cuts import cut_at_anchor, favour_anchor, find_anchor
from .decoder import LAST, Lattice, marginals
from .layout import JointLayout, fit_layout
from .lessons import Lessons, count_nothing
from .lookup import Lookup, pair_keys, sum_by_key, sum_rows
from .model import Model
from .observations import BLANK, GAP, GROUP, KIND, N_KINDS, NUMERAL, POSITION, observe
from .smoothing import normalize


def learn(model: Model, batch: Batch, settings: Settings, lessons: Lessons | None) -> JointLayout:
    weights, split = model.weights, settings.split
    batch = _sample(batch, split)
    bonds = _find_bonds(scan(batch.texts))
    reading = model.read(batch, _as_set(bonds[0]), split)
    words, seen = reading.words, reading.seen
    lessons = lessons or Lessons.empty(model)
    taught = Lookup.build(lessons.keys, lessons.scores.reshape(len(lessons.keys), 3 * len(model.prior["fill"])))

    def fit(counts: dict[str, np.ndarray]) -> JointLayout:
        return fit_layout(model.prior, lessons.added_to(counts), taught, _as_set(bonds[0]), weights, settings)

    layout = fit(count_nothing(model))
    if not len(seen) or not weights.rounds:
        return layout

    keys, places = np.unique(words.keys, return_inverse=True)
    settled = np.isin(np.arange(len(seen)), [reading.numbers, reading.numbers + 1])
    extra = None
    for done in range(weights.rounds + X.split_rounds * split):
        heat = min(weights.first_heat + (1 - weights.first_heat) * done / weights.rounds, 1)
        scores, own, lattice = model.decode(reading, layout, heat, extra)
        roles = model.roles(lattice, len(seen))
        anchor = find_anchor(roles[-1], seen) if split else None
        taken = cut_at_anchor(lattice, anchor, seen, settled) if anchor else lattice
        layout = fit(model.count(seen, own, taken, roles, split))
        if anchor:
            favour_anchor(layout.grammar, anchor)
        if done >= X.lword_from or done == weights.rounds - 1:
            # Each word hears from its other occurrences alone, or it would only confirm itself.
            counts = sum_rows(places, roles[-1], len(keys)).astype(np.float32)
            usual = normalize(sum_rows(seen[:, KIND], roles[-1], N_KINDS) + 1, 1).astype(np.float32)
            extra = _word_scores(np.maximum(counts[places] - roles[-1], 0), usual[seen[:, KIND]], weights.list_word)

    # Lists hold names and addresses, and layouts get saved: keep no word of one record alone.
    records = _record_numbers(lattice, seen, roles.shape[2])
    times = np.bincount(places)
    is_shared = np.bincount(np.unique(records * len(keys) + places) % len(keys)) > 1
    kinds = np.zeros(len(keys), int)
    kinds[places] = seen[:, KIND]
    shared = _word_scores(counts * (1 - 1 / times[:, None]), usual[kinds], weights.list_word)[is_shared]
    known, rows, _ = sum_by_key(np.append(keys[is_shared], lessons.keys), np.concatenate([shared, lessons.scores]))
    learned = layout.learned._replace(words=Lookup.build(known, rows.reshape(len(known), 3 * roles.shape[2])))
    bonds = bonds[0][np.isin(bonds[1:], keys[is_shared]).all(0)]

    spans, supported = choose(words, scores / heat, lattice, np.zeros(roles.shape[2]))
    telltales = _learn_telltales(spans, supported, model.prior["fill"][:-1])
    return layout._replace(learned=learned, bonds=_as_set(bonds), telltales=telltales)


def _sample(batch: Batch, split: bool) -> Batch:
    """Distinct texts from all over the list. Of a long running text, the start and the end."""
    at = list({text: i for i, text in enumerate(batch.texts) if text}.values())
    size = sum(len(batch.texts[i]) for i in at)
    budget = 7 * X.words
    wanted = max(min(X.sample, len(at) * budget // max(size, 1)), min(len(at), 10))
    if wanted < len(at):
        # Golden-ratio steps spread evenly, yet fall in with no rhythm that the list may have.
        picks = (np.arange(wanted) * 0.6180339887 % 1 * len(at)).astype(int)
        at = [at[i] for i in np.unique(picks)]
    texts = [batch.texts[i] for i in at]
    half = budget // max(min(len(texts), 10), 1) // 2
    if any(len(text) > 2 * half for text in texts):
        return Batch([f"{t[:half]} {t[-half:]}" if len(t) > 2 * half else t for t in texts])
    pins = batch.pins and Spans.from_rows(map(batch.pins.rows().__getitem__, at))
    return Batch(texts, pins)


def _find_bonds(words: Words) -> np.ndarray:
    """Pairs of words that mostly stand together, as rows of keys: the pair's and each word's."""
    seen = observe(words)
    is_word = seen[:, GROUP] != NUMERAL
    at = np.flatnonzero((seen[:, GAP] == BLANK) & (seen[:, POSITION] > 0) & is_word & np.roll(is_word, 1))
    pairs, example, together = np.unique(pair_keys(words.keys, at), return_index=True, return_counts=True)
    _, places, times = np.unique(words.keys, return_inverse=True, return_counts=True)
    both = np.array([at[example] - 1, at[example]])
    apart = np.sqrt(times[places[both]].prod(0))
    return np.vstack([pairs, words.keys[both]])[:, (together >= X.colloc) & (together >= X.colloc_share * apart)]


def _as_set(keys: np.ndarray) -> Lookup:
    return Lookup.build(keys, np.zeros((len(keys), 0)))


def _word_scores(counts: np.ndarray, usual: np.ndarray, weight: float) -> np.ndarray:
    """From each word's counts by field, as [word, role, field]. Many count little more than 20."""
    total = counts.sum(1, keepdims=True)
    damping = X.lword_cap / (X.lword_cap + total)
    ratio = (counts * damping / usual + X.lword_prior) / (total * damping + X.lword_prior)
    scores = np.zeros((len(counts), 3, counts.shape[1]), np.float32)
    scores[:, :LAST] = weight * np.log(ratio)[:, None]
    return scores


def _record_numbers(lattice: Lattice, seen: np.ndarray, n_fields: int) -> np.ndarray:
    cuts = marginals(lattice, len(seen), n_fields)[:, -1] > 0.5
    return np.cumsum(cuts | (seen[:, POSITION] == 0))


def _learn_telltales(spans: Spans, supported: np.ndarray, fill: np.ndarray) -> np.ndarray:
    records = np.cumsum(spans.opens_record)
    found = np.unique((records * len(fill) + spans.fields)[supported & (spans.fields >= 0)])
    return fit_telltales(np.bincount(found % len(fill), minlength=len(fill)), records[-1], fill)
