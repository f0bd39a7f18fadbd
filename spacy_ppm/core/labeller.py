"""What the refiner owns: the settings, the examples and the fitted layout."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict
from itertools import chain
from math import inf
from typing import Any

from ..errors import PPMError
from ..limits import MAX_LINE_CHARS
from ..models.method import UNSAVED, Layout, Method, Settings, State
from ..names import name_key
from .corrections import correct, digest, read_example, values_of
from .knowledge import Knowledge
from .marks import Mark
from .once import BUILDING
from .results import Labelled, finish, prepare
from .settings import check_layout, check_window
from .windows import BATCH_LINES, WINDOW_LINES, Window, cut, cut_windows, sample


class Labeller:
    """Labels lines by the layout it was fitted to or, until then, by that of their own window."""

    def __init__(
        self, knowledge: Knowledge, settings: Settings | None = None, window: int = WINDOW_LINES
    ) -> None:
        self.knowledge = knowledge
        self.settings = settings or Settings()
        self.window = window
        check_layout(self.settings)
        check_window(window, "lines")
        self._lessons: State | None = None
        self._corrected: dict[bytes, Sequence[Mark]] = {}
        # What `fit` learned from, to learn again when the KB or the examples change. Never saved.
        self._sample: list[str] | None = None
        self._loaded: State | None = None  # a saved layout, and the labels it was fitted with
        self._layout: tuple[Method, Layout] | None = None

    @property
    def is_fitted(self) -> bool:
        return self._sample is not None or self._loaded is not None

    @property
    def labels(self) -> tuple[str, ...]:
        """The fields, with those that so far only corrected lines have."""
        corrected = (pin.label for pins in self._corrected.values() for pin in pins if pin.label)
        return tuple(dict.fromkeys([*self.knowledge.labels, *corrected]))

    @property
    def layout(self) -> Layout:
        """The fitted layout, or else what the KB and the examples tell alone."""
        method = self.knowledge.method
        if self._layout is None or self._layout[0] is not method:
            with BUILDING:
                if self._layout is None or self._layout[0] is not method:
                    self._layout = method, self._restore() or self._learn(self._sample or [])
        return self._layout[1]

    def layout_for(self, lines: Sequence[str]) -> Layout:
        return self.layout if self.is_fitted else self._learn(lines)

    def fit(self, texts: Iterable[str]) -> None:
        """Learn one layout, from a sample if there is more than a window of lines, and keep it."""
        self.knowledge.declare(self.labels)
        longest = inf if self.settings.split else MAX_LINE_CHARS
        usable = (text for text in texts if text.strip() and len(text) <= longest)
        lines = sample(usable, self.window)
        if not lines:
            raise PPMError("There is nothing to fit: give a list that has some lines with text.")
        self._layout = self.knowledge.method, self._learn(lines)
        self._sample, self._loaded = lines, None

    def add_examples(self, examples: Iterable[Mapping[str, Any]]) -> None:
        """Each is `{"text", "spans": [{"start", "end", "label"}]}`. A bad one stops them all."""
        given = (read_example(example, number) for number, example in enumerate(examples, 1))
        lines = {digest(line): line for line in given}
        typed = [pin.label for line in lines.values() for pin in line.pins if pin.label]
        # A loaded layout can't take in new fields: they wait for the next `fit`.
        knowledge = copy(self.knowledge) if self._loaded else self.knowledge
        knowledge.declare([*self.labels, *typed])
        names = {name_key(label): label for label in ("", *knowledge.labels)}
        knowledge.vouch(values_of(lines.values(), names))
        corrected = {
            key: [pin._replace(label=names[name_key(pin.label)]) for pin in line.pins]
            for key, line in lines.items()
        }
        if new := [lines[key] for key in lines if corrected[key] != self._corrected.get(key)]:
            batch, _ = prepare(new, knowledge.labels, self.settings.split)
            saved = self._loaded or {}
            layout = saved["layout"] if tuple(saved.get("labels", ())) == knowledge.labels else None
            self._lessons = knowledge.method.study(batch, self._lessons, layout)
            self._corrected.update(corrected)
            self._layout = None

    def windows(self, lines: Iterable[str], batch_size: int = BATCH_LINES) -> Iterator[Window]:
        """The units of work. Fitted, they are only as long as a batch, since nothing is learned."""
        if self.is_fitted:
            return map(Window, cut(lines, batch_size))
        return cut_windows(lines, self.window)

    def run(self, window: Window) -> Iterator[Labelled]:
        """The window's results, a batch at a time."""
        layout = self.layout_for([*window.borrowed, *window.lines])
        for lines in cut(window.lines):
            yield self.label(lines, layout)

    def stream(self, lines: Iterable[str]) -> Iterator[Labelled]:
        return chain.from_iterable(map(self.run, self.windows(lines)))

    def label(self, lines: Sequence[str], layout: Layout) -> Labelled:
        knowledge = self.knowledge
        lines = self._with_corrections(lines)
        batch, errors = prepare(lines, knowledge.labels, self.settings.split)
        spans = knowledge.method.label(batch, layout)
        return finish(knowledge, lines, batch, spans, errors, layout)

    def to_state(self) -> State:
        fitted = self._loaded
        if self._sample is not None:
            fitted = {"layout": self.layout.to_state(), "labels": list(self.knowledge.labels)}
        lessons = self._lessons and {k: v for k, v in self._lessons.items() if k != UNSAVED}
        return {
            "settings": asdict(self.settings),
            "window": self.window,
            "lessons": lessons,
            "corrected": [[key, list(map(list, pins))] for key, pins in self._corrected.items()],
            "fitted": fitted,
        }

    def load_state(self, state: State) -> None:
        settings = state["settings"]
        self.settings = Settings(**{**settings, "evidence": tuple(settings["evidence"])})
        self.window = state["window"]
        self._lessons = state["lessons"]
        self._corrected = {key: [Mark(*pin) for pin in pins] for key, pins in state["corrected"]}
        self._sample, self._loaded, self._layout = None, state["fitted"], None

    def __getstate__(self) -> State:
        # A worker gets the lessons whole, so that it labels as this process does.
        return {**self.to_state(), "knowledge": self.knowledge, "lessons": self._lessons}

    def __setstate__(self, state: State) -> None:
        self.knowledge = state["knowledge"]
        self.load_state(state)

    def _learn(self, lines: Sequence[str]) -> Layout:
        knowledge = self.knowledge
        batch, _ = prepare(self._with_corrections(lines), knowledge.labels, self.settings.split)
        return knowledge.method.learn(batch, self.settings, self._lessons)

    def _restore(self) -> Layout | None:
        if self._loaded is None:
            return None
        if tuple(self._loaded["labels"]) != self.knowledge.labels:
            raise PPMError(
                "The KB's fields have changed since this model was fitted: fit it again."
            )
        saved = self._loaded["layout"]
        return self.knowledge.method.layout_from_state(saved, self.settings, self._lessons)

    def _with_corrections(self, lines: Sequence[str]) -> Sequence[str]:
        if not self._corrected:
            return lines
        return [correct(line, self._corrected.get(digest(line))) for line in lines]
