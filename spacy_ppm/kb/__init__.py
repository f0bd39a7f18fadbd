"""The knowledge base: known values per field, merged from any number of sources."""

from .field import Field
from .sources import KnowledgeBase, Source

__all__ = ["Field", "KnowledgeBase", "Source"]
