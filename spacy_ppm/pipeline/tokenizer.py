"""A lossless tokenizer that cuts wherever a field can start or end."""

import re
import sys
import weakref
from collections.abc import Callable, Iterable

import spacy.tokenizer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from .. import characters

TOKENIZER = "spacy_ppm.Tokenizer.v1"

_MARK = "\u0300"
_TOKEN = re.compile(rf"[A-Za-z][A-Za-z{_MARK}]*|[0-9][0-9{_MARK}]*|\s+|.{_MARK}*")


class _StandIns(dict[int, str]):
    """For each character, one of its kind that the pattern knows."""

    _BY_KIND = {
        **dict.fromkeys((characters.LOWER, characters.UPPER, characters.UNCASED), "a"),
        **dict.fromkeys((characters.SPACE, characters.NEWLINE), "\t"),
        characters.DIGIT: "0",
        characters.MARK: _MARK,
    }

    def __missing__(self, code: int) -> str:
        (kind,) = characters.KINDS[characters.encode(chr(code))]
        self[code] = self._BY_KIND.get(kind, "#")
        return self[code]


_STAND_INS = _StandIns({code: chr(code) for code in range(128)})

# The Doc made last, with its text.
_latest: tuple[Callable[[], Doc | None], str] = (lambda: None, "")


class Tokenizer(DummyTokenizer):
    """A token is a word as the models see it, one other character, or extra whitespace."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        # spaCy's tokenizer cuts at whitespace and caches each chunk, but can save only a regex.
        self._tokenize = spacy.tokenizer.Tokenizer(vocab, infix_finditer=_find_tokens)

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[Vocab]]:
        return Tokenizer, (self.vocab,)

    def __call__(self, text: str) -> Doc:
        global _latest
        doc = self._tokenize(text)
        _latest = weakref.ref(doc), text
        return doc


def _find_tokens(chunk: str) -> Iterable[re.Match[str]]:
    kinds = chunk if chunk.isascii() else chunk.translate(_STAND_INS)
    return () if kinds.isalpha() or kinds.isdigit() else _TOKEN.finditer(kinds)


def text_of(doc: Doc) -> str:
    """`doc.text`, which spaCy joins anew from the tokens each time, unless it is still at hand."""
    latest, text = _latest
    return text if latest() is doc else doc.text


@registry.tokenizers(TOKENIZER)
def make_tokenizer() -> Callable[[Language], Tokenizer]:
    return _create_tokenizer


def _create_tokenizer(nlp: Language) -> Tokenizer:
    # spaCy's limit guards its parser, and would end a whole stream at one long text.
    nlp.max_length = sys.maxsize
    return Tokenizer(nlp.vocab)
