"""LaTeX in a value, as the text that it prints."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

# pylatexenc is slow, so it gets each command or formula alone, and each only once.
_COMMAND = re.compile(
    r"""\\(?:cite\w{0,9}|label|ref)\{[^{}]{0,200}\}"""
    r"""|\\(?:[`'^"~=.]\ ?|[bcdHkrtuv](?![a-zA-Z])\ ?)(?:\{\\?\w\ ?\}|\\[ij]\b\ ?|\w)"""
    r"""|\\[a-zA-Z]{1,40}\ ?|\\."""
)
_FORMULA = re.compile(r"(?<!\\)\$([^$]{1,200})\$")
_MARKUP = re.compile(rf"{_COMMAND.pattern}|[{{}}~]|--+|``|''")
_SIGNS = {"{": "", "}": "", "~": " ", "``": '"', "''": '"', r"\LaTeX": "LaTeX", r"\TeX": "TeX"}
_converter = LatexNodes2Text()


def to_text(value: str) -> str:
    if "$" in value:
        value = _FORMULA.sub(r"\1", value)
    return _MARKUP.sub(lambda found: _convert(found[0]), " ".join(value.split())).strip()


@lru_cache(maxsize=4096)
def _convert(markup: str) -> str:
    if markup.startswith("--"):
        return "-"
    if markup.strip() in _SIGNS:
        return _SIGNS[markup.strip()]
    try:
        # The braces stand in for an argument, which stays where it is.
        text = _converter.latex_to_text(markup.rstrip() + "{}" if markup[1:2] != " " else markup)
    except Exception:  # it has no error of its own for a command that lacks its arguments
        return ""
    # A placeholder, such as <cit.>, is nothing that a reference prints.
    return "" if len(text) > 1 and text[0] in "<%" else unicodedata.normalize("NFC", text)
