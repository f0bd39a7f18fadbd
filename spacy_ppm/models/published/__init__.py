"""The methods as their authors published them: ONDUX with PPM for lines, JUDIE for running text."""

from .method import PublishedMethod

__all__ = ["PublishedMethod"]
