"""Turn a span's text into what its control accepts: "$4,500" into 4500, "3 May 2024" into ISO."""

import re
from datetime import datetime

from dateutil import parser

from ..kb import Field
from ..records.values import tidy
from .controls import Control

_PATTERNS = {"date": "%Y-%m-%d", "time": "%H:%M"}
# A mark before exactly three digits groups thousands, unless only a zero comes before it.
_NUMBER = re.compile(r"([-−]?)([1-9]\d{0,2}(?:[.,'’\s]\d{3})+|\d+)(?:[.,](\d+))?")
_SIGNS = re.compile(r"^[$€£¥#] ?| ?[$€£¥]$")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DAY_FIRST = re.compile(r"\d{1,2}\.")
_HOUR_MARK = re.compile(r"(?<=\d)[.h](?=\d\d\b|\d\d[ap])")
# A date that lacks a part takes it from the default, and so comes out differently for these two.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3, 3)


class _Months(parser.parserinfo):
    MONTHS = [  # type: ignore[assignment]
        tuple(names.split())
        for names in (
            "jan january januar januari janvier enero janeiro gennaio",
            "feb february februar februari février febrero fevereiro febbraio",
            "mar march märz maart mars marzo março",
            "apr april avril abril aprile",
            "may mai mei mayo maio maggio",
            "jun june juni juin junio junho giugno",
            "jul july juli juillet julio julho luglio",
            "aug august augustus août agosto",
            "sep sept september septembre septiembre setembro settembre",
            "oct okt october oktober octobre octubre outubro ottobre",
            "nov november novembre noviembre novembro",
            "dec dez december dezember décembre diciembre dezembro dicembre",
        )
    ]


_DATES = parser.parser(_Months())


def kind_of(control: Control, field: Field) -> str:
    """A text box that only ever got digits takes its numbers without thousands marks too."""
    if control.kind == "text" and field.values and all(map(str.isdecimal, field.values)):
        return "digits"
    return control.kind


def to_control(text: str, kind: str) -> str:
    """The value for a control of this kind, or "" if the text doesn't give a whole one."""
    text = tidy(text)
    if kind == "number" or (kind == "digits" and _NUMBER.fullmatch(_SIGNS.sub("", text))):
        return _to_number(text)
    if kind in _PATTERNS:
        return _to_moment(text, kind)
    if kind == "email" and "@" not in text:
        return ""
    if kind == "url" and "://" not in text:
        return f"https://{text}"
    return text


def _to_number(text: str) -> str:
    if not (match := _NUMBER.search(text)):
        return ""
    whole, part = (
        "".join(str(int(c)) for c in x or "" if c.isdecimal()) for x in match.group(2, 3)
    )
    return f"{'-' if match[1] else ''}{whole}{'.' if part else ''}{part}"


def _to_moment(text: str, kind: str) -> str:
    """What every reading agrees on: nothing for "3 May", or for "01/02/2024"."""
    if kind == "time":
        text = _HOUR_MARK.sub(":", text)
    orders = (
        [False] if _YEAR_FIRST.match(text) else [True] if _DAY_FIRST.match(text) else [False, True]
    )
    try:
        readings = {
            _DATES.parse(text, default, ignoretz=True, dayfirst=order, fuzzy=True).strftime(
                _PATTERNS[kind]
            )
            for default in _DEFAULTS
            for order in orders
        }
    except (ValueError, OverflowError):
        return ""
    return readings.pop() if len(readings) == 1 else ""
