"""What has been learned from one list, and the step from counts to it."""

from typing import NamedTuple

import numpy as np

from ...spans import Spans
from ..method import Settings, State
from .choice import Judge, fit_telltales
from .decoder import FIRST, INNER, Grammar
from .evidence import Learned, WordScores
from .grammar import fit_grammar
from .lexicon import OWN
from .lookup import Lookup
from .observations import WORD
from .positions import fit_positions
from .smoothing import normalize, tether
from .style import Tables, stack, style_of_list
from .weights import Weights

_NOVELTY_PRIOR = 75  # words
_MOST_COVERAGE = 1.1


class JointLayout(NamedTuple):
    learned: Learned
    grammar: Grammar
    bonds: Lookup
    breaks: np.ndarray  # the score of a record break by its line breaks; empty for a list of lines
    judge: Judge
    shown: State  # for people

    def with_words(self, words: WordScores) -> "JointLayout":
        return self._replace(learned=self.learned._replace(words=words.lookup()))

    def summary(self) -> State:
        return self.shown

    def to_state(self) -> State:
        return self._asdict()

    @classmethod
    def from_state(cls, state: State) -> "JointLayout":
        style, novelty, trust, words = state["learned"]
        learned = Learned(style, novelty, trust, Lookup(*words))
        grammar, bonds = Grammar(*state["grammar"]), Lookup(*state["bonds"])
        return cls(learned, grammar, bonds, state["breaks"], Judge(*state["judge"]), state["shown"])


def fit_layout(
    prior: Tables,
    counts: Tables,
    words: WordScores,
    bonds: Lookup,
    weights: Weights,
    settings: Settings,
) -> JointLayout:
    """`prior` is what the KB tells, and `counts` what the list does."""
    style = style_of_list(prior, counts, weights.drift)
    scores = {name: getattr(weights, name) * np.log(table) for name, table in style.items()}
    scores["kind"] += (prior["leaning"] + counts["leaning"])[[FIRST, INNER], None]
    sigma, positions, ratio = fit_positions(counts["position"], settings)
    # In running text, a word's place in its record is not known beforehand.
    has_positions = "position" in settings.evidence and not settings.split
    scores["position"] = weights.position * has_positions * np.log(ratio)

    novelty = normalize(counts["novelty"] + _NOVELTY_PRIOR * prior["novelty"])
    novelty = weights.novelty * np.log(tether(novelty, prior["novelty"], weights.drift))
    trust = _coverage(prior["novelty"], counts["novelty"]) ** weights.coverage
    learned = Learned(stack(scores), novelty.astype(np.float32), trust, words.lookup())

    ends = counts["end_gap"][:, 0].sum(0) + style["end_gap"][:, 0].sum(0)
    grammar, transitions, fill, breaks = fit_grammar(
        prior, counts, normalize(ends), weights, settings
    )
    rest = len(fill) - 1
    neighbours = np.log(transitions * np.append(fill, 1)[:, None] + 0.003)
    telltales = fit_telltales(Spans.from_rows([]), np.zeros(0, bool), fill[:rest])
    reached = counts["position"].sum((0, 2)) > 0
    shown = {
        "sigma": sigma if has_positions else None,
        "transitions": np.delete(np.delete(transitions, rest, 0), rest, 1).tolist(),
        "positions": positions[reached & has_positions, :rest].tolist(),
    }
    breaks = breaks if settings.split else breaks[:0]
    return JointLayout(learned, grammar, bonds, breaks, Judge(neighbours, telltales), shown)


def _coverage(in_kb: np.ndarray, in_list: np.ndarray) -> float:
    """How many of the list's words the KB has, against how many it would of values like its own."""
    found = in_list[WORD, :, :-1]
    expected = found.sum(0) @ normalize(in_kb)[WORD, OWN, :-1]
    return float(min((found[OWN].sum() + 20) / (expected + 20), _MOST_COVERAGE))
