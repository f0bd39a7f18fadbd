"""The model of one KB: read texts, decode them under a layout, and count what was found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from ...formats import Rule, find
from ...formats.phrasing import written_values
from ...formats.strays import find_links, find_numbering
from ...kb import Field
from ...spans import NO_FIELD, Spans
from ...words import Words, join, scan
from ..method import Batch, Settings, State
from .choice import Decoding
from .cuts import break_odds
from .decoder import ANY, END, FIELD, FIRST, INNER, LAST, START, Lattice, decode, marginals
from .evidence import Hint, WordScores, apply_pins, weigh
from .grammar import count_grammar, count_lengths, repeat_limits
from .layout import Findings, JointLayout, fit_layout
from .lessons import Lessons
from .lexicon import ELSEWHERE, OWN, UNKNOWN, Lexicon, build_lexicon
from .lookup import Lookup, sum_rows
from .observations import GROUP, IS_LAST, KIND, LINE_BREAKS, N_KINDS, NUMERAL, POSITION, observe
from .prose import count_telltales
from .style import Tables, count_style, style_of_kb
from .traits import add_traits, find_traits
from .weights import Weights

_STYLE_SAMPLE = 2000  # values a field
_MANY_VALUES = 200  # enough to stand in for a learnable rule
_RULE_ALONE = 5.0  # nats for a match, and against a word outside one, where that is all there is
_LOOKALIKE = -8.0  # nats for a word of what only passes for a match
_NO_BREAKS = np.zeros(0, np.float32)


class Reading(NamedTuple):
    """A batch of texts, with all that no layout changes."""

    words: Words
    seen: np.ndarray
    hints: list[Hint]
    odds: np.ndarray  # of a record break before each word; empty for a list of lines
    pins: Spans | None


@dataclass(frozen=True)
class Model:
    """Arrays over fields have one more at the end, for words in no field."""

    labels: tuple[str, ...]
    # The last fields are hidden. Each has here the field that its words are given, or NO_FIELD.
    hosts: tuple[int, ...]
    lexicon: Lexicon
    prior: Tables
    searches: tuple[tuple[Rule, int, float], ...]  # a rule, its field and the score of a match
    weights: Weights

    @classmethod
    def build(
        cls,
        fields: Mapping[str, Field],
        rules: Mapping[str, Sequence[Rule]],
        weights: Weights,
        hidden: Mapping[str, str | None],
        order: Sequence[str],
    ) -> "Model":
        labels = (*(name for name in {**fields, **rules} if name not in hidden), *hidden)
        hosts = tuple(labels.index(host) if host else NO_FIELD for host in hidden.values())
        fields = {name: fields.get(name, Field()) for name in labels}
        values = [written_values(name, fields, rules.get(name, ())) for name in fields]
        lexicon, novelty = build_lexicon(values, weights)
        # Added to the score of every word, by role and field.
        leaning = np.zeros((3, len(fields) + 1))
        leaning[:LAST, -1] = weights.rest_word
        searches = []
        for number, (name, field) in enumerate(fields.items()):
            n_values = field.values.total()
            alone = _RULE_ALONE / (1 + n_values)
            for rule in rules.get(name, ()):
                # A rule for any number says no more than a single value does.
                enough = (
                    1 if rule.broad and not rule.cues else _MANY_VALUES if rule.learnable else inf
                )
                if n_values < enough:
                    searches.append((rule, number, weights.rule + 2 * alone))
                    leaning[:LAST, number] = -alone
                if rule.lookalikes:
                    searches.append((Rule(rule.lookalikes, starts=rule.starts), number, _LOOKALIKE))
        prior = _style_of_values(values) | {
            "novelty": novelty,
            "leaning": leaning,
            "order": np.array([labels.index(name) for name in order if name in labels], np.int64),
            "fill": np.array([*(f.fill if f.values else 0.3 for f in fields.values()), 0.1]),
            "repeats": np.array([*(field.repeats for field in fields.values()), 1]),
        }
        return cls(labels, hosts, lexicon, prior, tuple(searches), weights)

    @property
    def shown(self) -> tuple[str, ...]:
        return self.labels[: len(self.labels) - len(self.hosts)]

    def to_state(self) -> State:
        searches = [(asdict(rule), field, score) for rule, field, score in self.searches]
        return vars(self) | {"searches": searches, "weights": asdict(self.weights)}

    @classmethod
    def from_state(cls, state: State) -> "Model":
        words, pairs, spelling = state["lexicon"]
        searches = tuple((_rule(rule), field, score) for rule, field, score in state["searches"])
        lexicon = Lexicon(Lookup(*words), Lookup(*pairs), spelling)
        weights = Weights(**state["weights"])
        labels, hosts = tuple(state["labels"]), tuple(state["hosts"])
        return cls(labels, hosts, lexicon, state["prior"], searches, weights)

    def fit(self, findings: Findings, lessons: Lessons, settings: Settings) -> JointLayout:
        return fit_layout(self.prior, self.hosts, findings, lessons, self.weights, settings)

    def read(self, batch: Batch, bonds: Lookup, split: bool) -> Reading:
        words, text = scan(batch.texts), join(batch.texts)
        numbering = find_numbering(text, split)
        hints = [Hint(find(rule, text), field, score) for rule, field, score in self.searches]
        rest, links = len(self.labels), find_links(text)
        if len(links):
            # A link stays out of every field but one whose rule matches it.
            for found, field, _ in [hint for hint in hints if hint.score > 0]:
                claimed = links[np.isin(links[:, 1], found[:, 1])]
                hints.append(Hint(claimed, field, 2 * self.weights.link))
            hints.append(Hint(links, rest, self.weights.link))
        if len(numbering):
            hints.append(Hint(numbering, rest, self.weights.numbering))
        seen = observe(words, bonds)
        odds = break_odds(words, seen, numbering) if split else _NO_BREAKS
        return Reading(words, seen, hints, odds, batch.pins)

    def decode(
        self,
        reading: Reading,
        layout: JointLayout,
        heat: float = 1.0,
        extra: np.ndarray | None = None,
    ) -> Decoding:
        """The words' scores are raised by `extra` and then multiplied by `heat`."""
        words, seen, hints, odds, pins = reading
        scores, own = weigh(words, seen, self.lexicon, layout.learned, hints)
        if len(layout.traits.rows):
            add_traits(scores, find_traits(words, seen, self.lexicon, self.labels), layout.traits)
        if extra is not None:
            scores += extra
        if heat != 1:
            scores *= heat
        if pins is not None:
            apply_pins(scores, words, pins, self.hosts)
        breaks = _NO_BREAKS
        if len(layout.breaks):
            breaks = (layout.breaks[seen[:, LINE_BREAKS]] + odds).astype(np.float32)
        beam, margin = self.weights.beam, self.weights.margin
        return Decoding(
            scores, own, decode(words.offsets, scores, seen, breaks, layout.grammar, beam, margin)
        )

    def roles(self, lattice: Lattice, n_words: int) -> np.ndarray:
        """The chance of each [role, word, field]."""
        arcs, chances = lattice.arcs, lattice.chances.astype(np.float32)
        n_fields = len(self.labels) + 1
        roles = np.zeros((4, n_words, n_fields), np.float32)
        for role, at in (FIRST, arcs[:, START]), (LAST, arcs[:, END] - 1):
            np.add.at(roles[role].ravel(), at * n_fields + arcs[:, FIELD], chances)
        roles[ANY] = marginals(lattice, n_words, n_fields)[:, :-1]
        np.maximum(roles[ANY] - roles[FIRST], 0, out=roles[INNER])
        return roles

    def no_findings(self) -> Findings:
        nothing = Lattice(np.zeros((0, 6), np.int64), np.zeros(0))
        seen, own = observe(scan([])), np.zeros(0, np.int64)
        counts = self.count(seen, own, nothing, self.roles(nothing, 0), split=False)
        words = WordScores(np.zeros(0, np.int64), np.zeros((0, 3, len(self.labels) + 1)))
        return Findings(self.labels, counts, words, words.keys)

    def count(
        self, seen: np.ndarray, own: np.ndarray, lattice: Lattice, roles: np.ndarray, split: bool
    ) -> Tables:
        """All that a layout is fitted to. Counts of different texts can be added."""
        n_fields = roles.shape[2]
        in_own = roles[ANY] * (own[:, None] >> np.arange(n_fields) & 1).astype(np.float32)
        places = 3 * seen[:, KIND].astype(int)
        novelty = sum_rows(places + OWN, in_own, 3 * N_KINDS)
        novelty += sum_rows(
            places + np.where(own, ELSEWHERE, UNKNOWN), roles[ANY] - in_own, 3 * N_KINDS
        )
        may_repeat = repeat_limits(self.prior["repeats"], self.weights)
        return {
            **count_style(seen, roles),
            **count_grammar(lattice, seen, own, may_repeat, split),
            "novelty": novelty.reshape(N_KINDS, 3, n_fields),
            "mistaken": np.zeros((n_fields, n_fields)),  # only corrections can show this
            **count_telltales(seen[:0], own[:0], Spans.from_rows([]), np.zeros(0, bool), n_fields),
        }


def _rule(state: State) -> Rule:
    hashable: State = {k: tuple(v) if isinstance(v, list) else v for k, v in state.items()}
    return Rule(**hashable)


def _style_of_values(fields: Sequence[Mapping[str, float]]) -> Tables:
    """The KB's values are spans whose labels are known."""
    samples = [list(islice(v.items(), 0, None, len(v) // _STYLE_SAMPLE + 1)) for v in fields]
    words = scan([value for sample in samples for value, _ in sample])
    times = np.array([weight for sample in samples for _, weight in sample])
    owners = np.repeat(np.arange(len(fields)), list(map(len, samples)))
    seen, sizes = observe(words), np.diff(words.offsets)
    anywhere = np.repeat((np.eye(len(fields) + 1)[owners] * times[:, None]).astype("f4"), sizes, 0)
    is_first, is_last = seen[:, POSITION, None] == 0, seen[:, IS_LAST, None]
    roles = np.array([anywhere * is_first, anywhere * ~is_first, anywhere * is_last, anywhere])
    lengths = count_lengths(sizes, owners, times, len(fields) + 1)
    numbers = np.diff(np.append(0, np.cumsum(seen[:, GROUP] == NUMERAL))[words.offsets])
    without = np.bincount(owners, times * (numbers == 0), len(fields) + 1)
    no_number = (without + 1) / (lengths.sum(0) + 2) + 0.005
    return style_of_kb(count_style(seen, roles)) | {"lengths": lengths, "no_number": no_number}
