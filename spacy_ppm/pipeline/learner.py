"""What `ppm_refiner`, `ppm` and `ppm_splitter` share: they learn a list's layout."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language

from ..core.labeller import Labeller
from ..core.results import Labelled
from ..core.windows import WINDOW_LINES, Window
from ..errors import PPMError
from ..models.method import Settings, State
from .inputs import to_examples, to_texts
from .stage import Stage

LAYOUT_SETTINGS = {
    "kernel": Settings.kernel,
    "sigma": Settings.sigma,
    "window": WINDOW_LINES,
    "evidence": list(Settings.evidence),
}


class Learner(Stage):
    labeller: Labeller

    @property
    def is_fitted(self) -> bool:
        return self.labeller.is_fitted

    def fit(self, lines: Any) -> None:
        """Learn the layout of strings, Docs, a DocBin or a list's file, and keep it.

        From then on, a line's result depends on that line alone.
        """
        self.labeller.fit(to_texts(lines))

    def add_examples(self, examples: Any) -> None:
        """Learn from corrected lines: Docs, `{"text", "spans"}` dicts, or a file of either."""
        self.labeller.add_examples(to_examples(examples, self.spans_key))

    def to_state(self) -> State:
        return {**super().to_state(), "labeller": self.labeller.to_state()}

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.labeller.load_state(state["labeller"])

    def _initialize_layout(self, fit: Any, examples: Any) -> None:
        if examples is not None:
            self.add_examples(examples)
        if fit is not None:
            self.fit(fit)

    def _label(self, lines: Sequence[str]) -> Labelled:
        labeller = self.labeller
        return labeller.label(lines, labeller.layout)

    def _windows(self, lines: Iterable[str], batch_size: int) -> Iterator[Window]:
        return self.labeller.windows(lines, batch_size)

    def _run(self, window: Window) -> Iterable[Labelled]:
        return self.labeller.run(window)


def find_labeller(nlp: Language) -> Labeller:
    """That of the pipeline's first enabled component that has one."""
    for _, component in nlp.pipeline:
        if isinstance(component, Learner):
            return component.labeller
    raise PPMError("The pipeline has no ppm, ppm_refiner or ppm_splitter: add or enable one.")
