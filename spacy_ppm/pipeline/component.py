"""What all our components have in common: the stream of Docs, scoring and the serializers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..core.knowledge import Knowledge
from ..core.results import Labelled
from ..core.saving import pack, unpack
from ..core.windows import Window, cut
from ..errors import PPMError
from ..models.method import State
from ..spans import SPANS_KEY
from .docs import read_line, write_fields
from .garbage import rare_collections
from .inputs import warn_of_losses
from .saving import keep_texts_private
from .scorer import SCORER, Scorer

Self = TypeVar("Self", bound="Component")

COMMON_SETTINGS = {"spans_key": SPANS_KEY, "scorer": {"@scorers": SCORER}}
KB_SETTINGS: dict[str, Any] = {"method": "joint", "formats": {}}
SCORE_WEIGHTS: dict[str, float | None] = {
    f"spans_{SPANS_KEY}_{name}": weight for name, weight in {"f": 1.0, "p": 0.0, "r": 0.0}.items()
}

_MODEL_FILE = "model.ppm"


class Component(Pipe):
    """Gives the four serializers to a subclass that has `to_state` and `load_state`."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp = nlp
        self.name = name
        keep_texts_private(nlp)

    def to_state(self) -> State:
        return {}

    def load_state(self, state: State) -> None:
        pass

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack(self.to_state())

    def from_bytes(self: Self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.load_state(unpack(data))
        keep_texts_private(self.nlp)  # the strings that were just loaded are the pipeline's own
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _MODEL_FILE).write_bytes(data)

    def from_disk(self: Self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path, _MODEL_FILE)
        if not file.is_file():
            raise PPMError(f"The saved model lacks {file}: copy it again, or fit it anew.")
        return self.from_bytes(file.read_bytes())


class Stage(Component):
    """A component that writes the fields of a list's lines to `doc.spans[spans_key]`."""

    knowledge: Knowledge

    def __init__(self, nlp: Language, name: str, spans_key: str, scorer: Scorer | None) -> None:
        super().__init__(nlp, name)
        self.spans_key = spans_key
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.knowledge.is_empty else self.knowledge.labels

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self._label([self._read(doc)]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Holds at most one window of Docs."""
        held: deque[Doc] = deque()

        def lines() -> Iterator[str]:
            for doc in stream:
                held.append(doc)
                yield self._read(doc)

        with rare_collections():
            for window in self._windows(lines(), batch_size):
                try:
                    for labelled in self._run(window):
                        self.set_annotations(list(islice(held, len(labelled.texts))), labelled)
                        for _ in labelled.texts:
                            yield held.popleft()
                except Exception as error:
                    self.get_error_handler()(self.name, self, list(held), error)
                    held.clear()

    def predict(self, docs: Iterable[Doc]) -> Labelled:
        """Each Doc's fields, as `nlp(text)` finds them, without changing it."""
        return self._label([self._read(doc) for doc in docs])

    def set_annotations(self, docs: Sequence[Doc], labelled: Labelled) -> None:
        write_fields(docs, labelled, self.spans_key)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return super().score(examples, **{"spans_key": self.spans_key, **kwargs})

    def _read(self, doc: Doc) -> str:
        return read_line(doc)

    def _label(self, lines: Sequence[str]) -> Labelled:
        raise NotImplementedError

    def _windows(self, lines: Iterable[str], batch_size: int) -> Iterator[Window]:
        return map(Window, cut(lines, batch_size))

    def _run(self, window: Window) -> Iterable[Labelled]:
        return [self._label(window.lines)]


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
