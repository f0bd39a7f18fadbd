"""What a KB teaches about the edges and the values of its fields."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from ..formats import Rule
from ..kb import Field
from ..spans import NO_FIELD, Spans
from . import edges, habits
from .assembly import Record, build_records, confidence, write_styles
from .pins import insert_pins
from .values import SINGLE, Style


class Cleaner:
    """Turns a method's spans, which run from word to word, into final spans and records."""

    def __init__(
        self,
        fields: Mapping[str, Field],
        rules: Mapping[str, Sequence[Rule]],
        labels: Sequence[str] | None = None,
    ) -> None:
        """`labels` are the names that spans' field numbers stand for: by default, the fields'."""
        self.labels = tuple(fields if labels is None else labels)
        styles: dict[str, Style] = {}
        entries: list[tuple[int, np.int64, str]] = []
        for number, label in enumerate(self.labels):
            field = fields.get(label, Field())
            values = habits.sample(field)
            styles[label] = style = habits.learn_style(label, field, values, rules.get(label, ()))
            entries += [(number, *entry) for entry in set(habits.learn_edges(values, style))]
        self.lists = tuple(label for label, style in styles.items() if style.kind != SINGLE)
        self._styles = write_styles(styles)
        self._lexicon = edges.make_lexicon(entries)

    def with_labels(self, labels: Sequence[str]) -> "Cleaner":
        """A copy for labels that go on past this one's, as those of pins may."""
        cleaner = copy(self)
        cleaner.labels = tuple(labels)
        return cleaner

    def widen(self, texts: Sequence[str], spans: Spans, pins: Spans | None = None) -> Spans:
        """The fields as written. Spans of NO_FIELD stay, and `pins` replace what they cover."""
        spans, free = (spans, spans.fields) if pins is None else insert_pins(texts, spans, pins)
        return edges.widen(texts, spans, free, self._lexicon)

    def records(self, texts: Sequence[str], spans: Spans) -> Iterator[Record]:
        """One record a text, from widened spans."""
        return build_records(texts, spans, self.labels, self._styles)

    def attrs(self, fields: list[int], scores: list[float]) -> dict[str, Any]:
        """What one text's span group must carry for `read_record`, given all its spans."""
        whole = confidence(fields, scores)
        if NO_FIELD in fields:
            scores = [p for field, p in zip(fields, scores, strict=True) if field != NO_FIELD]
        return {"scores": scores, "confidence": whole, "cleaning": self._styles}

    def to_state(self) -> dict[str, Any]:
        return {
            "labels": list(self.labels),
            "lists": list(self.lists),
            "styles": self._styles,
            "lexicon": self._lexicon.astype("<i8").tobytes(),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Cleaner":
        cleaner = cls.__new__(cls)
        cleaner.labels, cleaner.lists = tuple(state["labels"]), tuple(state["lists"])
        cleaner._styles = state["styles"]
        cleaner._lexicon = np.frombuffer(state["lexicon"], "<i8").astype(np.int64)
        return cleaner
