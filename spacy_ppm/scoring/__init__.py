"""Score results against the right ones: the fields of lists, and filled forms."""

from .lists import Labelling, score

__all__ = ["Labelling", "score"]
