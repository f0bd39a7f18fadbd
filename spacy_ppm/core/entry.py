"""Enter the spans that a method chose in their controls."""

from collections.abc import Iterable, Sequence

from ..forms.controls import Control, Value
from ..forms.values import kind_of, to_control
from ..kb import Field
from ..spans import Span
from .marks import Mark


class Entry:
    def __init__(self, controls: Sequence[Control], fields: Sequence[Field]) -> None:
        self._controls = controls
        self.kinds = list(map(kind_of, controls, fields))
        # Per control, marks that end a sentence and none of its values.
        ends = ({value[-1] for value in field.values} for field in fields)
        self._exclamations = ["".join({"!", "?", "*"} - own) for own in ends]

    def enter(
        self, text: str, spans: Sequence[Span], options: Iterable[int]
    ) -> tuple[dict[str, Value], list[Mark]]:
        """The values, in the form's order, and the spans that gave one."""
        found: dict[int, list[str]] = {}
        evidence = []
        for (start, end, field, score, _), option in zip(spans, options, strict=True):
            control = self._controls[field]
            written = text[start:end].rstrip(self._exclamations[field])
            if control.options:
                value = control.options[option].value
            elif not (value := to_control(written, self.kinds[field])):
                continue
            found.setdefault(field, []).append(value)
            evidence.append(Mark(start, start + len(written), control.name, score))
        values: dict[str, Value] = {}
        for field, items in sorted(found.items()):
            control = self._controls[field]
            values[control.name] = items if control.multiple or len(items) > 1 else items[0]
        return values, evidence
