"""Score filled forms per field and per submission, as iForm's authors do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from ..forms.controls import Value
from ..models.forms.tokens import keys_of
from .tally import Tally

Filling = Mapping[str, Value]


def score_fillings(pairs: Iterable[tuple[Filling, Filling]]) -> dict[str, Any]:
    """Score (right, given) pairs. Values match whatever their case, spacing and punctuation.

    - `value_p`, `value_r`, `value_f` and `value_per_type`: each value with its field.
    - `submission_p`, `submission_r`, `submission_f`: the same within each form, then the mean.
    - `form_acc`: the share of forms with no wrong or missing value.
    """
    values = Tally()
    per_field: dict[str, Tally] = defaultdict(Tally)
    submissions = []
    for pair in pairs:
        wanted, given = map(_entries, pair)
        values.add(wanted, given)
        for name in {name for name, _ in wanted | given}:
            per_field[name].add(*({x for x in side if x[0] == name} for side in (wanted, given)))
        # A form that is rightly left empty is wholly right.
        own = Tally() if wanted or given else Tally(1, 1, 1)
        own.add(wanted, given)
        submissions.append(own.figures("submission_"))
    if not submissions:
        return {}
    return {
        **values.figures("value_"),
        "value_per_type": {name: per_field[name].figures() for name in sorted(per_field)},
        **{key: fmean(own[key] for own in submissions) for key in submissions[0]},
        "form_acc": fmean(own["submission_f"] == 1 for own in submissions),
    }


def _entries(filling: Filling) -> set[tuple[str, int | str]]:
    entries = [
        (name, item)
        for name, value in filling.items()
        for item in ([value] if isinstance(value, str) else value)
        if item.strip()
    ]
    keys = keys_of([item for _, item in entries]).tolist()
    return {(name, key or item) for (name, item), key in zip(entries, keys, strict=True)}
