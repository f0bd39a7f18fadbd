"""What has been learned from one list, and the step from counts to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...spans import NO_FIELD
from ..method import Settings, State
from .choice import Judge, fit_judge
from .cuts import Anchor, favour_anchor
from .decoder import FIRST, INNER, Grammar
from .evidence import Learned, WordScores
from .field_order import FieldOrder
from .grammar import fit_grammar
from .lessons import Lessons
from .lexicon import OWN
from .lookup import Lookup
from .observations import WORD
from .positions import fit_positions
from .smoothing import normalize, tether
from .style import Tables, stack, style_of_list
from .weights import Weights

_NOVELTY_PRIOR = 75  # words
_MOST_COVERAGE = 1.1


class Findings(NamedTuple):
    """What a list has shown, from which a layout is fitted. It is all that gets saved of one."""

    labels: tuple[str, ...]
    counts: Tables
    words: WordScores
    bonds: np.ndarray  # the keys of pairs of words
    anchor: Anchor | None = None

    def to_state(self) -> State:
        return self._asdict() | {"words": (self.words.keys, self.words.scores)}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Findings":
        """More values for the KB may have changed its hidden fields since."""
        order = FieldOrder(state["labels"], labels)
        anchor = state["anchor"] and Anchor(*state["anchor"])
        if anchor and anchor.field >= 0:
            field = order.place_of(anchor.field)
            anchor = None if field is None else anchor._replace(field=field)
        counts, words = order.counts(state["counts"]), order.words(*state["words"])
        return cls(labels, counts, words, state["bonds"], anchor)


class JointLayout(NamedTuple):
    findings: Findings
    learned: Learned
    traits: Lookup  # the scores of sorts of words, which only corrections give
    grammar: Grammar
    bonds: Lookup
    breaks: np.ndarray  # the score of a record break by its line breaks; empty for a list of lines
    judge: Judge
    renames: np.ndarray  # the field that each field's words are given; empty if all keep theirs
    shown: State  # for people

    def summary(self) -> State:
        return self.shown

    def to_state(self) -> State:
        return self.findings.to_state()


def fit_layout(
    prior: Tables,
    hosts: Sequence[int],
    findings: Findings,
    lessons: Lessons,
    weights: Weights,
    settings: Settings,
) -> JointLayout:
    """`prior` is what the KB tells, and `findings` what the list does."""
    counts, words = lessons.added_to(findings.counts), findings.words + lessons.words
    prior = lessons.revise(prior)
    style = style_of_list(prior, counts, weights.drift)
    scores = {name: getattr(weights, name) * np.log(table) for name, table in style.items()}
    scores["kind"] += prior["leaning"][[FIRST, INNER], None]
    sigma, positions, ratio = fit_positions(counts["position"], settings)
    # In running text, a word's place in its record is not known beforehand.
    has_positions = "position" in settings.evidence and not settings.split
    scores["position"] = weights.position * has_positions * np.log(ratio)

    novelty = normalize(counts["novelty"] + _NOVELTY_PRIOR * prior["novelty"])
    novelty = weights.novelty * np.log(tether(novelty, prior["novelty"], weights.drift))
    coverage = _coverage(prior["novelty"], counts["novelty"])
    trust = coverage**weights.coverage
    learned = Learned(stack(scores), novelty.astype(np.float32), trust, words.lookup())

    ends = counts["end_gap"][:, 0].sum(0) + style["end_gap"][:, 0].sum(0)
    grammar, transitions, fill, breaks = fit_grammar(
        prior, counts, normalize(ends), weights, settings
    )
    n_shown = len(fill) - 1 - len(hosts)
    visible = [*range(n_shown), len(fill)]
    judge = fit_judge(transitions, fill, findings.counts, coverage)
    reached = counts["position"].sum((0, 2)) > 0
    shown = {
        "sigma": sigma if has_positions else None,
        "transitions": transitions[np.ix_(visible, visible)].tolist(),
        "positions": positions[reached & has_positions, :n_shown].tolist(),
    }
    if findings.anchor:
        favour_anchor(grammar, breaks, findings.anchor)
    breaks = breaks if settings.split else breaks[:0]
    bonds = Lookup.of_keys(findings.bonds)
    renames = _renames(n_shown, hosts, lessons.renames())
    traits = lessons.traits.lookup()
    return JointLayout(findings, learned, traits, grammar, bonds, breaks, judge, renames, shown)


def _renames(n_shown: int, hosts: Sequence[int], corrected: Mapping[int, int]) -> np.ndarray:
    """For hidden fields, and those that corrections call by another name."""
    if not hosts and not corrected:
        return np.zeros(0, np.int64)
    homes = [*range(n_shown), *hosts, NO_FIELD]  # NO_FIELD counts from the end
    return np.array([homes[corrected.get(field, field)] for field in range(len(homes))], np.int64)


def _coverage(in_kb: np.ndarray, in_list: np.ndarray) -> float:
    """How many of the list's words the KB has, against how many it would of values like its own."""
    found = in_list[WORD, :, :-1]
    expected = found.sum(0) @ normalize(in_kb)[WORD, OWN, :-1]
    return float(min((found[OWN].sum() + 20) / (expected + 20), _MOST_COVERAGE))
