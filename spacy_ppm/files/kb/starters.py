"""The KBs that come inside the package."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...kb import Field, Source
from .columns import Choice

STARTERS = Path(__file__).parents[2] / "starters"


def starter_names() -> list[str]:
    return sorted(path.stem for path in STARTERS.glob("*.json"))


def all_starters() -> Iterator[Source]:
    return (read_starter(name, Choice(), picking=False) for name in starter_names())


def is_starter(item: Any) -> bool:
    return isinstance(item, str) and item in starter_names()


def read_starter(name: str, choice: Choice, picking: bool) -> Source:
    fields = json.loads((STARTERS / f"{name}.json").read_bytes())["fields"]
    choice.meet(fields)
    source = Source({}, name=name, records=max(len(known["values"]) for known in fields.values()))
    source.aliases = {}
    for column, known in fields.items():
        reason = choice.objection(column, picking)
        if reason in ("dropped", "not picked"):
            source.left_out[column] = reason
        else:
            label = choice.name_for(column) or column
            source.fields[label] = Field(Counter(known["values"]), known["fill"], known["repeats"])
            source.aliases[label] = known["aliases"]
            if "within" in known:
                source.within[label] = known["within"]
    return source
