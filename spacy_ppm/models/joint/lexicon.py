"""What the KB says of each word."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...characters import FOLDS
from ...jit import jit
from ...words import SCRAMBLE, scan
from .decoder import FIRST, INNER, LAST
from .lookup import Lookup, find
from .observations import KIND, N_KINDS, VULGAR_FRACTION, observe
from .tuning import T

SLOTS = 1 << 14
OWN, ELSEWHERE, UNKNOWN = range(3)


def fragments(field, rules):
    values = Counter({v: c**T.count_power for v, c in field.values.items()})
    total = sum(values.values())
    rng = random.Random(0)
    if field.repeats:
        items = list(values)
        rng.shuffle(items)
        at = 0
        while at < len(items):
            n = 1
            while n < 4 and rng.random() < (field.repeats if n == 1 else field.repeats * 0.6):
                n += 1
            group = items[at : at + n]
            at += n
            if len(group) > 1:
                weight = sum(values.pop(v) for v in group) / len(group)
                values[", ".join(group[:-1]) + rng.choice([" and ", ", "]) + group[-1]] += weight
    for rule in rules:
        for example in getattr(rule, "examples", ()):
            values[example] += 1
        if total:
            common = [v for v, _ in field.values.most_common(50)]
            for cue in rule.cues:
                values[f"{cue} {rng.choice(common)}"] += max(1, T.cue * total / len(rule.cues))
    return values


class Lexicon(NamedTuple):
    words: Lookup
    pairs: Lookup
    spelling: np.ndarray
    status: np.ndarray  # [kind, status, field]


def pair_key(a, b):
    return (a * 31 + 7) ^ b


def build_lexicon(all_values):
    n = len(all_values) + 1
    parts, pair_keys, pair_rows = [], [], []
    letters = np.zeros((SLOTS, n), np.float32)
    for f, values in enumerate(all_values):
        words = scan(list(values))
        kinds = observe(words).forms[:, KIND]
        sizes = np.diff(words.offsets)
        weight = np.repeat(np.array(list(values.values()), float), sizes)
        first = np.zeros(len(weight) + 1, bool)
        first[words.offsets] = True
        first, last = first[:-1], first[1:]
        keys, where, ids = np.unique(words.keys, return_index=True, return_inverse=True)
        count = np.bincount(ids, weight, len(keys)).astype(float)
        kind = kinds[where]
        mass = count - 0.5
        p = mass / np.bincount(kind, mass, N_KINDS)[kind]
        rows = np.zeros((len(keys), 6))
        rows[:, 0], rows[:, 1] = f, np.log(p)
        for column, flag in ((2, first), (4, last)):
            hits = np.bincount(ids, weight * flag, len(keys))
            base = ((np.bincount(kind, hits, N_KINDS) + 1) / (np.bincount(kind, count, N_KINDS) + 2))[kind]
            damp = count**-0.5
            rate = (hits * damp + T.edge_prior * base) / (count * damp + T.edge_prior)
            rows[:, column] = T.edge * np.log(rate / base)
            rows[:, column + 1] = T.edge * np.log((1 - rate) / (1 - base))
        inner = np.flatnonzero(~first)
        pairs, at, pid = np.unique(pair_key(words.keys[inner - 1], words.keys[inner]), return_index=True, return_inverse=True)
        together = np.bincount(pid, weight[inner], len(pairs))
        a, b = ids[inner[at] - 1], ids[inner[at]]
        followers = np.bincount(a, minlength=len(keys)) + 1.0
        total = np.bincount(a, together, len(keys))
        rows[:, 5] += T.pair * np.log(followers / (followers + total))
        pair_keys.append(pairs)
        pair_rows.append(np.stack([np.full(len(a), f), T.pair * np.log1p(together / followers[a] / (count[b] / count.sum()))], 1))
        parts.append((keys, rows, count, kind))
        slots = np.empty(len(words.codes) * 2, np.int64)
        ends = np.empty(len(where) + 1, np.int64)
        _trigrams(words.codes, FOLDS, words.starts[where], words.ends[where], kind, slots, ends)
        letters[:, f] = np.bincount(slots[: ends[-1]], minlength=SLOTS)
    keys, rows, count, kind = (np.concatenate(x) for x in zip(*parts, strict=True))
    _, ids, shared = np.unique(keys, return_inverse=True, return_counts=True)
    pool = count**T.pool_power
    pool = np.bincount(ids, pool)[ids] / np.bincount(kind, pool, N_KINDS)[kind]
    rows[:, 1] = T.word * (rows[:, 1] - np.log(pool))
    status = np.zeros((N_KINDS, 3, n))
    np.add.at(status, (kind, np.where(count >= 2, OWN, np.where(shared[ids] > 1, ELSEWHERE, UNKNOWN)), rows[:, 0].astype(int)), count)
    status += 1
    status /= status.sum(1, keepdims=True)
    status = (1 - T.novelty_floor) * status + T.novelty_floor / 3
    status[:, :, -1] = np.array([1e-6, T.rest_known, 1 - T.rest_known])
    halves = letters.reshape(2, -1, n)
    pooled = halves.sum(2, keepdims=True) + 0.1
    pooled /= pooled.sum(1, keepdims=True)
    spelling = np.log((halves + T.spelling_prior * pooled) / (halves.sum(1, keepdims=True) + T.spelling_prior) / pooled)
    return Lexicon(Lookup.build(keys, rows), Lookup.build(np.concatenate(pair_keys), np.concatenate(pair_rows)),
        (T.spelling * spelling).reshape(SLOTS, n).astype("f4"), status)


@jit
def _trigrams(codes, folds, starts, ends, kinds, slots, offsets):
    n = 0
    offsets[0] = 0
    for t in range(len(starts)):
        half = (SLOTS // 2) * (kinds[t] >= VULGAR_FRACTION)
        a, b = 0, kinds[t] + 1
        for at in range(starts[t], ends[t] + 1):
            c = folds[codes[at]] if at < ends[t] else 1
            slots[n] = ((((a << 21) + b << 21) + c) * SCRAMBLE >> 40 & SLOTS // 2 - 1) + half
            n += 1
            a, b = b, c
        offsets[t + 1] = n


def read_words(lexicon, words, kinds):
    n, n_fields = len(kinds), lexicon.spelling.shape[1]
    slots, ends = np.empty(len(words.codes) * 2, np.int64), np.empty(n + 1, np.int64)
    _trigrams(words.codes, FOLDS, words.starts, words.ends, kinds, slots, ends)
    scores = np.zeros((n, 3, n_fields), np.float32)
    own = np.zeros((n, n_fields), np.float32)
    _read(words.keys, slots, ends, lexicon.words, lexicon.pairs, lexicon.spelling, scores, own)
    return scores, own


@jit
def _read(keys, slots, ends, words, pairs, spelling, scores, own):
    n_fields = spelling.shape[1]
    for t in range(len(keys)):
        scale = np.float32(2 / (ends[t + 1] - ends[t]) ** 0.5)
        for at in range(ends[t], ends[t + 1]):
            for f in range(n_fields):
                scores[t, FIRST, f] += spelling[slots[at], f] * scale
        for f in range(n_fields):
            scores[t, INNER, f] += scores[t, FIRST, f]
        row = find(words.keys, words.buckets, keys[t])
        while row >= 0 and words.keys[row] == keys[t]:
            f = int(words.rows[row, 0])
            own[t, f] = 1
            spelled = scores[t, FIRST, f]
            scores[t, FIRST, f] += words.rows[row, 1] + words.rows[row, 2] - spelled
            scores[t, INNER, f] += words.rows[row, 1] + words.rows[row, 3] - spelled
            scores[t, LAST, f] = words.rows[row, 4]
            if t + 1 < len(keys):
                scores[t + 1, INNER, f] = words.rows[row, 5]
            row += 1
        if t:
            key = (keys[t - 1] * 31 + 7) ^ keys[t]
            row = find(pairs.keys, pairs.buckets, key)
            while row >= 0 and pairs.keys[row] == key:
                scores[t, INNER, int(pairs.rows[row, 0])] += pairs.rows[row, 1]
                row += 1
