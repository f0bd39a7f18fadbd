"""What has been learned from one list, and the step from counts to it."""

from typing import Any, NamedTuple

import numpy as np

from ..method import Settings, State
from .X import X
from .choice import fit_telltales
from .decoder import FIRST, INNER, Grammar
from .evidence import Learned
from .grammar import fit_grammar
from .lookup import Lookup
from .positions import fit_positions
from .smoothing import normalize, tether
from .style import Tables, stack, style_of_list
from .weights import Weights


class JointLayout(NamedTuple):
    learned: Learned
    grammar: Grammar
    bonds: Lookup
    breaks: np.ndarray  # the score of a record break by its line breaks; empty for a list of lines
    telltales: np.ndarray
    shown: State  # for people

    def to_state(self) -> State:
        return self._asdict()

    @classmethod
    def from_state(cls, state: State) -> "JointLayout":
        style, novelty, words = state["learned"]
        nested: dict[str, Any] = {
            "learned": Learned(style, novelty, Lookup(*words)),
            "grammar": Grammar(*state["grammar"]),
            "bonds": Lookup(*state["bonds"]),
        }
        return cls(**state | nested)

    def summary(self) -> State:
        return self.shown


def fit_layout(
    prior: Tables, counts: Tables, words: Lookup, bonds: Lookup, weights: Weights, settings: Settings
) -> JointLayout:
    """`prior` is what the KB tells. `counts["leaning"]` is added to the scores as it is."""
    style = style_of_list(prior, counts, weights)
    scores = {name: getattr(weights, name) * np.log(table) for name, table in style.items()}
    sigma, positions, ratio = fit_positions(counts["position"], settings)
    # In running text, a word's place in its record is not known beforehand.
    has_positions = "position" in settings.evidence and not settings.split
    scores["position"] = weights.position * has_positions * np.log(ratio)
    scores["kind"] += (prior["leaning"] + counts["leaning"])[[FIRST, INNER], None]

    novelty = normalize(counts["novelty"] + X.status_prior * prior["novelty"])
    novelty = weights.novelty * np.log(tether(novelty, prior["novelty"], weights.drift))

    ends = counts["end_gap"][:, 0].sum(0) + X.bsep_prior * style["end_gap"][:, 0].mean(0)
    grammar, transitions, breaks = fit_grammar(prior, counts, normalize(ends), weights, settings)
    rest = len(grammar.reuse) - 1
    reached = counts["position"].sum((0, 2)) > 0
    shown = {
        "sigma": sigma if has_positions else None,
        "transitions": np.delete(np.delete(transitions, rest, 0), rest, 1).tolist(),
        "positions": positions[reached & has_positions, :rest].tolist(),
    }
    return JointLayout(
        Learned(stack(scores), novelty.astype(np.float32), words),
        grammar,
        bonds,
        breaks[: 3 * settings.split],
        fit_telltales(np.zeros(rest), 0, prior["fill"][:rest]),
        shown,
    )
