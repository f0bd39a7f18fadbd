"""What the components for lists have in common: fields from a KB, and their scores."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..core.knowledge import Knowledge
from ..core.results import Labelled
from ..errors import PPMError
from ..models.method import State
from ..spans import SPANS_KEY
from .component import KB_SETTINGS, Component
from .docs import write_fields
from .inputs import warn_of_losses
from .saving import keep_texts_private
from .scorer import SCORER, Scorer

COMMON_SETTINGS = {"spans_key": SPANS_KEY, "scorer": {"@scorers": SCORER}}
HOLDER_SETTINGS = {**KB_SETTINGS, "backing": True}
SCORE_WEIGHTS: dict[str, float | None] = {
    f"spans_{SPANS_KEY}_{name}": weight for name, weight in {"f": 1.0, "p": 0.0, "r": 0.0}.items()
}


class Stage(Component[Labelled]):
    """A component that writes the fields of a list's lines to `doc.spans[spans_key]`."""

    knowledge: Knowledge

    def __init__(self, nlp: Language, name: str, spans_key: str, scorer: Scorer | None) -> None:
        super().__init__(nlp, name, spans_key)
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.knowledge.is_empty else self.knowledge.labels

    def set_annotations(self, docs: Sequence[Doc], labelled: Labelled) -> None:
        write_fields(docs, labelled, self.spans_key)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return super().score(examples, **{"spans_key": self.spans_key, **kwargs})


class KBHolder(Stage):
    """A stage that owns the KB."""

    def add_kb(self, source: Any, columns: Any = None) -> None:
        """Add a path, a starter's name, records or `{field: values}`. Fields merge by name."""
        warn_of_losses(self.knowledge.add_kb(source, columns))

    def to_state(self) -> State:
        return {**super().to_state(), "knowledge": self.knowledge.to_state()}

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.knowledge.load_state(state["knowledge"])

    def _initialize_kb(self, kb: Any, columns: Any) -> None:
        keep_texts_private(self.nlp)  # the config may have loaded a vocabulary by now
        if kb is not None:
            self.knowledge.clear()
            self.add_kb(kb, columns)


def find_knowledge(stage: Stage, blocker: str) -> Knowledge:
    """The blocker may be disabled, or added after the stage that asks."""
    with suppress(KeyError):
        if isinstance(component := stage.nlp.get_pipe(blocker), KBHolder):
            return component.knowledge
    raise PPMError(
        f"{stage.name} finds no component {blocker!r} to take the KB from: add ppm_blocker before "
        "it, or give that component's name as its setting `blocker`."
    )
