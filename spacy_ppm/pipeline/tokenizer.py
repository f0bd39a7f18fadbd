"""A lossless tokenizer that cuts wherever a field can start or end."""

import re
import sys
import weakref
from collections.abc import Callable
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from .. import characters

TOKENIZER = "spacy_ppm.Tokenizer.v1"

_MARK = "\u0300"
# What is left between two matches is nothing, or the one space that a token may own.
_TOKEN = re.compile(
    rf"([A-Za-z][A-Za-z{_MARK}]*|[0-9][0-9{_MARK}]*|[!-~{_MARK}\0-\b\x0e-\x1b\x7f]{_MARK}*"
    r"|(?<!\S)\s+|[^\S ]\s*)"
)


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

    def __call__(self, text: str) -> Doc:
        global _latest
        if text.isascii():
            parts = _TOKEN.split(text)
        else:
            cuts = list(accumulate(map(len, _TOKEN.split(text.translate(_STAND_INS))), initial=0))
            parts = [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
        doc = Doc(self.vocab, parts[1::2], parts[2::2])  # type: ignore[arg-type]
        _latest = weakref.ref(doc), text
        return doc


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
