"""Build what is derived on first use, and once, however many threads ask."""

import threading
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")

# One lock for all keeps the objects that use it picklable. Only building waits for it.
BUILDING = threading.RLock()


class built_once(cached_property[Value]):
    """From Python 3.12 on, `cached_property` takes no lock of its own."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        with BUILDING:
            return super().__get__(instance, owner)


def forget_built(instance: object) -> None:
    for name, attribute in vars(type(instance)).items():
        if isinstance(attribute, built_once):
            vars(instance).pop(name, None)
