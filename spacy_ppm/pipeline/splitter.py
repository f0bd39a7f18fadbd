"""`ppm_splitter`: finds the records of running text together with their fields."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..core.knowledge import Knowledge
from ..core.labeller import Labeller
from ..core.results import Labelled
from ..models.method import Settings
from .docs import write_records
from .ppm import PPM, SETTINGS
from .scorer import Scorer
from .stage import SCORE_WEIGHTS


@Language.factory(
    "ppm_splitter",
    assigns=["doc.spans", "span._.ppm_record"],
    retokenizes=True,
    default_config=SETTINGS,
    default_score_weights=SCORE_WEIGHTS,
)
def make_splitter(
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
) -> "Splitter":
    settings = Settings(kernel, sigma, tuple(evidence), split=True)
    labeller = Labeller(Knowledge(method, formats, backing), settings, window)
    return Splitter(nlp, name, spans_key, scorer, labeller)


class Splitter(PPM):
    def set_annotations(self, docs: Sequence[Doc], labelled: Labelled) -> None:
        super().set_annotations(docs, labelled)
        write_records(docs, labelled, self.spans_key)

    def _label(self, lines: Sequence[str]) -> Labelled:
        """Even one text is a list of records, so `nlp(text)` learns from it."""
        return self.labeller.label(lines, self.labeller.layout_for(lines))
