"""A form as the models see it: its controls, their labels and their options."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from ..names import name_key

Value = str | list[str]


class Option(NamedTuple):
    value: str  # what the form posts
    label: str  # what a person sees


@dataclass(frozen=True)
class Control:
    """Everything in a form that posts under one name."""

    name: str
    label: str = ""
    kind: str = "text"  # an input's type, "textarea" or "select"
    options: tuple[Option, ...] = ()
    multiple: bool = False

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def is_switch(self) -> bool:
        """A check box on its own, which is ticked or not."""
        return self.kind == "checkbox" and len(self.options) == 1


@dataclass(frozen=True)
class Form:
    controls: tuple[Control, ...]
    page: str = ""  # the HTML that holds the form
    index: int = 0  # which of the page's forms it is

    @classmethod
    def of_text_boxes(cls, names: Iterable[str]) -> "Form":
        return cls(tuple(Control(name, name) for name in names))

    def columns(self, names: Iterable[str]) -> list[str | None]:
        """For each control, the column that has its name or else its label."""
        by_key = {name_key(name.removesuffix("[]")): name for name in names}
        return [
            by_key.get(name_key(control.name.removesuffix("[]")))
            or by_key.get(name_key(control.label))
            for control in self.controls
        ]

    def to_state(self) -> dict[str, Any]:
        controls = [astuple(control) for control in self.controls]
        return {"controls": controls, "page": self.page, "index": self.index}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Form":
        controls = (
            Control(name, label, kind, tuple(Option(*option) for option in options), multiple)
            for name, label, kind, options, multiple in state["controls"]
        )
        return cls(tuple(controls), state["page"], state["index"])
