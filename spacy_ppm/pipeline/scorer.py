"""Scores for `nlp.evaluate` and `spacy evaluate`, right however the two sides are tokenized."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..spans import records_key

SCORER = "spacy_ppm.Scorer.v1"
Scorer = Callable[..., dict[str, Any]]


def score_fields(examples: Iterable[Example], *, spans_key: str, **_: Any) -> dict[str, Any]:
    """The word-level figures get the names that `spacy evaluate --spans-key` prints.

    Examples whose reference has no group `spans_key` are left out.
    """
    from ..scoring import Labelling, score

    def labelling(doc: Doc) -> Labelling:
        spans = [(s.start_char, s.end_char, s.label_) for s in doc.spans.get(spans_key, ())]
        records = doc.spans.get(records_key(spans_key))
        return Labelling(spans, [(s.start_char, s.end_char) for s in records] if records else None)

    figures = score(
        (example.text, labelling(example.reference), labelling(example.predicted))
        for example in examples
        if spans_key in example.reference.spans
    )
    return {f"spans_{spans_key}_{name.removeprefix('word_')}": x for name, x in figures.items()}


@registry.scorers(SCORER)
def make_scorer() -> Scorer:
    return score_fields
