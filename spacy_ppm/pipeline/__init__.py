"""The spaCy components: Docs in, arrays to the models, spans out."""

from .extensions import record
from .learner import find_labeller

__all__ = ["find_labeller", "record"]
