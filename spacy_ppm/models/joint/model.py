"""The model of one KB: read texts, decode them under a layout, and count what was found."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from ...formats import Rule, find
from ...kb import Field
from ...spans import Spans
from ...words import Words, join, scan
from ..method import Batch, State
from .X import X
from ...formats.phrasing import written_values
from ...formats.strays import find_links, find_numbering
from .decoder import END, FIELD, FIRST, INNER, LAST, START, Lattice, decode, marginals
from .evidence import Hint, apply_pins, weigh
from .grammar import count_grammar, count_lengths, repeat_limits
from .layout import JointLayout
from .lexicon import ELSEWHERE, OWN, UNKNOWN, Lexicon, build_lexicon
from .lookup import Lookup, sum_rows
from .observations import GAP, IS_LAST, KIND, LINE_BREAKS, N_KINDS, POSITION, is_tight, observe
from .style import Tables, count_style, style_of_kb
from .weights import Weights

_STYLE_SAMPLE = 1000  # values a field
_FEW_VALUES = 20  # a field with fewer is known mostly by its rule
_RULE_ALONE = 5.0  # nats for a match, and against a word outside one, where that is all there is
_NUMBERED = 12.0  # nats for a record break before a list number, and against one after it
_NO_BREAKS = np.zeros(0, np.float32)


class Reading(NamedTuple):
    """A batch of texts, with all that no layout changes."""

    words: Words
    seen: np.ndarray
    hints: list[Hint]
    numbers: np.ndarray  # in running text, the words that number a record
    pins: Spans | None


class Decoding(NamedTuple):
    scores: np.ndarray
    own: np.ndarray
    lattice: Lattice


@dataclass(frozen=True)
class Model:
    """Arrays over fields have one more at the end, for words in no field."""

    labels: tuple[str, ...]
    lexicon: Lexicon
    prior: Tables
    searches: tuple[tuple[Rule, int, float], ...]  # a rule, its field and the score of a match
    weights: Weights

    @classmethod
    def build(
        cls, fields: Mapping[str, Field], rules: Mapping[str, Sequence[Rule]], weights: Weights
    ) -> "Model":
        fields = {name: fields.get(name, Field()) for name in {**fields, **rules}}
        values = [written_values(name, fields, rules.get(name, ())) for name in fields]
        lexicon, novelty = build_lexicon(values, weights)
        leaning = np.zeros((3, len(fields) + 1))
        leaning[:LAST, -1] = weights.rest_word
        searches = []
        for number, (name, field) in enumerate(fields.items()):
            alone = _RULE_ALONE * max(1 - len(field.values) / _FEW_VALUES, 0) ** 4
            for rule in rules.get(name, ()):
                # A rule for any number says no more than the field's own values do.
                if score := alone + weights.rule * (bool(rule.cues) or not rule.broad):
                    searches.append((rule, number, score + alone))
                    leaning[:LAST, number] = -alone
        prior = _style_of_values(values) | {
            "novelty": novelty,
            "leaning": leaning,
            "fill": np.array([*(f.fill if f.values else 0.3 for f in fields.values()), 0.1]),
            "repeats": np.array([*(field.repeats for field in fields.values()), 1]),
        }
        return cls(tuple(fields), lexicon, prior, tuple(searches), weights)

    def to_state(self) -> State:
        searches = [(asdict(rule), field, score) for rule, field, score in self.searches]
        return vars(self) | {"searches": searches, "weights": asdict(self.weights)}

    @classmethod
    def from_state(cls, state: State) -> "Model":
        words, pairs, spelling = state["lexicon"]
        searches = tuple(
            (Rule(**{k: tuple(v) if isinstance(v, list) else v for k, v in rule.items()}), *rest)
            for rule, *rest in state["searches"]
        )
        lexicon = Lexicon(Lookup(*words), Lookup(*pairs), spelling)
        weights = Weights(**state["weights"])
        return cls(tuple(state["labels"]), lexicon, state["prior"], searches, weights)

    def read(self, batch: Batch, bonds: Lookup, split: bool) -> Reading:
        words, text = scan(batch.texts), join(batch.texts)
        numbering = find_numbering(text, split)
        hints = [Hint(find(rule, text), field, score) for rule, field, score in self.searches]
        rest, links = len(self.labels), find_links(text)
        if len(links):
            # A link stays out of every field but one whose rule matches it.
            hints += [
                Hint(links[np.isin(links[:, 1], hint.found[:, 1])], hint.field, self.weights.stray)
                for hint in hints
            ]
        hints += Hint(links, rest, self.weights.stray), Hint(numbering, rest, self.weights.stray)
        numbers = np.searchsorted(words.starts, numbering[:, 0]) if split else numbering[:0, 0]
        hints = [hint for hint in hints if len(hint.found)]
        return Reading(words, observe(words, bonds), hints, numbers, batch.pins)

    def decode(
        self,
        reading: Reading,
        layout: JointLayout,
        heat: float = 1.0,
        extra: np.ndarray | None = None,
    ) -> Decoding:
        """The words' scores are raised by `extra` and then multiplied by `heat`."""
        words, seen, hints, numbers, pins = reading
        scores, own = weigh(words, seen, self.lexicon, layout.learned, hints)
        if extra is not None:
            scores += extra
        if heat != 1:
            scores *= heat
        if pins is not None:
            apply_pins(scores, words, pins)
        gaps, breaks = seen[:, GAP].copy(), _NO_BREAKS
        if len(layout.breaks):
            breaks = (layout.breaks[seen[:, LINE_BREAKS]] - X.tight * is_tight(gaps)).astype(np.float32)
            breaks[numbers] += _NUMBERED
            breaks[numbers[numbers + 1 < len(breaks)] + 1] -= _NUMBERED
        beam, margin = self.weights.beam, self.weights.margin
        return Decoding(scores, own, decode(words.offsets, scores, gaps, breaks, layout.grammar, beam, margin))

    def roles(self, lattice: Lattice, n_words: int) -> np.ndarray:
        """The chance of each [role, word, field], with the role ANY after the other three."""
        arcs, chances = lattice
        n_fields = len(self.labels) + 1
        roles = np.zeros((4, n_words, n_fields), np.float32)
        np.add.at(roles[FIRST].ravel(), arcs[:, START] * n_fields + arcs[:, FIELD], chances.astype(np.float32))
        np.add.at(roles[LAST].ravel(), (arcs[:, END] - 1) * n_fields + arcs[:, FIELD], chances.astype(np.float32))
        roles[-1] = marginals(lattice, n_words, n_fields)[:, :-1]
        np.maximum(roles[-1] - roles[FIRST], 0, out=roles[INNER])
        return roles

    def count(
        self, seen: np.ndarray, own: np.ndarray, lattice: Lattice, roles: np.ndarray, split: bool
    ) -> Tables:
        """All that a layout is fitted to. Counts of different texts can be added."""
        n_fields = roles.shape[2]
        in_own = roles[-1] * (own[:, None] >> np.arange(n_fields) & 1).astype(np.float32)
        places = 3 * seen[:, KIND].astype(int)
        novelty = sum_rows(places + OWN, in_own, 3 * N_KINDS)
        novelty += sum_rows(places + np.where(own, ELSEWHERE, UNKNOWN), roles[-1] - in_own, 3 * N_KINDS)
        may_repeat = repeat_limits(self.prior["repeats"], self.weights)
        return {
            **count_style(seen, roles),
            **count_grammar(lattice, seen, own, may_repeat, split),
            "novelty": novelty.reshape(N_KINDS, 3, n_fields),
            "leaning": np.zeros((3, n_fields)),
        }


def _style_of_values(fields: Sequence[Counter[str]]) -> Tables:
    """The KB's values are spans whose labels are known."""
    rng = random.Random(0)
    samples = [
        rng.choices(list(values), list(values.values()), k=_STYLE_SAMPLE) if len(values) > _STYLE_SAMPLE else list(values)
        for values in fields
    ]
    times = np.array([1 if len(values) > _STYLE_SAMPLE else values[v] for values, sample in zip(fields, samples, strict=True) for v in sample])
    words = scan([value for sample in samples for value in sample])
    seen, sizes = observe(words), np.diff(words.offsets)
    owners = np.repeat(np.arange(len(fields)), [len(sample) for sample in samples])
    anywhere = np.repeat(np.eye(len(fields) + 1)[owners] * times[:, None], sizes, axis=0)
    is_first, is_last = seen[:, POSITION, None] == 0, seen[:, IS_LAST, None]
    roles = np.array([anywhere * is_first, anywhere * ~is_first, anywhere * is_last, anywhere])
    lengths = count_lengths(sizes, owners, times, len(fields) + 1)
    return style_of_kb(count_style(seen, roles)) | {"lengths": lengths}
