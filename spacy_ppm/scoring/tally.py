"""Precision, recall and F1."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Tally:
    """Eq. 17 to 19 of Huynh and Zhou."""

    right: int = 0
    wanted: int = 0
    given: int = 0

    def add(self, wanted: set[Any], given: set[Any]) -> None:
        self.right += len(wanted & given)
        self.wanted += len(wanted)
        self.given += len(given)

    def figures(self, prefix: str = "") -> dict[str, float]:
        return {
            f"{prefix}p": self.right / max(self.given, 1),
            f"{prefix}r": self.right / max(self.wanted, 1),
            f"{prefix}f": 2 * self.right / max(self.wanted + self.given, 1),
        }
