"""`ppm`: the three stages in one, with no spans built in between."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..core.knowledge import Knowledge
from ..core.labeller import Labeller
from ..models.method import Settings
from .learner import LAYOUT_SETTINGS, Learner
from .scorer import Scorer
from .stage import COMMON_SETTINGS, HOLDER_SETTINGS, SCORE_WEIGHTS, KBHolder

SETTINGS = {**COMMON_SETTINGS, **HOLDER_SETTINGS, **LAYOUT_SETTINGS}


@Language.factory(
    "ppm",
    assigns=["doc.spans", "doc._.ppm_record"],
    retokenizes=True,
    default_config=SETTINGS,
    default_score_weights=SCORE_WEIGHTS,
)
def make_ppm(
    nlp: Language,
    name: str,
    spans_key: str,
    method: str,
    formats: dict[str, str | None],
    backing: bool,
    kernel: str,
    sigma: float | None,
    window: int,
    evidence: Sequence[str],
    scorer: Scorer | None,
) -> "PPM":
    settings = Settings(kernel, sigma, tuple(evidence))
    labeller = Labeller(Knowledge(method, formats, backing), settings, window)
    return PPM(nlp, name, spans_key, scorer, labeller)


class PPM(Learner, KBHolder):
    def __init__(
        self, nlp: Language, name: str, spans_key: str, scorer: Scorer | None, labeller: Labeller
    ) -> None:
        super().__init__(nlp, name, spans_key, scorer)
        self.labeller = labeller
        self.knowledge = labeller.knowledge

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Language | None = None,
        kb: Any = None,
        columns: Any = None,
        fit: Any = None,
        examples: Any = None,
    ) -> None:
        """Take what `[initialize.components]` gives. spaCy's training examples teach nothing."""
        self._initialize_kb(kb, columns)
        self._initialize_layout(fit, examples)
