"""The public lists: the KB that each is run with, and the fields that are scored."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import corpus
from spacy.language import Language

from spacy_ppm.scoring import score

CORPUS = Path("corpus/public")


class PublicSet(NamedTuple):
    lines: str
    kb_name: str
    fields: Collection[str] | None = None  # None: every label
    fold: dict[str, str] | None = None

    @property
    def docs(self) -> Path:
        return CORPUS / f"{self.lines}.spacy"

    @property
    def kb(self) -> Path:
        return CORPUS / "kb" / self.kb_name

    def evaluate(self, nlp: Language) -> dict[str, Any]:
        texts, gold = zip(*corpus.read(self.docs), strict=True)
        given = map(corpus.labelling, nlp.pipe(texts))
        return score(zip(texts, gold, given, strict=True), self.fields, self.fold)


# Cora has one label for volume and issue. PersonalBib files many proceedings under `journal`,
# and knows no editors, publishers or places.
_PERSONALBIB = (
    "personalbib.jsonl",
    ("author", "title", "booktitle", "pages", "date", "volume"),
    {"issue": "volume", "journal": "booktitle"},
)

LISTS = {
    "cora-personalbib": PublicSet("cora", *_PERSONALBIB),
    "cora-iridia": PublicSet("cora", "iridia", fold={"issue": "volume"}),
    "restaurants": PublicSet("restaurants", "bigbook.jsonl"),
    "ads": PublicSet("ads", "folha.jsonl"),
    "us50": PublicSet("us50", "addresses.jsonl"),
    "tasteset": PublicSet("tasteset", "cookstr.jsonl"),
}
RUNNING_TEXTS = {
    "cora-running": PublicSet("cora-running", *_PERSONALBIB),
    "ads-running": PublicSet("ads-running", "folha.jsonl"),
    "tasteset-running": PublicSet("tasteset-running", "cookstr.jsonl"),
}
