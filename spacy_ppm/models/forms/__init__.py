"""Filling forms: iForm as published, and the default that also learns from the batch."""

from .joint import JointFiller
from .method import FormMethod
from .published import PublishedFiller

__all__ = ["FormMethod", "JointFiller", "PublishedFiller"]
