"""How lists write a field's values, where that differs from how tables hold them."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from ..kb import Field
from .rule import Rule

# A bag of values can't show that a line lists several people, and no table shows the words that
# lists put around them. These fields' names say so by themselves.
PEOPLE = ("author", "editor", "translator")
FRAMES = {
    "editor": (
        *("In {} (Eds.)", "{} (ed.)", "In {}, editors", "edited by {}", "in {}, eds", "{} (eds.)"),
        *("ed. {}", "In {}, editor", "in {} (Hrsg.)", "{} (Hg.)", "{} (dir.)", "{} (éd.)", "{}"),
    ),
    "translator": ("translated by {}", "trans. {}", "{} (trans.)", "{}"),
    **dict.fromkeys(("booktitle", "containertitle", "proceeding"), ("In {}", "{}")),
    "journal": ("In {}", *["{}"] * 19),
}
WHOLES = tuple(name for name, frames in FRAMES.items() if frames[0].startswith("In "))
# Words that stand beside people's names and are no part of them.
ROLES = (
    *("by", "ed.", "eds", "edited by", "editor", "editors", "éd.", "éds", "hg.", "hrsg"),
    *("edited and translated by", "translated by"),
)
_NAME_STYLES = ("{i} {last}", "{last}, {i}", "{last} {letters}", "{last}, {given}")
LISTED = 0.3  # the share of records with several values from which a field is a list
_JOINS = (" and ", ", and ", " & ", ", ")
_REWRITTEN = 50_000  # values a field: any more stay as they are


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).removesuffix("s")


def written_values(
    name: str, fields: Mapping[str, Field], rules: Sequence[Rule]
) -> dict[str, float]:
    """The field's values as lines might have them, each with its weight."""
    field, key, rng = fields[name], plain_name(name), random.Random(0)
    # A table may repeat one value for its own reasons, so repeats count less and less.
    weights = {value: count**0.7 for value, count in field.values.items()}
    if key in PEOPLE[1:]:
        # There are too few editors in a table to tell what a name looks like.
        for other in (fields[other] for other in fields if plain_name(other) == PEOPLE[0]):
            weights |= {v: weights.get(v, 0) + 1 for v in other.sample(5000)}
    # A field that only now and then has several values, like a quantity, has them far apart.
    repeats = max(field.repeats * (field.repeats >= LISTED), 0.6 * (key in PEOPLE))
    items = list(weights.items())
    stride = len(items) // _REWRITTEN + 1
    values: dict[str, float] = defaultdict(float)
    if repeats or key in FRAMES:
        pending = items[::stride]
        # Another field's several values may as well stand apart, as in "200g/7oz".
        if key in PEOPLE or key in FRAMES:
            del items[::stride]
        rng.shuffle(pending)
        while pending:
            group = [pending.pop()]
            while (
                pending
                and len(group) < 6
                and rng.random() < repeats * (1 if len(group) == 1 else 0.6)
            ):
                group.append(pending.pop())
            text = _list([value for value, _ in group], key in PEOPLE, rng)
            values[rng.choice(FRAMES.get(key, ("{}",))).format(text)] += sum(
                w for _, w in group
            ) / len(group)
    for value, weight in items:
        values[value] += weight
    for rule in rules:
        _add_rule(values, rule, rng)
    return values


def _list(items: list[str], are_people: bool, rng: random.Random) -> str:
    if are_people and rng.random() < 0.8:
        style = rng.choice(_NAME_STYLES)
        items = [_restyle(item, style) for item in items]
    text = ", ".join(items[:-1]) + rng.choice(_JOINS) + items[-1] if items[1:] else items[0]
    return text + " et al." if are_people and rng.random() < 0.03 else text


def _restyle(name: str, style: str) -> str:
    last, comma, given = name.partition(", ")
    if not comma:
        given, _, last = name.rpartition(" ")
    initials = [part[0] for part in re.findall(r"[^\W\d_]+", given)]
    if not 1 <= len(initials) <= 3:
        return name
    dotted = " ".join(f"{initial}." for initial in initials)
    return style.format(last=last, given=given, i=dotted, letters="".join(initials))


def _add_rule(values: dict[str, float], rule: Rule, rng: random.Random) -> None:
    total = sum(values.values())
    for example in rule.examples:
        values[example] += 1
    some = list(islice(values, 0, None, len(values) // 1000 + 1)) or ["0"]
    for rank, cue in enumerate(rule.cues, 1):
        # The rarer cues of one letter would be taken for initials.
        if len(cue) > 2 or rank <= 3:
            for value in rng.choices(some, k=3):
                values[f"{cue} {value}"] += max(total / 13 / rank**1.5, 1) / 3
    for lead in rule.leads:
        values[f"{lead.title()} {rng.choice(rule.examples[:5] or some)}"] += 1
