"""iForm as published: Toda, Cortez, da Silva and de Moura, as Cortez's slides give it."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils

from ...formats import Rule
from ...forms.controls import Control
from ...kb import Field
from ...spans import Spans
from ...words import Words, join, scan
from ..content import Segments, ValueFormat, Vocabulary, expand, noisy_or, shares
from ..method import State
from .counts import Counts
from .mapping import best_mapping
from .method import UNTICKED, Mentions
from .negation import Negation
from .spellings import WHOLE, answers, label_uses, spellings
from .tokens import Tokens, keys_of

THRESHOLD = 0.2
_MOST_WORDS = 10  # in a segment
_SIMILAR = 70  # of 100, for a segment to count as an option
_SEGMENTS_AT_A_TIME = 20_000


class PublishedFiller:
    def __init__(
        self,
        controls: Sequence[Control],
        fields: Mapping[str, Field],
        rules: Mapping[str, Sequence[Rule]],
    ) -> None:
        """iForm has no use for format rules."""
        self._controls = controls
        uses = label_uses(controls)
        # What a text may call each option.
        self._options = [
            {text: option for text, option, sure in spellings(control, uses) if sure == WHOLE}
            if answers(control)
            else {option.label: index for index, option in enumerate(control.options)}
            for control in controls
        ]
        seen = {
            control.name: _as_seen(control, fields[control.name], options)
            for control, options in zip(controls, self._options, strict=True)
        }
        self._vocabulary, self._format = Vocabulary(seen), ValueFormat(seen)
        self._negation = Negation(controls)
        self._values, lengths = [], []
        for field in seen.values():
            texts, counts = list(field.values), np.fromiter(field.values.values(), float)
            self._values.append(Counts.of(keys_of(texts), counts))
            lengths.append(np.diff(scan(texts).offsets) @ counts / max(counts.sum(), 1))
        self._lengths = np.array(lengths)
        self._is_box = np.array([not control.options for control in controls])

    def learn(self, texts: Sequence[str]) -> State:
        """iForm learns nothing from the texts."""
        return {}

    def label(self, texts: Sequence[str], learned: State) -> tuple[Spans, np.ndarray]:
        words, tokens = scan(texts), Tokens(texts)
        every = _segments(words)
        parts = [
            self._candidates(
                words, tokens, Segments(*(x[at : at + _SEGMENTS_AT_A_TIME] for x in every))
            )
            for at in range(0, len(every.first) + 1, _SEGMENTS_AT_A_TIME)
        ]
        by_content, with_format = map(Mentions.join, zip(*parts, strict=True))
        by_content = self._to_options(join(texts), tokens, by_content)
        several = np.array([control.multiple for control in self._controls])
        first_phase = by_content.take(best_mapping(tokens, by_content, several))

        # The second phase: text boxes that are still empty, on words that are still free.
        taken = np.bincount(expand(*first_phase[:2])[0], minlength=len(tokens)).cumsum()
        slots, filled = (
            tokens.texts[mentions.first] * len(several) + mentions.fields
            for mentions in (with_format, first_phase)
        )
        free = taken[with_format.end - 1] == taken[with_format.first - 1]
        left = with_format.take(free & ~np.isin(slots, filled))
        chosen = Mentions.join([first_phase, left.take(best_mapping(tokens, left, several))])
        return chosen.take(chosen.values != UNTICKED).to_spans(tokens)

    def features(
        self, words: Words, segments: Segments, keys: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The token, value and format features of each segment and control."""
        low, high = segments.first.min(initial=len(words.keys)), segments.end.max(initial=0)
        part = words._replace(**{k: getattr(words, k)[low:high] for k in Words._fields[3:]})
        segments = Segments(segments.first - low, segments.end - low)
        sizes = (segments.end - segments.first)[:, None]
        token = segments.sums(shares(self._vocabulary.frequencies(part.keys)))
        value = shares(np.stack([values.get(keys) for values in self._values], axis=1))
        return (
            token / (sizes + abs(self._lengths - sizes)),
            value,
            self._format.score(part, segments),
        )

    def _candidates(self, words: Words, tokens: Tokens, segments: Segments) -> list[Mentions]:
        """Those above the threshold by content, and by content and format."""
        starts, ends = words.starts[segments.first], words.ends[segments.end - 1]
        first, end = tokens.covering(starts, ends)
        keys = tokens.key(first, end)
        token, value, form = self.features(words, segments, keys)
        # A segment for a list has none but that list's words at its ends: "lock", not "no lock".
        outer = (
            self._vocabulary.frequencies(words.keys[at])
            for at in (segments.first, segments.end - 1)
        )
        content = noisy_or(token, value) * (self._is_box | (np.minimum(*outer) > 0))
        found = []
        for scores in content, noisy_or(content, form) * self._is_box:
            rows, fields = np.nonzero(scores > THRESHOLD)
            known = value[rows, fields] > 0
            found.append(
                Mentions(first[rows], end[rows], fields, keys[rows], scores[rows, fields], known)
            )
        return found

    def _to_options(self, text: str, tokens: Tokens, mentions: Mentions) -> Mentions:
        """Soft matching: a segment stands for the option that is most like it, if any is."""
        values, alike = mentions.values.copy(), self._is_box[mentions.fields]
        shift = tokens.text_starts[0]
        starts, ends = tokens.starts[mentions.first] - shift, tokens.ends[mentions.end - 1] - shift
        for field, options in enumerate(self._options):
            at = np.flatnonzero(mentions.fields == field)
            if options and len(at):
                segments = [text[a:b] for a, b in zip(starts[at], ends[at], strict=True)]
                likeness = process.cdist(
                    segments, list(options), scorer=fuzz.ratio, processor=utils.default_process
                )
                values[at] = np.array(list(options.values()))[likeness.argmax(axis=1)]
                alike[at] = likeness.max(axis=1) >= _SIMILAR
        mentions = mentions._replace(values=values).take(alike)
        named = np.zeros(len(tokens), bool)
        named[expand(*mentions.take(mentions.known)[:2])[0]] = True
        return self._negation.apply(tokens, mentions, named)


def _as_seen(control: Control, field: Field, options: Mapping[str, int]) -> Field:
    """A list's submitted values as their labels, with every option once more."""
    if not control.options:
        return field
    counts = [sum(field.values[x] for x in set(option)) for option in control.options]
    return Field(Counter({text: counts[option] + 1 for text, option in options.items()}))


def _segments(words: Words) -> Segments:
    first = np.arange(len(words.keys))
    text_ends = np.repeat(words.offsets[1:], np.diff(words.offsets))
    last, owners = expand(first, np.minimum(first + _MOST_WORDS, text_ends))
    return Segments(owners, last + 1)
