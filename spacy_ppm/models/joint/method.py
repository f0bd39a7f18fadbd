"""The joint method, as the components see it."""

from collections.abc import Mapping, Sequence

from ...formats import Rule
from ...kb import Field
from ...spans import Spans
from ..method import Batch, Layout, Settings, State
from .choice import choose, rename
from .layout import Findings, JointLayout
from .learning import learn
from .lessons import Lessons
from .model import Model
from .study import study
from .weights import Weights


class JointMethod:
    def __init__(
        self,
        fields: Mapping[str, Field],
        rules: Mapping[str, Sequence[Rule]],
        weights: Weights | None = None,
        hidden: Mapping[str, str | None] | None = None,
        order: Sequence[str] = (),
    ) -> None:
        """`hidden` names the last fields, each with the field that gets its words, or None.

        `order` is that in which lines usually have some of the fields, if it is known.
        """
        self._model = Model.build(fields, rules, weights or Weights(), hidden or {}, order)
        self.labels = self._model.shown

    def learn(self, batch: Batch, settings: Settings, lessons: State | None = None) -> JointLayout:
        return learn(self._model, batch, settings, self._recall(lessons))

    def label(self, batch: Batch, layout: Layout) -> Spans:
        assert isinstance(layout, JointLayout)
        reading = self._model.read(batch, layout.bonds, len(layout.breaks) > 0)
        decoding = self._model.decode(reading, layout)
        spans, _ = choose(reading.words, reading.seen, decoding, layout.judge)
        return rename(spans, layout.renames) if len(layout.renames) else spans

    def study(
        self, examples: Batch, lessons: State | None = None, layout: State | None = None
    ) -> State:
        model = self._model
        findings = Findings.from_state(layout, model.labels) if layout else model.no_findings()
        return study(model, examples, self._recall(lessons), findings).to_state(model.labels)

    def layout_from_state(
        self, state: State, settings: Settings, lessons: State | None = None
    ) -> JointLayout:
        findings = Findings.from_state(state, self._model.labels)
        return self._model.fit(findings, self._recall(lessons), settings)

    def to_state(self) -> State:
        return self._model.to_state()

    @classmethod
    def from_state(cls, state: State) -> "JointMethod":
        method = cls.__new__(cls)
        method._model = Model.from_state(state)
        method.labels = method._model.shown
        return method

    def _recall(self, lessons: State | None) -> Lessons:
        if lessons:
            return Lessons.from_state(lessons, self._model.labels)
        _, counts, words, *_ = self._model.no_findings()
        return Lessons(counts, words, words, words)
