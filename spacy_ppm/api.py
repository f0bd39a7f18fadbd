"""The functions at the top of the package."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .core.knowledge import Knowledge
from .core.labeller import Labeller
from .core.results import Labelled
from .errors import PPMError
from .pipeline import find_labeller, record
from .pipeline.inputs import to_texts, warn_of_losses
from .pipeline.tokenizer import TOKENIZER

if TYPE_CHECKING:
    from .records import Record

__all__ = ["extract", "from_kb", "record", "to_labeller"]

# What each choice of `pipe` needs before it.
_EARLIER_STAGES = {
    "ppm": (),
    "ppm_blocker": (),
    "ppm_matcher": ("ppm_blocker",),
    "ppm_refiner": ("ppm_blocker", "ppm_matcher"),
    "ppm_splitter": (),
    "ppm_form_filler": (),
}


def from_kb(
    kb: Any, pipe: str = "ppm", *, lang: str = "en", columns: Any = None, **settings: Any
) -> Language:
    """A blank pipeline with our tokenizer, the component `pipe` with these settings, and its KB.

    A later stage comes with those before it, and each setting goes to the stages that have it.
    """
    if pipe not in _EARLIER_STAGES:
        raise PPMError(f"There is no pipe {pipe!r}: choose one of {', '.join(_EARLIER_STAGES)}.")
    nlp = spacy.blank(lang, config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}})
    settings = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in settings.items()}
    stages = {
        name: nlp.get_factory_meta(name).default_config or {}
        for name in (*_EARLIER_STAGES[pipe], pipe)
    }
    known = dict.fromkeys(chain(*stages.values()))
    if unknown := [name for name in settings if name not in known]:
        raise PPMError(f"{pipe} has no setting {unknown[0]!r}: it has {', '.join(known)}.")
    for name, own in stages.items():
        nlp.add_pipe(name, config={key: value for key, value in settings.items() if key in own})
    holder: Any = nlp.pipeline[0][1]
    holder.add_kb(kb, columns)
    return nlp


def extract(lines: Iterable[str | Doc], kb_or_nlp: Any) -> "Iterator[Record]":
    """Each line's record, as `doc._.ppm_record` has it, without building Docs.

    Of a pipeline only our component runs. With `ppm_splitter`, every record of each text comes out.
    """
    if isinstance(lines, str | bytes | os.PathLike):
        raise PPMError("extract takes many lines: give it [line], or the lines of an open file.")
    labeller = to_labeller(kb_or_nlp)
    batches = labeller.stream(to_texts(lines))
    if labeller.settings.split:
        batches = (batch.split()[1] for batch in batches)
    return chain.from_iterable(map(Labelled.records, batches))


def to_labeller(kb_or_nlp: Any) -> Labeller:
    if isinstance(kb_or_nlp, Language):
        return find_labeller(kb_or_nlp)
    knowledge = Knowledge()
    warn_of_losses(knowledge.add_kb(kb_or_nlp))
    return Labeller(knowledge)
