"""What the components ask of a method, `joint` or `published`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..spans import Spans

# Plain data that msgpack can hold: numbers, strings, arrays, and lists and dicts of them.
State = dict[str, Any]
# The part of the lessons that could give away a corrected line. It is left out of a saved model.
UNSAVED = "unsaved"
EVIDENCE = ("sequence", "position")


@dataclass(frozen=True)
class Settings:
    """How a layout is learned."""

    kernel: str = "gaussian"
    sigma: float | None = None  # None: chosen from the list
    evidence: tuple[str, ...] = EVIDENCE
    split: bool = False  # a text holds many records


class Batch(NamedTuple):
    texts: Sequence[str]
    # Spans that are known to be right. NO_FIELD pins words to no field.
    pins: Spans | None = None
    # The matcher's spans, where it ran as a stage of its own.
    matched: Spans | None = None


class Layout(Protocol):
    """What a method has learned from one list."""

    def to_state(self) -> State: ...

    def summary(self) -> State:
        """For people: `{"sigma", "transitions", "positions"}`.

        `transitions[f][g]` is p(g | f), where the last row is the start of a record and the last
        column its end. `positions[i][f]` is p(f | position i).
        """


class Method(Protocol):
    """Built as `Method(fields, rules)`: the KB's fields and the format rules of each."""

    labels: tuple[str, ...]

    def learn(self, batch: Batch, settings: Settings, lessons: State | None = None) -> Layout:
        """The layout of a list. An empty batch gives what the KB and the lessons tell alone."""

    def label(self, batch: Batch, layout: Layout) -> Spans:
        """Spans from a word's start to a word's end. Each text's depend on that text alone."""

    def study(
        self, examples: Batch, lessons: State | None = None, layout: State | None = None
    ) -> State:
        """Add what corrected lines teach to `lessons`. The pins are their whole labelling.

        Lessons name their fields, so they outlive changes to the KB, and they hold no line.
        `layout` is the saved one that they are to correct, if any.
        """

    def layout_from_state(
        self, state: State, settings: Settings, lessons: State | None = None
    ) -> Layout:
        """A saved layout, which may follow lessons that came after it."""
