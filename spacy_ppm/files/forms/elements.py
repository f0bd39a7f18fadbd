"""Find the elements of a page that a person could fill, as a browser sees them."""

import re
from collections import defaultdict

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

_TYPED = ("number", "date", "time", "email", "url", "tel")
_TICKED = ("checkbox", "radio")
_LEFT_ALONE = (
    *("hidden", "password", "file", "submit", "reset", "button", "image"),
    *("color", "range", "week", "month", "datetime-local"),
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NEVER_SHOWN = ("template", "script", "style", "datalist", "noscript")


def parse(page: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", default_doctype=False)
    try:
        return lxml.html.document_fromstring(page.encode("utf-8", "replace"), parser)
    except ParserError:  # nothing but space and comments
        return lxml.html.Element("html")


def forms_in(root: HtmlElement) -> list[HtmlElement]:
    """A page with no form element is taken as one form."""
    return list(root.iter("form")) or [root]


def kind_of(element: HtmlElement) -> str:
    """Browsers take an input of an unknown type for a text box."""
    if element.tag != "input":
        return element.tag
    kind = element.get("type", "").lower()
    return kind if kind in (*_TYPED, *_TICKED, *_LEFT_ALONE) else "text"


def fillable(form: HtmlElement) -> dict[str, list[HtmlElement]]:
    """The form's controls by name. Those of one name are all of one kind."""
    groups: dict[str, list[HtmlElement]] = defaultdict(list)
    for element in form.getroottree().iter("input", "select", "textarea"):
        name, kind = element.get("name"), kind_of(element)
        if name and kind not in _LEFT_ALONE and _belongs(element, form) and _is_open(element):
            group = groups[name]
            if not group or kind == kind_of(group[0]):
                group.append(element)
    return groups


def option_value(element: HtmlElement) -> str:
    """What an option, radio button or check box posts."""
    default = " ".join(element.text_content().split()) if element.tag == "option" else "on"
    return element.get("value", default)


def is_disabled(element: HtmlElement) -> bool:
    outer = element.iterancestors("fieldset", "optgroup")
    return any("disabled" in part.attrib for part in (element, *outer))


def hides(element: HtmlElement) -> bool:
    """Whether the element hides itself and all that it holds. Style sheets are not read."""
    return (
        element.tag in _NEVER_SHOWN
        or "hidden" in element.attrib
        or bool(_HIDING_STYLE.search(element.get("style", "")))
    )


def _belongs(element: HtmlElement, form: HtmlElement) -> bool:
    if form.tag != "form":
        return True
    if "form" in element.attrib:
        return element.get("form") == form.get("id")
    return next(element.iterancestors("form"), None) is form


def _is_open(element: HtmlElement) -> bool:
    if is_disabled(element) or any(map(hides, element.iterancestors())):
        return False
    if kind_of(element) in _TICKED and hides(element):
        # Pages often hide a box and draw their own in its label.
        return element.getparent().tag == "label" or element.label is not None
    return not hides(element) and "readonly" not in element.attrib
