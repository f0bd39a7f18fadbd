"""Format rules: regular expressions that know a kind of value, and the fields they belong to."""

from .attach import attach_rules
from .rule import Rule, find

__all__ = ["Rule", "attach_rules", "find"]
