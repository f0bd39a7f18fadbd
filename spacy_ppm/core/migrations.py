"""Bring the state of a component that an earlier version saved up to the present format."""

import numpy as np

from ..models.method import State


def _from_format_1(state: State) -> None:
    """The joint method has more tables. Each starts empty, and so changes nothing."""
    if knowledge := state.get("knowledge"):
        knowledge["backing"] = True  # it counts from the next change to the KB
        knowledge["vouched"] = []
        if tables := knowledge["built"].get("tables"):
            tables["hosts"], tables["prior"]["order"] = [], np.zeros(0, np.int64)
    labeller = state.get("labeller", {})
    if (fitted := labeller.get("fitted")) and "bonds" in fitted["layout"]:
        fitted["layout"]["labels"] = fitted["labels"]
        fitted["layout"]["counts"]["forms"] = np.zeros((3, 3))
    if (lessons := labeller.get("lessons")) and "words" in lessons:
        lessons["traits"] = [array[:0] for array in lessons["words"]]
        lessons["counts"]["forms"] = np.zeros((3, 3))


# Each changes a state of its format, in place, into one of the next.
MIGRATIONS = {1: _from_format_1}
