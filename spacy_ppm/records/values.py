"""Clean the text of one span: no cue words, no stray punctuation, lists split."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

from .edges import CLOSERS, OPENERS
from .names import split_names

SINGLE, ITEMS, NAMES = "single", "items", "names"

PREPOSITIONS = ("in", "by")  # cues that never follow their value
SEPARATORS = " ,;:|/\\-–—·•、，。；："
ITEM_SEPARATORS = {",": r"(?<!\d),|,(?!\d)", " and ": " and ", " & ": " & "}
_BRACKET = re.compile(f"[{re.escape(OPENERS + CLOSERS)}]")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])([-‐\xad])[\n\r\v\f\x85\u2028\u2029]+(?=(\w))")
_BROKEN_AT_SIGN = re.compile(r"(?<=\S[-‐–/])[\n\r\v\f\x85\u2028\u2029]+")
_LAST_WORD = re.compile(r"([-‐]?)([^\W\d_]*)$")
_FORMS: Final = ("NFC", "NFD")
_QUOTE_PAIRS = ('""', "“”", "„“", "''", "‘’", "«»", "「」")
# In spans that people marked: a full stop after what is unlikely to be an abbreviation.
_FINAL_STOP = re.compile(r"(?:[\d)\]\"”]|[^\W\d_]{8}|\w\w \w{5,7}|[A-Z]{4})(?<!str)\.$")


class Style(NamedTuple):
    """How the values of one field are cleaned."""

    kind: str = SINGLE
    cues: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # openings of known values that only look like a cue
    inner: tuple[str, ...] = ()  # separators that occur inside one item, and so don't split


def tidy(text: str) -> str:
    """One line with single spaces, paired brackets, and no separators at the ends."""
    if not text.isprintable():
        text = _BROKEN_AT_SIGN.sub("", _BROKEN_WORD.sub(_mend_word, text)).replace("\xad", "")
    text = " ".join(text.split())
    if _BRACKET.search(text):
        text = _drop_unpaired(text)
    return text if text[:1].isalnum() and text[-1].isalnum() else _trim(text)


def unwrap(text: str) -> str:
    """`tidy`, and without what encloses or ends the whole field, as in "(1994)."."""
    text = tidy(text)
    for _ in range(3):
        if text.endswith(".") and _FINAL_STOP.search(text, len(text) - 11):
            text = text[:-1]
        if len(text) < 3 or text[0].isalnum():
            break
        ends, inside = text[0] + text[-1], text[1:-1]
        quoted = ends in _QUOTE_PAIRS and not re.search(rf"[{ends}](?!\w)", inside)
        bracketed = ends[0] in OPENERS and ends[1] in CLOSERS and _drop_unpaired(inside) == inside
        if not (quoted or bracketed):
            break
        text = tidy(inside)
    return text


def make_reader(style: Style) -> Callable[[str], str | list[str]]:
    """A function from a span's tidy text to its value, which is never empty."""
    drop_cues = _cue_dropper(style.cues, style.keep) if style.cues else str
    if style.kind == SINGLE:
        return drop_cues
    split = split_names if style.kind == NAMES else _item_splitter(style.inner)
    return lambda text: split(drop_cues(text)) or [text]


def _trim(text: str) -> str:
    """A sign that touches a word may be part of it: "-5", ".NET", "A-", a URL's slash."""
    start = len(text) - len(text.lstrip(SEPARATORS + "."))
    end = len(text.rstrip(SEPARATORS))
    if start >= end:
        return ""
    if text[:start].endswith(("-", "–", ".", "/")) and (start == 1 or text[start - 2] == " "):
        start -= 1
    if text[end : end + 1] == "-" or (text[end : end + 1] == "/" and "://" in text):
        end += 1
    return text[start:end]


def _mend_word(match: re.Match[str]) -> str:
    """Keep the hyphen of "Navier-Stokes" and "state-of-the-art", but not that of "algo-rithm"."""
    before = _LAST_WORD.search(match.string[max(match.start() - 30, 0) : match.start()])
    assert before
    compound = before[1] or len(before[2]) == 1 or not match[2].islower() or before[2].isupper()
    return match[1] if compound else ""


def _drop_unpaired(text: str) -> str:
    unclosed, unopened = [], []
    for match in _BRACKET.finditer(text):
        if match[0] in OPENERS:
            unclosed.append(match.start())
        elif unclosed:
            unclosed.pop()
        else:
            unopened.append(match.start())
    if not (unopened or unclosed):
        return text
    cuts = [-1, *unopened, *unclosed, len(text)]
    parts = (text[a + 1 : b].strip() for a, b in zip(cuts, cuts[1:], strict=False))
    return " ".join(filter(None, parts)).replace(" ,", ",")


def _cue_dropper(cues: tuple[str, ...], keep: tuple[str, ...]) -> Callable[[str], str]:
    """An abbreviated cue needs its full stop, a colon or a number: "Ed." but not "Ed Lee"."""
    short = _either(cue.rstrip(".") for cue in cues if cue[-1] in ".°º")
    whole = _either(cue for cue in cues if cue[-1] not in ".°º")
    leading = re.compile(
        rf"""(?: (?! {_either(keep)} ) (?:
            (?: {short} | {whole} ) (?: \.? | -\d\d ) [ ]? :
            | \( (?: {short} | {whole} ) \.? \) ,?
            | (?: {whole} ) [.,]? [ ]
            | (?: {short} ) (?: \. ,? | (?= [ ][\d(+\#] ) | (?<! (?-i:\b[A-Z]) ) (?= \d ) )
        ) [ ]? (?: \# [ ]? )? ){{1,3}}""",
        re.IGNORECASE | re.VERBOSE,
    )
    closing = [cue.rstrip(".") for cue in cues if cue not in PREPOSITIONS]
    # Most values have no cue, and their ends show that sooner than a pattern does.
    openings = {"(", *(unicodedata.normalize(form, cue)[0] for cue in cues for form in _FORMS)}
    endings = tuple({cue[-2:] for cue in closing})
    finals = {*".)]", *(case(cue)[-1:] for cue in closing for case in (str.lower, str.upper))}
    # After a word, only a cue in lower case or with its full stop counts.
    apart = r"(?:[,(\[] ?|(?<=[\d.]) |(?<=\d)(?=\w+\.)|(?<=\w) (?=(?-i:[a-z])|\w{3,4}\.))"
    trailing = re.compile(rf"{apart}(?:{_either(closing)})\.?[)\]]?$", re.IGNORECASE)

    def drop(text: str) -> str:
        value = text
        if text[0].lower() in openings and (match := leading.match(text)):
            value = text[match.end() :]
        if (
            text[-1] in finals
            and value.rstrip(".)]").lower().endswith(endings)
            and (match := trailing.search(value, len(value) - 20))
        ):
            before = value[: match.start()].rstrip(SEPARATORS)
            if not (before.isalpha() and match[0].startswith(",") and match[0].istitle()):
                value = before  # but in "Lee, Ed" it is a given name
        if value is text or (value[:1].isalnum() and value[-1].isalnum()):
            return value
        value = unwrap(value)
        return value if any(map(str.isalnum, value)) else text

    return drop


def _either(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first, with accents in either encoding."""
    forms = {unicodedata.normalize(form, word) for word in words for form in _FORMS}
    return "|".join(map(re.escape, sorted(forms, key=lambda word: (-len(word), word)))) or "(?!)"


def _item_splitter(inner: tuple[str, ...]) -> Callable[[str], list[str]]:
    cuts = "|".join(
        ["[;|、，；]", *(cut for mark, cut in ITEM_SEPARATORS.items() if mark not in inner)]
    )
    # Whatever is in brackets stays with its item.
    item = re.compile(rf"(?:\([^()]{{0,200}}\)|(?!{cuts}).)+|{cuts}")
    is_cut = re.compile(cuts).fullmatch
    return lambda text: [
        value for part in item.findall(text) if not is_cut(part) and (value := tidy(part))
    ]
