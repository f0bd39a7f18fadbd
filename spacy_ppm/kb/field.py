"""What is known of one field."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from math import ceil


@dataclass
class Field:
    values: Counter[str] = field(default_factory=Counter)
    fill: float = 1.0  # the share of records that have it
    repeats: float = 0.0  # of those, the share that have several values

    def sample(self, most: int) -> dict[str, int]:
        """Some of the values with their counts: evenly spread, since a KB may be sorted."""
        step = max(ceil(len(self.values) / most), 1)
        return dict(islice(self.values.items(), 0, None, step))


class LazyField(Field):
    """A field whose values are made when first read, since a fitted model may never read them."""

    def __init__(self, make: Callable[[], Counter[str]], fill: float, repeats: float) -> None:
        self._make, self.fill, self.repeats = make, fill, repeats

    @cached_property
    def values(self) -> Counter[str]:  # type: ignore[override]
        return self._make()

    def __eq__(self, other: object) -> bool:
        return Field(self.values, self.fill, self.repeats) == other
