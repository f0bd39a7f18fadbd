"""The ways in which a text may name an option, a yes/no control or a control's label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from ...forms.controls import Control, Option
from ...kb import Field
from . import language
from .method import UNTICKED

# How sure a spelling is. A hint counts only where the words around it speak for it too.
WHOLE, PART, HINT, REMOTE = 1.0, 0.5, 0.05, 0.01

_WORDS = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_PARTS = re.compile(r"[/(),;:|]|\s[-–]\s|\bor\b")
_FILLERS = frozenset(language.FILLERS.split())
_SHORTEST_STEM = 5


def words_of(text: str) -> list[str]:
    return _WORDS.findall(_HUMP.sub(" ", text).lower())


def label_uses(controls: Sequence[Control]) -> Counter[str]:
    """How many of the form's labels each word is in."""
    return Counter(word for control in controls for word in set(words_of(control.title)))


def answers(control: Control) -> tuple[int, int] | None:
    """If the control asks a yes/no question, the options that mean yes and no."""
    if control.is_switch:
        return 0, UNTICKED
    said = [" ".join(words_of(option.label)) for option in control.options]
    yes, no = (
        [index for index, label in enumerate(said) if label in words.split()]
        for words in (language.YES, language.NO)
    )
    return (yes[0], no[0]) if yes and no and len(said) <= 3 else None


def as_asked(control: Control, field: Field) -> Control:
    """A text box that only ever got yes and no is a question too."""
    if control.options or len(field.values) > 6:
        return control
    said = {value.lower(): Option(value, value) for value, _ in field.values.most_common()[::-1]}
    question = replace(control, options=tuple(said.values()))
    return question if len(said) == 2 and answers(question) else control


def cues(control: Control) -> list[str]:
    """The words of its label and name, clipped too: "Trans:" and "2 bed"."""
    words = [word for word in words_of(f"{control.label} {control.name}") if word not in _FILLERS]
    clipped = [word[:size] for word in words for size in range(3, len(word))]
    return [*words, *(f"{word}s" for word in words), *clipped]


def spellings(control: Control, uses: Counter[str]) -> Iterator[tuple[str, int, float]]:
    """(spelling, option, how sure) for a control with options."""
    if answer := answers(control):
        return _of_question(control, uses, *answer)
    return _of_options(control, uses)


def _of_question(
    control: Control, uses: Counter[str], yes: int, no: int
) -> Iterator[tuple[str, int, float]]:
    """To name the thing is to say yes, unless the sentence denies it."""
    words = words_of(control.title)
    topic = [word for word in words if word not in _FILLERS] or words
    names = [" ".join(words), " ".join(dropwhile(_FILLERS.__contains__, words)), " ".join(topic)]
    if not control.is_switch:
        # People answer a question in their own words, but call a ticked feature by its name.
        names += [word for word in topic if uses[word] == 1 and len(word) > 2]
    for name in names:
        yield name, yes, WHOLE
        yield _other_number(name), yes, WHOLE
        for opening, opposite in language.OPPOSITES.items():
            if name.startswith(opening):
                yield opposite + name.removeprefix(opening), no, WHOLE


def _of_options(control: Control, uses: Counter[str]) -> Iterator[tuple[str, int, float]]:
    in_options = Counter(word for option in control.options for word in set(words_of(option.label)))
    for index, (_, label) in enumerate(control.options):
        if label.lower() in language.OTHER.split():
            yield label, index, REMOTE
            continue
        yield label, index, WHOLE
        yield _other_number(label), index, PART
        for part in map(str.strip, _PARTS.split(label)):
            yield part, index, PART if len(part) > 2 and not part.isdecimal() else HINT
            if part.isalpha():
                for size in range(max(len(part) - 3, _SHORTEST_STEM), len(part) + 1):
                    for ending in ("", *language.ENDINGS.split()):
                        yield part[:size] + ending, index, HINT
        for word in words_of(label):
            if len(word) > 3 and in_options[word] == 1 and word not in uses:
                yield word, index, HINT


def _other_number(name: str) -> str:
    """The plural of a singular, and the singular of a plural."""
    if len(name) <= 3 or not name[-1].isalpha():
        return name
    return name[:-1] if name.endswith("s") else f"{name}s"
