"""The spaCy components: Docs in, arrays to the models, spans out."""

from .learner import find_labeller

__all__ = ["find_labeller"]
