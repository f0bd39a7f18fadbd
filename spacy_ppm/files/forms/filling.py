"""Write a form's page with values in its controls."""

import re
from collections.abc import Mapping
from itertools import zip_longest

import lxml.html
from lxml.html import HtmlElement

from ...forms.controls import Form, Value
from .elements import fillable, forms_in, is_disabled, kind_of, option_value, parse

_NOT_ALLOWED_IN_HTML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fill_page(form: Form, values: Mapping[str, Value]) -> bytes:
    """The page in UTF-8. A control with no value is emptied, so that it posts no default."""
    root = parse(form.page)
    groups = fillable(forms_in(root)[form.index])
    for control in form.controls:
        group, given = groups[control.name], values.get(control.name, [])
        items = [given] if isinstance(given, str) else given
        if control.kind == "select":
            _select(group[0], items)
        elif control.options:
            for box in group:
                _flag(box, "checked", option_value(box) in items)
        else:
            # The last box of a name takes all the values that are left.
            last = len(group) - 1
            for box, text in zip_longest(group, [*items[:last], ", ".join(items[last:])]):
                _type(box, _NOT_ALLOWED_IN_HTML.sub("", text or ""))
    _declare_utf8(root)
    return lxml.html.tostring(root.getroottree(), encoding="utf-8")


def _select(select: HtmlElement, items: list[str]) -> None:
    options = list(select.iter("option"))
    for option in options:
        _flag(option, "selected", option_value(option) in items and not is_disabled(option))
    if not items and "multiple" not in select.attrib:
        # With nothing selected, a browser would post the first option.
        blank = next((option for option in options if not option_value(option)), None)
        if blank is None:
            select.insert(0, blank := lxml.html.Element("option", value=""))
        _flag(blank, "selected", True)


def _flag(element: HtmlElement, name: str, on: bool) -> None:
    if on:
        element.set(name, name)
    else:
        element.attrib.pop(name, None)


def _type(box: HtmlElement, text: str) -> None:
    if kind_of(box) == "textarea":
        box[:] = []
        box.text = text
    else:
        box.set("value", text)


def _declare_utf8(root: HtmlElement) -> None:
    for meta in list(root.iter("meta")):
        if "charset" in meta.attrib or meta.get("http-equiv", "").lower() == "content-type":
            meta.drop_tree()
    if root.find("head") is None:
        root.insert(0, lxml.html.Element("head"))
    root.find("head").insert(0, lxml.html.Element("meta", charset="utf-8"))
