"""Corrected lines, remembered by a digest of their text, since a saved model holds no line."""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from ..kb import Field
from ..names import name_key
from .marks import Line, Mark, earlier_of, pins_of, unmarked


def digest(text: str) -> bytes:
    """A line is the same with or without its line end."""
    data = text.rstrip().encode("utf-8", "surrogatepass")
    return hashlib.blake2b(data, digest_size=16).digest()


def read_example(example: Mapping[str, Any], number: int) -> Line:
    """The example as a line whose every word is pinned: to its field, or else to none."""
    from ..files.examples import check_example

    example = check_example(example, f"Example {number}")
    text = example["text"]
    marks = [Mark(int(span["start"]), int(span["end"]), span["label"]) for span in example["spans"]]
    marks = [_trim(text, mark) for mark in marks if text[mark.start : mark.end].strip()]
    marks = sorted([*marks, *(Mark(*gap) for gap in unmarked(text, marks))])
    starts = [0, *(record["start"] for record in example.get("records") or ())]
    openers = {bisect_right(marks, start, key=attrgetter("end")) for start in starts}
    return Line(text, [mark._replace(opens_record=i in openers) for i, mark in enumerate(marks)])


def values_of(lines: Iterable[Line], names: Mapping[str, str]) -> dict[str, Field]:
    """What the lines have in each field. `names` gives the fields' names by their keys."""
    fields: dict[str, Field] = defaultdict(Field)
    for line in lines:
        for pin in line.pins:
            fields[names[name_key(pin.label)]].values[line[pin.start : pin.end]] += 1
    return fields


def correct(line: str, correction: Sequence[Mark] | None) -> str:
    """Pin the line as it was corrected, except where it has pins of its own."""
    if not correction:
        return line
    pins = pins_of(line)
    clear = (m for m in correction if all(m.end <= p.start or p.end <= m.start for p in pins))
    return Line(line, sorted([*pins, *clear]), earlier_of(line))


def _trim(text: str, mark: Mark) -> Mark:
    """A Doc has no span that starts or ends with the space after a token."""
    value = text[mark.start : mark.end]
    start = mark.end - len(value.lstrip())
    return Mark(start, start + len(value.strip()), mark.label)
