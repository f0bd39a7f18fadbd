"""`ppm_refiner`: learns the list's layout, and revises the matcher's labels by it."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..core.knowledge import Knowledge
from ..core.labeller import Labeller
from ..models.method import Settings, State
from .docs import read_line
from .learner import LAYOUT_SETTINGS, Learner
from .scorer import Scorer
from .stage import COMMON_SETTINGS, SCORE_WEIGHTS, find_knowledge


@Language.factory(
    "ppm_refiner",
    assigns=["doc.spans", "doc._.ppm_record"],
    retokenizes=True,
    default_config={**COMMON_SETTINGS, "blocker": "ppm_blocker", **LAYOUT_SETTINGS},
    default_score_weights=SCORE_WEIGHTS,
)
def make_refiner(
    nlp: Language,
    name: str,
    spans_key: str,
    blocker: str,
    kernel: str,
    sigma: float | None,
    window: int,
    evidence: Sequence[str],
    scorer: Scorer | None,
) -> "Refiner":
    labeller = Labeller(Knowledge(), Settings(kernel, sigma, tuple(evidence)), window)
    return Refiner(nlp, name, spans_key, scorer, blocker, labeller)


class Refiner(Learner):
    def __init__(
        self,
        nlp: Language,
        name: str,
        spans_key: str,
        scorer: Scorer | None,
        blocker: str,
        labeller: Labeller,
    ) -> None:
        super().__init__(nlp, name, spans_key, scorer)
        self.blocker = blocker
        self._labeller = labeller

    @property
    def knowledge(self) -> Knowledge:  # type: ignore[override]
        return find_knowledge(self, self.blocker)

    @property
    def labeller(self) -> Labeller:  # type: ignore[override]
        self._labeller.knowledge = self.knowledge
        return self._labeller

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Language | None = None,
        fit: Any = None,
        examples: Any = None,
    ) -> None:
        self._initialize_layout(fit, examples)

    def load_state(self, state: State) -> None:
        """This needs no blocker, so that the stages can be loaded in any order."""
        self._labeller.load_state(state["labeller"])

    def _read(self, doc: Doc) -> str:
        # The joint method weighs the evidence word by word, and has no use for the blocks.
        builds_on_blocks = self.knowledge.method_name == "published"
        return read_line(doc, self.spans_key if builds_on_blocks else None)
