"""Limits on input, set well above real use. docs/limits.md states them."""

MAX_LINE_CHARS = 100_000
# The decoder keeps the fields that a line has used in one 64-bit set.
MAX_FIELDS = 62
MAX_WHOLE_FILE_BYTES = 1 << 30
MAX_NESTING = 64
