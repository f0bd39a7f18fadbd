"""The default method: one model decides a whole line at once."""

from .method import JointMethod

__all__ = ["JointMethod"]
