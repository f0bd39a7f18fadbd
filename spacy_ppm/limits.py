"""Limits on input, set well above real use. docs/limits.md states them."""

MAX_LINE_CHARS = 100_000
# The decoder keeps the fields that a line has used in one 64-bit set.
MAX_FIELDS = 62
# A row of a table holds other cells beside its line. Readers keep no more than this of one.
MAX_ROW_CHARS = 10_000_000
MAX_ROW_LINES = 2_000  # past this, a quote in a CSV file is taken to be a stray one
MAX_COLUMNS = 20_000
# A sheet is read as one rectangle, its empty cells too.
MAX_SHEET_CELLS = 50_000_000
MAX_WHOLE_FILE_BYTES = 1 << 30
MAX_NESTING = 64
MAX_MACRO_CHARS = 200_000_000  # all that the macros of a BibTeX file expand to
MAX_FORM_BYTES = 10 << 20
MAX_FORM_CONTROLS = 500
