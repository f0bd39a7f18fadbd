"""Read a form's controls, with the labels that a person sees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cssselect import SelectorError
from lxml.html import HtmlElement

from ...errors import PPMError
from ...forms.controls import Control, Form, Option
from ...limits import MAX_FORM_BYTES, MAX_FORM_CONTROLS
from ..text import read_text
from .elements import fillable, forms_in, hides, is_disabled, kind_of, option_value, parse

_PROMPT = re.compile(r"[-–—(\[]+\D|$|(?:please|select|choose|bitte)\b", re.IGNORECASE)
_CONTROLS = ("input", "select", "textarea", "button")


def read_form(path: str | Path, selector: str | None = None) -> Form:
    """A CSS `selector` picks one of several forms: it may match the form or anything in it."""
    if str(path).startswith(("http://", "https://")):
        raise PPMError(f"No page is fetched: save {path} as an HTML file, and give that.")
    if Path(path).is_file() and Path(path).stat().st_size > MAX_FORM_BYTES:
        raise PPMError(
            f"{path} holds more than {MAX_FORM_BYTES >> 20} MB, the limit for a form's page, so "
            "save the page without its pictures."
        )
    page = read_text(path)
    root = parse(page)
    forms = forms_in(root)
    found = [
        (forms.index(form), groups)
        for form in (_select(root, forms, selector, path) if selector else forms)
        if (groups := fillable(form))
    ]
    if not found:
        raise PPMError(f"{path} has no form with a named, visible control to fill.")
    if len(found) > 1:
        choices = ", ".join(_selector_of(forms[index], groups) for index, groups in found[:10])
        raise PPMError(f"{path} has {len(found)} forms: choose one with a selector ({choices}).")
    index, groups = found[0]
    if len(groups) > MAX_FORM_CONTROLS:
        raise PPMError(
            f"The form in {path} has {len(groups):,} controls and the limit is "
            f"{MAX_FORM_CONTROLS:,}: disable those that the texts don't state."
        )
    labels = _Labels(root)
    controls = (_read_control(name, group, labels) for name, group in groups.items())
    return Form(tuple(filter(None, controls)), page, index)


def _select(
    root: HtmlElement, forms: list[HtmlElement], selector: str, path: str | Path
) -> list[HtmlElement]:
    try:
        matches = root.cssselect(selector)
    except SelectorError:
        raise PPMError(f"{selector!r} is no CSS selector: give one such as '#listing'.") from None
    near = {part for m in matches for part in (m, *m.iterancestors(), *m.iter("form"))}
    if chosen := [form for form in forms if form in near]:
        return chosen
    raise PPMError(f"No form in {path} matches the selector {selector!r}.")


def _selector_of(form: HtmlElement, groups: dict[str, list[HtmlElement]]) -> str:
    for key in ("id", "name", "action"):
        if form.get(key):
            return f'form[{key}="{form.get(key)}"]'
    return f'[name="{next(iter(groups))}"]'


def _read_control(name: str, group: list[HtmlElement], labels: "_Labels") -> Control | None:
    first, kind = group[0], kind_of(group[0])
    if kind == "select":
        options = [
            Option(option_value(option), option.get("label") or _text(option))
            for option in first.iter("option")
            if option_value(option) and not is_disabled(option) and not hides(option)
        ]
        if options and _PROMPT.match(options[0].label):
            del options[0]
        multiple = "multiple" in first.attrib
        return Control(name, labels.of(first), kind, tuple(options), multiple) if options else None
    if kind in ("checkbox", "radio"):
        boxes = tuple(Option(option_value(box), labels.of(box)) for box in group)
        named_by_group = len(group) > 1 or boxes[0].label.lower() in ("yes", "ja", "oui")
        label = labels.of_group(first) if named_by_group else boxes[0].label
        boxes = tuple(Option(value, shown or value) for value, shown in boxes)
        return Control(name, label, kind, boxes, kind == "checkbox" and len(group) > 1)
    return Control(name, labels.of(first), kind, multiple=len(group) > 1)


class _Labels:
    def __init__(self, root: HtmlElement) -> None:
        self._by_id = {element.get("id"): element for element in root.xpath("//*[@id]")}
        self._for: dict[str, list[HtmlElement]] = defaultdict(list)
        for label in root.xpath("//label[@for]"):
            self._for[label.get("for")].append(label)

    def of(self, control: HtmlElement) -> str:
        """Its label, or else the text that stands beside it."""
        tied = [*self._for.get(control.get("id"), ()), *control.iterancestors("label")]
        ticked = kind_of(control) in ("checkbox", "radio")
        return (
            next(filter(None, map(_text, tied)), "")
            or self._aria(control)
            or (_text_after(control) if ticked else "")
            or _text_before(control)
            or control.get("placeholder")
            or control.get("title", "")
        )

    def of_group(self, first: HtmlElement) -> str:
        """The question that a group of radio buttons or check boxes answers."""
        for outer in first.iterancestors():
            if outer.get("role") in ("radiogroup", "group") and self._aria(outer):
                return self._aria(outer)
            if outer.tag == "fieldset" and outer.find("legend") is not None:
                # A legend over several controls is only the heading of a section.
                if len(set(outer.xpath(".//input/@name|.//select/@name|.//textarea/@name"))) == 1:
                    return _text(outer.find("legend"))
                break
        return _text_before(next(first.iterancestors("label"), first))

    def _aria(self, element: HtmlElement) -> str:
        ids = element.get("aria-labelledby", "").split()
        named = [_text(self._by_id[key]) for key in ids if key in self._by_id]
        return " ".join(named) or element.get("aria-label", "")


def _text(element: HtmlElement) -> str:
    return _tidy("".join(_pieces(element)))


def _pieces(element: HtmlElement) -> Iterator[str]:
    if isinstance(element.tag, str) and element.tag not in _CONTROLS and not hides(element):
        yield element.text or ""
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split()).strip("*: ")


def _holds_control(element: HtmlElement) -> bool:
    return next(element.iter(*_CONTROLS), None) is not None


def _text_after(box: HtmlElement) -> str:
    after = box.getnext()
    if _tidy(box.tail) or after is None or _holds_control(after):
        return _tidy(box.tail)
    return _text(after)


def _text_before(element: HtmlElement) -> str:
    """The nearest text since the last control, as far out as a table's row."""
    for part in (element, *element.iterancestors())[:3]:
        if part.tag in ("form", "body", "html"):
            break
        for sibling in part.itersiblings(preceding=True):
            if _tidy(sibling.tail) or _holds_control(sibling):
                return _tidy(sibling.tail)
            if text := _text(sibling):
                return text
        if text := _tidy(part.getparent().text):
            return text
    return ""
