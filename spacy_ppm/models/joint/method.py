"""Prototype."""

import random
import re
from typing import NamedTuple

import numpy as np

from ... import formats
from ...jit import jit
from ...spans import Spans
from ...words import join, scan
from ..kernels import propagate
from .decoder import CLOSES, END, FIELD, FIRST, INNER, LAST, NEXT, START, USED, decode
from .lexicon import build_lexicon, fragments, read_words
from .observations import *  # noqa: F403
from .tuning import T

CAP = 24
N_IDS = 48
#                      QUOTE OPEN CLOSE DIV  COLON COMMA STOP SLASH HYPH DOT  GLUE BLANK EMPTY
BOUNDARY = np.array([0.04, 0.05, 0.05, 0.05, 0.03, 0.28, 0.12, 0.01, 0.005, 0.003, 0.002, 0.35, 0.01])
WITHIN = np.array([0.003, 0.01, 0.005, 0.005, 0.01, 0.04, 0.04, 0.02, 0.06, 0.02, 0.02, 0.74, 0.027])


def normal(x, axis=-2):
    return x / x.sum(axis, keepdims=True)


def adapt(prior, counts, strength):
    n = counts.sum(-2, keepdims=True)
    prior = np.broadcast_to(prior, counts.shape)
    for depth in range(counts.ndim - 2, 0, -1):
        axes = tuple(range(depth))
        expected = (prior * (n + 1e-6)).sum(axes)
        extra = strength * normal(expected)
        prior = normal(prior * ((counts.sum(axes) + extra) / (expected + extra)))
    return (counts + strength * prior) / (n + strength)


@jit
def scatter(ids, weights, out):
    for t in range(len(ids)):
        for f in range(out.shape[1]):
            out[ids[t], f] += weights[t, f]


@jit
def gather(ids, rows, out):
    for t in range(len(ids)):
        for f in range(rows.shape[1]):
            out[t, f] += rows[ids[t], f]


class Seen:
    def __init__(self, texts):
        self.texts = texts
        self.words = w = scan(texts)
        self.obs = o = observe(w)
        self.n = len(w.keys)
        self.text = np.repeat(np.arange(len(texts)), np.diff(w.offsets))
        self.gap = np.arange(self.n) + self.text
        self.kind, self.case, self.affix = (np.ascontiguousarray(x) for x in o.forms.T)
        self.opens = np.arange(self.n) == w.offsets[self.text]
        self.closes = np.arange(self.n) == w.offsets[self.text + 1] - 1
        self.before = o.gaps[self.gap, GAP_CLASS]
        self.type = np.where(self.kind >= VULGAR_FRACTION, 2, self.kind)
        self.type[(self.type == 0) & (w.ends - w.starts <= 4) & (self.case == 1)] = 3

    def tables(self, gap_ids, n_ids):
        prev = lambda x: np.roll(x, 1)
        z = np.zeros(self.n, int)
        tight = np.where(self.opens, 0, np.where(self.before == EMPTY, 2, self.before == BLANK))
        out = {
            "kind": ((N_GAPS, N_KINDS, 2, N_KINDS), {FIRST: (z, z, z, self.kind), INNER: (self.before, prev(self.kind), z + 1, self.kind)}),
            "case": ((N_GAPS, N_CASES, 2, 3, N_CASES), {FIRST: (z, z, z, np.minimum(self.kind, 2), self.case), INNER: (self.before, prev(self.case), z + 1, np.minimum(self.kind, 2), self.case)}),
            "affix": ((N_KINDS, N_AFFIXES), {FIRST: (self.kind, self.affix), INNER: (self.kind, self.affix)}),
            "sep": ((4, n_ids), {INNER: (prev(self.type), gap_ids[self.gap])}),
            "bsep": ((4, 2, n_ids), {LAST: (self.type, self.closes * 1, gap_ids[self.gap + 1])}),
            "lastkind": ((N_KINDS, 2), {LAST: (self.kind, z + 1), INNER: (prev(self.kind), z)}),
        }
        return {k: (shape, {r: np.ravel_multi_index(i, shape) for r, i in roles.items()}) for k, (shape, roles) in out.items()}


def count(table, post):
    shape, roles = table
    out = np.zeros((np.prod(shape), post.shape[2]), np.float32)
    for role, ids in roles.items():
        scatter(ids, post[:, role], out)
    return out.reshape(*shape, -1)


class Layout:
    def to_state(self):
        return dict(self.__dict__)

    def summary(self):
        return {"sigma": self.sigma, "transitions": self.transitions.tolist(), "positions": self.positions.tolist()}


class JointMethod:
    def __init__(self, fields, rules):
        from ...kb import Field
        fields = {**fields, **{k: Field(fill=0.5) for k in rules if k not in fields}}
        self.labels = tuple(fields)
        self.F = F = len(fields) + 1
        self.rules = {}
        for f, name in enumerate(fields):
            for rule in rules.get(name, ()):
                self.rules.setdefault(rule, []).append(f)
        values = [fragments(field, rules.get(name, ())) for name, field in fields.items()]
        self.lexicon = build_lexicon(values)
        self.fill = np.array([f.fill for f in fields.values()])
        self.repeats = np.array([f.repeats for f in fields.values()])
        rng = random.Random(0)
        samples = [rng.choices(list(v), list(v.values()), k=min(len(v) * 2, 1000)) if v else [] for v in values]
        seen = Seen([v for s in samples for v in s])
        owner = np.repeat(np.arange(F - 1), [len(s) for s in samples])
        post = np.zeros((seen.n, 3, F), np.float32)
        at = np.arange(seen.n)
        post[at, np.where(seen.opens, FIRST, INNER), owner[seen.text]] = 1
        post[at, LAST, owner[seen.text]] = seen.closes
        self.prior = {}
        for name, table in seen.tables(seen.obs.gaps[:, GAP_CLASS], N_GAPS).items():
            c = count(table, post).astype(float)
            base = WITHIN[:, None] if name == "sep" else np.full((c.shape[-2], 1), 1 / c.shape[-2])
            pooled = base if name == "sep" else adapt(base, c.sum(-1, keepdims=True), T.backoff)
            floor = {"case": T.case_floor, "sep": T.sep_floor}.get(name, T.floor)
            own = adapt(pooled, c, T.backoff)
            if name == "case":
                pooled = 0.5 * pooled + 0.5 * np.array([[.4, .4, .15, .05, 1e-9], [.4, .6, 1e-9, 1e-9, 1e-9], [1e-9] * 4 + [1]])[:, :, None]
            if name == "kind":
                flat = normal(np.array([.55, .05, .01, .1, .1, .06, .08, .03, .02]), 0)[:, None]
                pooled = 0.5 * pooled + 0.5 * flat
                own[..., -1:] = flat
            if name == "affix":
                own[..., -1:] = 0.7 * pooled + 0.3 * base
            self.prior[name] = (1 - floor) * own + floor * pooled
        self.prior["bsep"] = BOUNDARY[:, None]
        lengths = np.zeros((CAP + 1, F))
        np.add.at(lengths, (np.minimum(np.diff(seen.words.offsets), CAP), owner), 1)
        lengths[0] = 0
        self.lengths = lengths

    def to_state(self):
        import pickle
        return {"temporary": pickle.dumps(self)}

    @classmethod
    def from_state(cls, state):
        import pickle
        return pickle.loads(state["temporary"])

    def layout_from_state(self, state):
        layout = Layout()
        layout.__dict__.update({k: np.array(v) if isinstance(v, np.ndarray) else v for k, v in state.items()})
        return layout

    def study(self, examples, lessons=None):
        return {}

    def read(self, texts, pins=None):
        seen = Seen(texts)
        seen.static, seen.own = read_words(self.lexicon, seen.words, seen.kind)
        seen.known = seen.own.any(1)
        w, joined = seen.words, join(texts)
        bonus = np.zeros((seen.n, self.F), np.float32)
        within = np.zeros(seen.n, bool)
        for rule, fs in self.rules.items():
            found = formats.find(rule, joined) if hasattr(formats, "find") else np.array([m.span() for m in re.finditer(rule.pattern, joined)]).reshape(-1, 2)
            a, b = np.searchsorted(w.starts, np.asarray(found).reshape(-1, 2).T)
            a, b = a[a < b], b[a < b]
            d = np.zeros(seen.n + 1)
            np.add.at(d, a, 1)
            np.add.at(d, b, -1)
            inside = d.cumsum()[:-1] > 0
            for f in fs:
                bonus[inside, f] = 1
            inside[a] = False
            within |= inside
        seen.static[:, :2] += T.rule * bonus[:, None]
        seen.static[within, FIRST] -= T.rule_split
        seen.static[:, :2, -1] += T.rest_word
        if pins is not None and len(pins.starts):
            shift = np.repeat(w.text_starts[:-1], np.diff(pins.offsets))
            for a, b, f in zip(np.searchsorted(w.ends, pins.starts + shift, "right"), np.searchsorted(w.starts, pins.ends + shift), pins.fields, strict=True):
                if a < b:
                    seen.static[a:b, :2] = -1e4
                    seen.static[a, FIRST, f] = seen.static[a + 1 : b, INNER, f] = 0
        return seen

    def bind(self, seen, layout):
        gaps = seen.obs.gaps
        at = np.searchsorted(layout.gap_keys, gaps[:, GAP_KEY])
        seen.gap_ids = np.where(np.append(layout.gap_keys, 0)[at] == gaps[:, GAP_KEY], N_GAPS + at, gaps[:, GAP_CLASS])
        seen.ids = seen.tables(seen.gap_ids, N_GAPS + len(layout.gap_keys))

    def run(self, seen, layout, extra=None):
        scores = seen.static.copy()
        for name, (_, roles) in seen.ids.items():
            for role, ids in roles.items():
                gather(ids, layout.rows[name], scores[:, role])
        st = layout.status
        words = np.where(seen.own > 0, st[seen.kind, 0], st[seen.kind, 2 - seen.known])
        scores[:, :2] += words[:, None]
        if extra is not None:
            scores += extra
        return decode(seen.words.offsets, scores, seen.gap_ids, np.zeros(0, np.float32), (layout.steps, layout.entries, layout.openers, layout.lengths), T.beam, T.margin)

    def posterior(self, seen, lattice):
        arcs, p = lattice.arcs, lattice.chances
        size = (seen.n + 1) * self.F
        first = np.bincount(arcs[:, START] * self.F + arcs[:, FIELD], p, size).reshape(-1, self.F)
        ended = np.bincount(arcs[:, END] * self.F + arcs[:, FIELD], p, size).reshape(-1, self.F)
        post = np.empty((seen.n, 3, self.F), np.float32)
        post[:, FIRST], post[:, LAST] = first[:-1], ended[1:]
        post[:, INNER] = np.maximum((first - ended).cumsum(0)[:-1] - first[:-1], 0)
        return post

    def estimate(self, seen, layout, post, lattice, settings):
        F = self.F
        layout.rows = {}
        for name, table in seen.ids.items():
            prior = self.prior[name]
            if name in ("sep", "bsep"):
                prior = prior[..., layout.gap_class, :] * layout.gap_share[:, None]
            c = count(table, post).astype(float)
            if name == "bsep":
                prior = adapt(prior, c.sum(-1, keepdims=True), T.bsep_prior)
            p = adapt(prior, c, {"kind": T.kind_kb, "affix": T.kind_kb, "lastkind": T.kind_kb, "case": T.case_kb, "sep": T.sep_kb, "bsep": T.bsep_prior}[name])
            if name == "lastkind":
                p = p / normal((p * (c.sum(-2, keepdims=True) + self.prior["kind"][0, 0, 0][:, None])).sum(0))
            if name == "bsep":
                ending = normal(c[:, 0].sum(0) + T.bsep_prior * p[:, 0].mean(0))
            layout.rows[name] = (getattr(T, "sep" if name == "bsep" else name) * np.log(p)).reshape(-1, F).astype("f4")
        anyp = post[:, FIRST] + post[:, INNER]
        c = np.zeros((N_KINDS * 3, F), np.float32)
        scatter(seen.kind * 3, anyp * seen.own, c)
        scatter(seen.kind * 3 + 2 - seen.known, anyp * (1 - seen.own), c)
        c = c.reshape(N_KINDS, 3, F)
        layout.status = (T.status * np.log(normal(c + T.status_prior * self.lexicon.status))).astype("f4")

        arcs, p = lattice.arcs, lattice.chances
        f, g = arcs[:, FIELD], arcs[:, NEXT]
        size = np.arange(CAP + 1)
        c = np.bincount(np.minimum(arcs[:, END] - arcs[:, START], CAP) * F + f, p, (CAP + 1) * F).reshape(-1, F)
        c = c + T.length_kb * self.lengths / (self.lengths.sum(0) + 1)
        spread = normal(np.exp(-0.5 * (np.log(size[1:, None] / size[1:]) / 0.25) ** 2), 0)
        c = spread @ c[1:] + 2 * normal(size[1:, None] ** -1.5, 0)
        hazard = c / c[::-1].cumsum(0)[::-1]
        hazard[-1] = 0.15
        hazard[:, -1] = T.rest_stop
        hazard = np.concatenate([hazard[:1], hazard])
        layout.lengths = np.ascontiguousarray(T.length * np.log(np.stack([1 - hazard.T, hazard.T], -1)), "f4")

        n_ids = len(layout.gap_class)
        gap = seen.gap_ids[arcs[:, END] + seen.text[arcs[:, START]]]
        c = np.bincount((gap * F + f) * (F + 1) + g, p, n_ids * F * (F + 1)).reshape(n_ids, F, F + 1)
        moves = np.vstack([c.sum(0), np.append(post[seen.opens, FIRST].sum(0), 0)])
        steps = np.zeros((n_ids, F + 1, F + 1))
        steps[:, :F, :F] = T.sep * np.log(normal(c[:, :, :F] / ending[:, :, None] + T.bsep_prior, 0) * 0 + (c[:, :, :F] / ending[:, :, None] + T.bsep_prior) / (c[:, :, :F].sum(0) + T.bsep_prior))
        n_lines = seen.opens.sum() if len(p) else 0
        bits = arcs[:, USED, None] >> np.arange(F) & 1
        present = (p * (g == F)) @ bits
        fill = np.clip((present[:-1] + T.fill_kb * self.fill * (1 + n_lines / 100)) / (n_lines + T.fill_kb * (1 + n_lines / 100)), 0.01, T.fill_max)
        base = np.concatenate([np.sqrt(fill), [0.3, 1]])
        base = base * (1 - 0.9 * np.eye(F + 1))
        A = normal(moves + (T.trans_prior + 0.01 * n_lines) * normal(base, 1), 1)
        layout.transitions = np.delete(np.delete(A, F - 1, 0), F - 1, 1)
        steps += T.trans * np.log(A)
        steps[:, F - 1, F - 1] = -1e3
        layout.steps = steps.astype("f4")
        took = g[:, None] == np.arange(F)
        again = p @ (bits * took)
        expected = p @ (bits * A[f, :F])
        reuse = (again + T.reuse_prior * (T.reuse + 0.3 * np.append(self.repeats, 0))) / (expected + T.reuse_prior)
        entries = np.zeros((2, F + 1, F))
        entries[1] = np.log(np.minimum(reuse, 1))
        entries[0, :, :-1] = T.fill * np.log(fill / (1 - fill))
        entries[0, :, -1] = T.rest
        depth = bits.sum(1)
        c = np.bincount(depth * (F + 1) + g, p, (F + 1) ** 2).reshape(F + 1, F + 1)[:, :F].astype(float)
        c[0] += moves[F, :F]
        layout.sigma = 1.0 if settings.sigma is None else settings.sigma
        c = propagate(c, settings.kernel, layout.sigma)
        overall = normal(c.sum(0) + 1, 0)
        position = normal(c + 10 * overall, 1)
        layout.positions = position[:-1, :-1]
        entries += T.position * np.log(position / overall)
        layout.entries = entries.astype("f4")
        layout.openers = np.zeros(F, "f4")

    def list_words(self, counts, own):
        """counts: [t, 3, F] of the word's type"""
        c = np.maximum(counts - own, 0)
        a = c[:, FIRST] + c[:, INNER]
        n = a.sum(1, keepdims=True)
        damp = T.lword_cap / (T.lword_cap + n)
        return c, a, n, damp

    def word_scores(self, seen, layout, counts):
        a = counts[:, FIRST] + counts[:, INNER]
        n = a.sum(1, keepdims=True)
        damp = T.lword_cap / (T.lword_cap + n)
        share = layout.share[seen.kind]
        out = np.zeros_like(counts)
        out[:, :2] = (T.lword * np.log((a * damp / share + T.lword_prior) / (n * damp + T.lword_prior)))[:, None]
        a = a * damp
        for role in (FIRST, LAST):
            base = layout.role_share[seen.kind, role]
            rate = (counts[:, role] * damp + 2 * base) / (a + 2)
            rate = np.clip(rate, 1e-3, 1 - 1e-3)
            out[:, role] += T.lrole * np.log(rate / base)
            other = T.lrole * np.log((1 - rate) / (1 - base))
            if role == FIRST:
                out[:, INNER] += other
            else:
                out[1:, INNER] += other[:-1]
        return out

    def learn(self, batch, settings, lessons=None):
        from .decoder import Lattice
        texts = list(dict.fromkeys(batch.texts))
        if len(texts) > T.sample:
            texts = random.Random(0).sample(texts, T.sample)
        seen = self.read(texts)
        layout = Layout()
        inside = seen.obs.gaps
        keys, where, n = np.unique(inside[:, GAP_KEY], return_index=True, return_counts=True)
        top = np.sort(np.argsort(-n, kind="stable")[: min(N_IDS - N_GAPS, (n > 2).sum())])
        layout.gap_keys = keys[top]
        layout.gap_class = np.append(np.arange(N_GAPS), inside[where[top], GAP_CLASS])
        self.bind(seen, layout)
        share = np.bincount(seen.gap_ids, minlength=len(layout.gap_class)) + 1.0
        layout.gap_share = share / np.bincount(layout.gap_class, share)[layout.gap_class]
        post = np.zeros((seen.n, 3, self.F), np.float32)
        self.estimate(seen, layout, post, Lattice(None, np.zeros((0, 6), int), np.zeros(0)), settings)
        keys, ids, n = np.unique(seen.words.keys, return_inverse=True, return_counts=True)
        layout.word_keys = keys[:0]
        extra = None
        for round in range(T.rounds if seen.n else 0):
            lattice = self.run(seen, layout, extra)
            post = self.posterior(seen, lattice)
            self.estimate(seen, layout, post, lattice, settings)
            if round >= T.lword_from:
                counts = np.zeros((len(keys), 3 * self.F), np.float32)
                scatter(ids, post.reshape(seen.n, -1), counts)
                counts = counts.reshape(-1, 3, self.F)
                k = np.zeros((N_KINDS, 3 * self.F), np.float32)
                scatter(seen.kind, post.reshape(seen.n, -1), k)
                k = k.reshape(-1, 3, self.F)
                layout.share = normal(k[:, FIRST] + k[:, INNER] + 1, 1)
                layout.role_share = (k + 1) / (k[:, FIRST] + k[:, INNER] + 2)[:, None]
                extra = self.word_scores(seen, layout, np.maximum(counts[ids] - post, 0))
                layout.word_keys, layout.word_counts = keys[n > 1], (counts * (1 - 1 / n)[:, None, None])[n > 1].astype("f4")
        return layout

    def label(self, batch, layout):
        seen = self.read(list(batch.texts), batch.pins)
        self.bind(seen, layout)
        extra = None
        if len(layout.word_keys):
            at = np.minimum(np.searchsorted(layout.word_keys, seen.words.keys), len(layout.word_keys) - 1)
            extra = self.word_scores(seen, layout, layout.word_counts[at] * (layout.word_keys[at] == seen.words.keys)[:, None, None])
        lattice = self.run(seen, layout, extra)
        post = self.posterior(seen, lattice)
        best = (post[:, FIRST] + post[:, INNER]).argmax(1)
        a = np.flatnonzero(seen.opens | (best != np.roll(best, 1)))
        b = np.append(a[1:], seen.n)[: len(a)]
        w = seen.words
        shift = w.text_starts[seen.text[a]]
        f = best[a]
        score = np.clip(post[a, FIRST, f] * post[b - 1, LAST, f], 0, 1).astype(float)
        return Spans(np.searchsorted(a, w.offsets), w.starts[a] - shift, w.ends[b - 1] - shift, np.where(f == self.F - 1, -1, f), score, seen.opens[a])
