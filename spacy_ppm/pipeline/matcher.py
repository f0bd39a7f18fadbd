"""`ppm_matcher`: labels the blocker's blocks from their content alone."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..core import stages
from ..core.knowledge import Knowledge
from ..core.results import Labelled
from .docs import read_line, write_fields
from .scorer import Scorer
from .stage import COMMON_SETTINGS, SCORE_WEIGHTS, Stage, find_knowledge


@Language.factory(
    "ppm_matcher",
    assigns=["doc.spans"],
    retokenizes=True,
    default_config={**COMMON_SETTINGS, "blocker": "ppm_blocker"},
    default_score_weights=SCORE_WEIGHTS,
)
def make_matcher(
    nlp: Language, name: str, spans_key: str, blocker: str, scorer: Scorer | None
) -> "Matcher":
    return Matcher(nlp, name, spans_key, scorer, blocker)


class Matcher(Stage):
    def __init__(
        self, nlp: Language, name: str, spans_key: str, scorer: Scorer | None, blocker: str
    ) -> None:
        super().__init__(nlp, name, spans_key, scorer)
        self.blocker = blocker

    @property
    def knowledge(self) -> Knowledge:  # type: ignore[override]
        return find_knowledge(self, self.blocker)

    def set_annotations(self, docs: Sequence[Doc], labelled: Labelled) -> None:
        write_fields(docs, labelled, self.spans_key, blocks=True)

    def _read(self, doc: Doc) -> str:
        return read_line(doc, self.spans_key)

    def _label(self, lines: Sequence[str]) -> Labelled:
        return stages.match(self.knowledge, lines)
