"""Turn messy lists into fields, from a table of known values alone."""

from typing import TYPE_CHECKING, Any

from .errors import PPMError

if TYPE_CHECKING:
    from .api import extract, from_kb, record

__all__ = ["PPMError", "extract", "from_kb", "record"]


def __getattr__(name: str) -> Any:
    """spaCy is imported only when it is asked for, as the layers below the pipeline need none."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    globals()[name] = getattr(api, name)
    return globals()[name]
