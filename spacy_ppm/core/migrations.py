"""Bring the state of a component that an earlier version saved up to the present format."""

from ..models.method import State


def _from_format_1(state: State) -> None:
    """The joint method gained hidden fields, and corrections the traits of words."""
    if knowledge := state.get("knowledge"):
        knowledge["backing"] = True  # it counts from the next change to the KB
        if tables := knowledge["built"].get("tables"):
            tables["hosts"] = []
    labeller = state.get("labeller", {})
    if (fitted := labeller.get("fitted")) and "bonds" in fitted["layout"]:
        fitted["layout"]["labels"] = fitted["labels"]
    if (lessons := labeller.get("lessons")) and "words" in lessons:
        lessons["traits"] = [array[:0] for array in lessons["words"]]


# Each changes a state of its format, in place, into one of the next.
MIGRATIONS = {1: _from_format_1}
