"""`ppm_form_filler`: fill a form from free text, knowing only its earlier submissions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..core.filler import WINDOW_TEXTS, Filled, Filler
from ..core.windows import Window
from ..errors import PPMError
from ..forms.controls import Value
from ..kb import KnowledgeBase
from ..models.method import State
from ..spans import SPANS_KEY
from .component import KB_SETTINGS, Component
from .docs import write_spans
from .inputs import to_texts, warn_of_losses

_FORM = "form"


def get_form(doc: Doc) -> dict[str, Value] | None:
    """It is kept with the evidence, so that it survives a DocBin."""
    groups = (doc.spans[key] for key in (SPANS_KEY, *doc.spans) if key in doc.spans)
    return next((group.attrs[_FORM] for group in groups if _FORM in group.attrs), None)


def set_form(doc: Doc, values: dict[str, Value]) -> None:
    """Give a reference Doc its right filling, for `nlp.evaluate`."""
    doc.spans.setdefault(SPANS_KEY, []).attrs[_FORM] = values


Doc.set_extension("ppm_form", getter=get_form, setter=set_form, force=True)


@Language.factory(
    "ppm_form_filler",
    assigns=["doc.spans", "doc._.ppm_form"],
    retokenizes=True,
    default_config={
        "spans_key": SPANS_KEY,
        "form": None,
        "selector": None,
        "window": WINDOW_TEXTS,
        **KB_SETTINGS,
    },
    default_score_weights={"form_value_f": 1.0, "form_value_p": 0.0, "form_value_r": 0.0},
)
def make_form_filler(
    nlp: Language,
    name: str,
    spans_key: str,
    form: str | None,
    selector: str | None,
    window: int,
    method: str,
    formats: dict[str, str | None],
) -> "FormFiller":
    return FormFiller(nlp, name, spans_key, Filler(method, formats, window, form, selector))


class FormFiller(Component[Filled]):
    def __init__(self, nlp: Language, name: str, spans_key: str, filler: Filler) -> None:
        super().__init__(nlp, name, spans_key)
        self.filler = filler

    @property
    def labels(self) -> tuple[str, ...]:
        return self.filler.labels

    @property
    def is_fitted(self) -> bool:
        return self.filler.is_fitted

    def add_kb(self, source: Any, columns: Any = None) -> None:
        """Add earlier submissions: a path, records or `{control name: values}`."""
        warn_of_losses(self.filler.add_kb(source, columns))

    def fit(self, texts: Any) -> None:
        """Learn from strings, Docs, a DocBin or a list's file, and keep it for single texts."""
        self.filler.fit(to_texts(texts))

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Language | None = None,
        kb: Any = None,
        columns: Any = None,
        fit: Any = None,
    ) -> None:
        """Take what `[initialize.components]` gives. spaCy's training examples teach nothing."""
        if kb is not None:
            self.filler.kb = KnowledgeBase()
            self.add_kb(kb, columns)
        if fit is not None:
            self.fit(fit)

    def set_annotations(self, docs: Sequence[Doc], filled: Filled) -> None:
        for doc, (_, values, marks, error) in zip(docs, filled.fillings, strict=True):
            starts, ends, labels, scores, _ = zip(*marks, strict=True) if marks else [()] * 5
            attrs = {"scores": list(scores), _FORM: values, **({"error": error} if error else {})}
            write_spans(doc, self.spans_key, starts, ends, labels, attrs)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Examples whose reference has no `ppm_form` are left out."""
        from ..scoring.forms import score_fillings

        figures = score_fillings(
            (right, example.predicted.spans[self.spans_key].attrs[_FORM])
            for example in examples
            if (right := get_form(example.reference)) is not None
        )
        return {f"form_{name.removeprefix('form_')}": x for name, x in figures.items()}

    def to_state(self) -> State:
        return self.filler.to_state()

    def load_state(self, state: State) -> None:
        self.filler.load_state(state)

    def _label(self, lines: Sequence[str]) -> Filled:
        return self.filler.fill(list(map(str, lines)))

    def _windows(self, lines: Iterable[str], batch_size: int) -> Iterator[Window]:
        return self.filler.windows(lines, batch_size)

    def _run(self, window: Window) -> Iterable[Filled]:
        return self.filler.run(window)


def find_filler(nlp: Language) -> Filler:
    for _, component in nlp.pipeline:
        if isinstance(component, FormFiller):
            return component.filler
    raise PPMError("The pipeline has no ppm_form_filler: add or enable one.")
