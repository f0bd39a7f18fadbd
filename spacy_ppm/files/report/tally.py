"""Count a list's rows as they stream by, and keep a bounded part of them."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...records import DOUBTFUL

Row = tuple[Mapping[str, Any], Sequence[tuple[int, int, str]]]

MAX_LINES = 2000  # distinct lines in the page
MAX_CHARS = 5000  # shown of one line
SAMPLE = 5000  # rows on which the coverage is measured


class Tally:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.lines = self.doubtful = self.with_rest = 0
        self.filled: Counter[str] = Counter()  # lines that have each field
        self.sample: list[Mapping[str, Any]] = []  # of records' fields
        self._kept: dict[str, dict[str, Any]] = {}  # by text
        self._surest: list[tuple[float, int, str]] = []  # a heap of the same lines
        rng = random.Random(0)
        for record, spans in rows:
            self.lines += 1
            self.doubtful += record["confidence"] < DOUBTFUL
            self.with_rest += bool(record["rest"])
            self.filled.update(record["fields"].keys())
            self._keep(record, spans)
            if self.lines <= SAMPLE:
                self.sample.append(record["fields"])
            elif (place := int(rng.random() * self.lines)) < SAMPLE:
                self.sample[place] = record["fields"]

    @property
    def shown(self) -> int:
        """How many rows the kept lines stand for, repeats included."""
        return sum(line["times"] for line in self._kept.values())

    def least_sure(self) -> list[dict[str, Any]]:
        return [self._kept[text] for *_, text in sorted(self._surest, reverse=True)]

    def _keep(self, record: Mapping[str, Any], spans: Sequence[tuple[int, int, str]]) -> None:
        text, confidence = record["text"][: MAX_CHARS + 1], float(record["confidence"])
        if text in self._kept:
            self._kept[text]["times"] += 1
            return
        if len(self._surest) == MAX_LINES:
            if confidence >= -self._surest[0][0]:
                return
            del self._kept[heapq.heappop(self._surest)[2]]
        heapq.heappush(self._surest, (-confidence, -self.lines, text))
        cut = len(text) > MAX_CHARS
        self._kept[text] = {
            "number": self.lines,
            "times": 1,
            "text": text,
            "spans": [(int(a), int(b), label) for a, b, label in spans if b <= len(text)],
            "confidence": confidence,
            "rest": bool(record["rest"]),
            "problem": record.get("error") or ("Only its start is shown." if cut else None),
        }
