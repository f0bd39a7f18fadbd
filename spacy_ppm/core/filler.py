"""What `ppm_form_filler` owns: the form, its earlier submissions and what `fit` learned."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import PPMError
from ..forms.controls import Control, Form, Value
from ..kb import Field, KnowledgeBase, Source
from ..limits import MAX_LINE_CHARS
from ..models.method import State
from ..names import name_key
from .marks import Mark
from .once import built_once, forget_built
from .settings import check_method, check_window
from .windows import BATCH_CHARS, Window, cut, cut_windows, sample

if TYPE_CHECKING:
    from ..formats import Rule
    from ..models.forms import FormMethod
    from ..records import Cleaner
    from .entry import Entry

WINDOW_TEXTS = 2_000
_LEARNED_BATCHES = 4  # more than this teaches little more, and takes much memory
_RULES_BY_KIND = {
    "date": "date",
    "email": "email",
    "url": "url",
    "tel": "phone",
    "time": r"(?i)(?<![:.])\d\d?(?:(?:[:.]\d\d)? ?[ap]\.?m|[:h]\d\d)",
}


class Filling(NamedTuple):
    """One text's filled form."""

    text: str
    values: dict[str, Value]
    evidence: list[Mark]
    error: str | None = None


class Filled(NamedTuple):
    fillings: list[Filling]

    @property
    def texts(self) -> list[str]:
        return [filling.text for filling in self.fillings]


class Filler:
    """Fills by what it was fitted to or, until then, by what each window of texts teaches."""

    def __init__(
        self,
        method: str = "joint",
        formats: Mapping[str, str | None] | None = None,
        window: int = WINDOW_TEXTS,
        form_file: str | Path | None = None,
        selector: str | None = None,
    ) -> None:
        check_method(method)
        check_window(window, "texts")
        self.method_name, self.formats, self.window = method, dict(formats or {}), window
        self.kb = KnowledgeBase()
        # The file is read with the first submissions, so a saved model never needs it.
        self._form_file, self._selector = form_file and str(form_file), selector
        self._form: Form | None = None
        self._fitted: State | None = None
        self._sample: list[str] | None = None  # to fit again when the KB changes; never saved

    def add_kb(self, source: Any, columns: Any = None) -> list[Source]:
        """Returns the new sources, which tell how reading them went."""
        from ..files.forms import read_form
        from ..files.kb import read_kb

        sources = read_kb(source, columns)
        kb = KnowledgeBase((*self.kb.sources, *sources))
        if not kb.fields:
            raise PPMError("The submissions hold no values: give a table with some filled rows.")
        if self._form is None and self._form_file is not None:
            self._form = read_form(self._form_file, self._selector)
        if self._form and not any(self._form.columns(kb.fields)):
            names = ", ".join(control.name for control in self._form.controls[:20])
            raise PPMError(
                f"No column of the submissions is named like a control of the form ({names}): "
                "rename the columns."
            )
        loaded = self._fitted if self._sample is None else None
        if loaded and not self._form and not set(kb.fields) <= set(loaded["labels"]):
            raise PPMError("A saved model can't take new columns: build and fit a new one.")
        forget_built(self)
        self.kb = kb
        if self._sample is not None:
            self._fitted = self._learn(self._sample)
        return sources

    @property
    def is_fitted(self) -> bool:
        return self._fitted is not None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(control.name for control in self.form.controls) if self.kb.fields else ()

    @built_once
    def form(self) -> Form:
        if not self.kb.fields:
            raise PPMError(
                "There are no submissions yet: give add_kb a table of them, or set `kb` under "
                "[initialize.components] in the config."
            )
        known = set(map(name_key, self.kb.fields))
        declared = [name for name in self.formats if name_key(name) not in known]
        return self._form or Form.of_text_boxes([*self.kb.fields, *declared])

    def fit(self, texts: Iterable[str]) -> None:
        lines = sample((text for text in texts if text.strip()), self.window)
        if not lines:
            raise PPMError("There is nothing to fit: give some texts.")
        self._fitted, self._sample = self._learn(lines), lines

    def windows(self, lines: Iterable[str], batch_size: int) -> Iterator[Window]:
        if self.is_fitted:
            return map(Window, cut(lines, batch_size))
        return cut_windows(lines, self.window)

    def run(self, window: Window) -> Iterator[Filled]:
        learned = self._fitted or self._learn(list(map(str, [*window.borrowed, *window.lines])))
        for lines in cut(window.lines, most_chars=self._batch_chars):
            yield self.fill(list(map(str, lines)), learned)

    def stream(self, texts: Iterable[str]) -> Iterator[Filling]:
        for window in self.windows(texts, self.window):
            for filled in self.run(window):
                yield from filled.fillings

    def fill(self, texts: Sequence[str], learned: State | None = None) -> Filled:
        """By what was `learned`, or else fitted, or else by the submissions alone."""
        read = ["" if len(text) > MAX_LINE_CHARS else text for text in texts]
        spans, options = self._method.label(read, learned or self._fitted or self._unlearned)
        chosen = iter(options.tolist())
        fillings = []
        for text, row in zip(texts, self._cleaner.widen(read, spans).rows(), strict=True):
            values, evidence = self._entry.enter(text, row, islice(chosen, len(row)))
            fillings.append(Filling(text, values, evidence, _refusal(text)))
        return Filled(fillings)

    def to_state(self) -> State:
        return {
            "settings": [self.method_name, self.formats, self.window],
            "form": self._form and self._form.to_state(),
            "form_file": None if self._form else [self._form_file, self._selector],
            "kb": self.kb.to_state(),
            "fitted": self._fitted,
        }

    def load_state(self, state: State) -> None:
        forget_built(self)
        self.method_name, self.formats, self.window = state["settings"]
        self._form = state["form"] and Form.from_state(state["form"])
        self._form_file, self._selector = state["form_file"] or (None, None)
        self.kb = KnowledgeBase.from_state(state["kb"])
        self._fitted, self._sample = state["fitted"], None

    def __getstate__(self) -> State:
        return self.to_state()

    def __setstate__(self, state: State) -> None:
        self.load_state(state)

    def _learn(self, texts: Sequence[str]) -> State:
        texts = [text for text in dict.fromkeys(texts) if len(text) <= MAX_LINE_CHARS]
        step = sum(map(len, texts)) // (_LEARNED_BATCHES * self._batch_chars) + 1
        return {**self._method.learn(texts[::step]), "labels": list(self.labels)}

    @built_once
    def _batch_chars(self) -> int:
        """Every run of words is a candidate for each text box, so many boxes take less text."""
        boxes = sum(not control.options for control in self._controls)
        return BATCH_CHARS * 4 // max(boxes, 4)

    @built_once
    def _unlearned(self) -> State:
        return self._learn([])

    @built_once
    def _controls(self) -> list[Control]:
        from ..models.forms.spellings import as_asked

        return list(map(as_asked, self.form.controls, self._fields.values()))

    @built_once
    def _fields(self) -> dict[str, Field]:
        """Each control's submitted values."""
        columns = self.form.columns(self.kb.fields)
        return {
            name: self.kb.fields[column] if column else Field()
            for name, column in zip(self.labels, columns, strict=True)
        }

    @built_once
    def _entry(self) -> "Entry":
        from .entry import Entry

        return Entry(self._controls, list(self._fields.values()))

    @built_once
    def _rules(self) -> "dict[str, tuple[Rule, ...]]":
        from ..formats import attach_rules

        boxes = [control for control in self._controls if not control.options]
        typed = {box.name: _RULES_BY_KIND[box.kind] for box in boxes if box.kind in _RULES_BY_KIND}
        names = {name_key(box.name): box.name for box in boxes}
        if unknown := [name for name in self.formats if name_key(name) not in names]:
            raise PPMError(f"The form has no text box {unknown[0]!r} to give a format to.")
        chosen = {names[name_key(name)]: rule for name, rule in self.formats.items()}
        # Bare numbers can't show whether they are prices or zip codes: only the name can.
        fields = {
            box.name: Field() if kind in ("number", "digits") else self._fields[box.name]
            for box, kind in zip(self._controls, self._entry.kinds, strict=True)
            if not box.options
        }
        return attach_rules(fields, typed | chosen)

    @built_once
    def _method(self) -> "FormMethod":
        from ..models.forms import JointFiller, PublishedFiller

        method = JointFiller if self.method_name == "joint" else PublishedFiller
        return method(self._controls, self._fields, self._rules)

    @built_once
    def _cleaner(self) -> "Cleaner":
        from ..records import Cleaner

        return Cleaner(self._fields, self._rules, self.labels)


def _refusal(text: str) -> str | None:
    if len(text) <= MAX_LINE_CHARS:
        return None
    return (
        f"This text has {len(text):,} characters and the limit is {MAX_LINE_CHARS:,}: give each "
        "ad or message as a text of its own."
    )
