"""What all our components have in common: the stream of Docs and the serializers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..core.saving import pack, unpack
from ..core.windows import Window, cut
from ..errors import PPMError
from ..models.method import State
from .docs import read_line
from .garbage import rare_collections
from .saving import keep_texts_private

Self = TypeVar("Self", bound="Component")

KB_SETTINGS: dict[str, Any] = {"method": "joint", "formats": {}}

_MODEL_FILE = "model.ppm"


class Batched(Protocol):
    @property
    def texts(self) -> Sequence[str]: ...


Result = TypeVar("Result", bound=Batched)


class Component(Pipe, Generic[Result]):
    """A subclass gives `_label` and `set_annotations`, and `to_state` and `load_state`."""

    def __init__(self, nlp: Language, name: str, spans_key: str) -> None:
        self.nlp = nlp
        self.name = name
        self.spans_key = spans_key
        keep_texts_private(nlp)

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
                    for result in self._run(window):
                        self.set_annotations(list(islice(held, len(result.texts))), result)
                        for _ in result.texts:
                            yield held.popleft()
                except Exception as error:
                    self.get_error_handler()(self.name, self, list(held), error)
                    held.clear()

    def predict(self, docs: Iterable[Doc]) -> Result:
        """What `nlp(text)` finds in each Doc, without changing it."""
        return self._label([self._read(doc) for doc in docs])

    def set_annotations(self, docs: Sequence[Doc], result: Result, /) -> None:
        raise NotImplementedError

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

    def _read(self, doc: Doc) -> str:
        return read_line(doc)

    def _label(self, lines: Sequence[str]) -> Result:
        raise NotImplementedError

    def _windows(self, lines: Iterable[str], batch_size: int) -> Iterator[Window]:
        return map(Window, cut(lines, batch_size))

    def _run(self, window: Window) -> Iterable[Result]:
        return [self._label(window.lines)]
