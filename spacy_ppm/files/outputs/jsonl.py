"""One record a line, as `spacy_ppm.extract` gives it, after the input's other columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...names import free_names
from .rows import Row, Writer, to_json, utf8

# JSON allows these in a string, but many readers take them for the end of the line.
_LINE_ENDS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


class JsonlWriter(Writer):
    def render(self, rows: Sequence[Row]) -> bytes:
        keys = ["text", "fields", *self.columns.details]
        names = dict(zip(keys, free_names(keys, self.columns.kept), strict=True))

        def merge(row: Row) -> Mapping[str, Any]:
            return {**row.kept, **{names.get(key, key): x for key, x in row.record.items()}}

        items = (merge(row) if row.kept else row.record for row in rows)
        lines = "".join([to_json(item) + "\n" for item in items])
        for line_end, escape in _LINE_ENDS.items():
            lines = lines.replace(line_end, escape)
        return utf8(lines)
