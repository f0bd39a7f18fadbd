"""The built-in readers, registered by extension.

A reader takes a path and returns a `Table`, or just the rows of one. A module here loads its
libraries, so it is imported only when a file calls for it.
"""

from functools import partial
from importlib import import_module
from pathlib import Path

from ...registry import readers
from .rows import Table

_MODULES = {
    "bibtex": (".bib", ".bibtex"),
    "delimited": (".csv", ".tsv", ".tab"),
    "json_records": (".json", ".jsonl", ".ndjson"),
    "ris": (".ris",),
    "sheets": (".xlsx", ".xlsm", ".xls", ".ods"),
    "tagged": (".xml",),
}


def _read(module: str, *paths: Path) -> Table:
    return import_module(f"{__name__}.{module}").read(*paths)


for _module, _extensions in _MODULES.items():
    for _extension in _extensions:
        if _extension not in readers:
            readers.register(_extension, func=partial(_read, _module))
