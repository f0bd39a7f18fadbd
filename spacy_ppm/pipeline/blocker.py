"""`ppm_blocker`: holds the KB, and cuts each line into blocks."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..core import stages
from ..core.knowledge import Knowledge
from ..core.results import Labelled
from .docs import write_fields
from .scorer import Scorer
from .stage import COMMON_SETTINGS, HOLDER_SETTINGS, KBHolder


@Language.factory(
    "ppm_blocker",
    assigns=["doc.spans"],
    retokenizes=True,
    default_config={**COMMON_SETTINGS, **HOLDER_SETTINGS},
)
def make_blocker(
    nlp: Language,
    name: str,
    spans_key: str,
    method: str,
    formats: dict[str, str | None],
    backing: bool,
    scorer: Scorer | None,
) -> "Blocker":
    return Blocker(nlp, name, spans_key, scorer, Knowledge(method, formats, backing))


class Blocker(KBHolder):
    def __init__(
        self, nlp: Language, name: str, spans_key: str, scorer: Scorer | None, knowledge: Knowledge
    ) -> None:
        super().__init__(nlp, name, spans_key, scorer)
        self.knowledge = knowledge

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Language | None = None,
        kb: Any = None,
        columns: Any = None,
    ) -> None:
        self._initialize_kb(kb, columns)

    def set_annotations(self, docs: Sequence[Doc], labelled: Labelled) -> None:
        write_fields(docs, labelled, self.spans_key, blocks=True)

    def _label(self, lines: Sequence[str]) -> Labelled:
        return stages.block(self.knowledge, lines)
