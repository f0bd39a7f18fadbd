"""Every run of tokens that might fill a control, with its log odds before any context is known."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...formats import Rule, find
from ...forms.controls import Control
from ...forms.values import to_control
from ...kb import Field
from ...words import join
from ..content import Segments, expand
from .background import Background, chance_unseen, in_several_texts
from .counts import Counts
from .lookup import Lookup, Matches
from .method import NO_MENTIONS, Mentions
from .negation import Negation
from .spellings import PART, cues
from .tokens import EDGE, TIME, WIDE_SPACE, Tokens, keys_of, mix
from .values import ValueModel

# Log odds.
_OPTION, _SUBMITTED, _NEW = 2.0, 1.0, 1.0
_ALSO_SUBMITTED = 1.0  # beyond what its words say
_FITS_RULE, _BREAKS_RULE = 2.0, -1.5
_UNLIKELY = -3.0  # a run whose words say less is not considered
_TELLING = 4.0  # words go together, so what they say beyond this counts half
_CUTS_WORD, _CUTS_VALUE, _CUTS_STRICT = -2.0, -3.0, -6.0
_AFTER_COLON, _TO_THE_BREAK, _BESIDE_LABEL = 4.0, 2.0, 1.0
_BEFORE_LABEL = 1.5
_LATER = -0.3  # for each time that its place in the text grows e-fold

_SHORTEST_TEXT = 8  # tokens: a lone word isn't a value for want of others
_PRIOR_TEXTS = 10
_RARE_USE = 0.01
_STRICT_KINDS = ("date", "time", "email", "url")  # inputs that take only their rule's matches


class Reading(NamedTuple):
    """A batch, and the known values in it."""

    texts: Sequence[str]
    tokens: Tokens
    matches: Matches
    tags: np.ndarray  # per token, the control whose known value it is in, or -1


class Candidates:
    def __init__(
        self,
        controls: Sequence[Control],
        fields: Sequence[Field],
        rules: Mapping[str, Sequence[Rule]],
    ) -> None:
        self._controls = controls
        self._rules = [[r for r in rules.get(c.name, ()) if not r.broad] for c in controls]
        self._lookup, self._negation = Lookup(controls, fields), Negation(controls)
        self.boxes = {i: ValueModel(fields[i]) for i, c in enumerate(controls) if not c.options}
        self._is_box = np.array([not control.options for control in controls])
        self._strict = np.array([control.kind in _STRICT_KINDS for control in controls])
        self._takes_several = np.array([control.multiple for control in controls])
        cue_keys = [keys_of(cues(control)) for control in controls]
        owners = np.eye(len(controls)).repeat(list(map(len, cue_keys)), axis=0)
        self._cues = Counts.of(np.concatenate(cue_keys), owners)
        self._k = keys_of(["k"])
        self._rule_cues = keys_of([c for found in self._rules for r in found for c in r.cues])

    def read(self, texts: Sequence[str]) -> Reading:
        tokens = Tokens(texts)
        first, end, entries = matches = self._lookup.find(tokens)
        sure = entries.strengths >= PART
        words, owners = expand(first[sure], end[sure])
        tags = np.full(len(tokens), -1)
        np.maximum.at(tags, words, entries.fields[sure][owners])
        return Reading(texts, tokens, matches, tags)

    def count_rivalled(self, reading: Reading) -> Counts:
        """In how many texts each spelling is a mere hint, or stands beside another value.

        A control takes one value, so a word that often does that is there for other reasons.
        """
        first, _, entries = reading.matches
        texts, sure = reading.tokens.texts[first], entries.strengths >= PART
        slots = mix(texts, entries.fields)
        _, distinct = np.unique(mix(slots, entries.values)[sure], return_index=True)
        values = Counts.of(slots[sure][distinct], np.ones(len(distinct))).get(slots)
        rivalled = ~sure | ((values > 1) & ~self._takes_several[entries.fields])
        return in_several_texts(entries.keys[rivalled], texts[rivalled])

    def find(
        self, reading: Reading, background: Background, rivalled: Counts, texts: int
    ) -> Mentions:
        tokens = reading.tokens
        known = self._known(reading, rivalled, texts)
        parts = [known.take(~self._is_box[known.fields])]
        uses = {field: model.uses(tokens) + _RARE_USE for field, model in self.boxes.items()}
        most_use = np.max([*uses.values(), np.zeros(len(tokens))], axis=0)
        chances = background.chances(tokens)
        for field in self.boxes:
            # Until a batch shows how common a word is, another box's use of it tells.
            own_chances = chances * (most_use / uses[field]) ** background.doubt
            parts += self._for_box(reading, field, known, background, own_chances)
        mentions = Mentions.join(parts)
        inside = self._inside_strict_matches(reading)
        cutting = (inside[mentions.first] | inside[mentions.end]) & ~self._strict[mentions.fields]
        mentions.scores[:] += _CUTS_STRICT * cutting
        mentions.scores[:] += self._placing(tokens, mentions)
        thousands = tokens.glued & (tokens.keys == self._k)  # "90k" doesn't state 90
        return mentions.take(~thousands[mentions.end])

    def _inside_strict_matches(self, reading: Reading) -> np.ndarray:
        """The "12" of "12 June" is no number of seats, in a form that asks for a date."""
        inside = np.zeros(len(reading.tokens) + 1, bool)
        for field in np.flatnonzero(self._strict):
            for rule in self._rules[field]:
                first, end = reading.tokens.covering(*find(rule, join(reading.texts)).T)
                inside[expand(first + 1, end)[0]] = True
        return inside

    def _known(self, reading: Reading, rivalled: Counts, texts: int) -> Mentions:
        """Trusted, unless it turns up by chance more often than it was submitted."""
        tokens, (first, end, entries) = reading.tokens, reading.matches
        unseen = np.exp(Segments(first, end).sums(np.log(chance_unseen(tokens))))
        guess = _PRIOR_TEXTS * np.minimum(unseen * tokens.text_sizes[first], 1)
        by_chance = (np.maximum(rivalled.get(entries.keys) - 1, 0) + guess) / (texts + _PRIOR_TEXTS)
        trust = entries.strengths * entries.shares / np.maximum(entries.shares, by_chance)
        scores = np.log(trust) + np.where(self._is_box[entries.fields], _SUBMITTED, _OPTION)
        mentions = Mentions(first, end, entries.fields, entries.values, scores, trust > 0)
        return self._negation.apply(tokens, mentions, reading.tags >= 0)

    def _for_box(
        self,
        reading: Reading,
        field: int,
        known: Mentions,
        background: Background,
        chances: np.ndarray,
    ) -> Iterator[Mentions]:
        """Its submitted values, its rule's matches, and every other run that looks like them."""
        tokens, kind = reading.tokens, self._controls[field].kind
        submitted = known.take(known.fields == field)
        ruled = self._ruled(reading, field)
        both = np.isin(mix(*ruled[:2]), mix(*submitted[:2]))
        if kind in _STRICT_KINDS:
            yield ruled._replace(scores=ruled.scores + _ALSO_SUBMITTED * both)
            return
        first, end, entries = reading.matches
        sure = entries.strengths >= PART
        cuts = np.zeros(len(tokens) + 1)
        cuts[expand(first[sure] + 1, end[sure])[0]] = _CUTS_VALUE
        cuts[expand(ruled.first + 1, ruled.end)[0]] = _CUTS_VALUE
        place = _NEW - np.log(tokens.text_sizes + _SHORTEST_TEXT * background.doubt)
        unruly = _BREAKS_RULE if self._rules[field] else 0
        given = Mentions.join([submitted, ruled.take(~both)])
        given.scores[:] += cuts[given.first] + cuts[given.end]
        for size, words in enumerate(self.boxes[field].score(tokens, background, chances), 1):
            if kind == "number":  # one token, of digits
                words[(tokens.kinds[: len(words)] <= TIME) | (size > 1)] = -np.inf
            scores = np.minimum(words, (words + _TELLING) / 2) + place[: len(words)]
            alike = np.flatnonzero(given.end - given.first == size)
            starts = given.first[alike]
            by_words = scores[starts] + _ALSO_SUBMITTED
            given.scores[alike] = np.logaddexp(given.scores[alike], by_words)
            words[starts] = -np.inf
            at = np.flatnonzero(words > _UNLIKELY)
            scores = scores[at] + cuts[at] + cuts[at + size] + unruly
            keys = tokens.key(at, at + size)
            yield Mentions(at, at + size, np.full(len(at), field), keys, scores, at < 0)
        yield given

    def _ruled(self, reading: Reading, field: int) -> Mentions:
        """The matches of the box's format rule, which share its odds within each text."""
        tokens, kind = reading.tokens, self._controls[field].kind
        if not self._rules[field]:
            return NO_MENTIONS
        text = join(reading.texts)
        found = np.concatenate([find(rule, text) for rule in self._rules[field]])
        if kind in ("date", "time"):
            found = found[[bool(to_control(text[a:b], kind)) for a, b in found.tolist()]]
        first, end = tokens.covering(*found.T)
        first = first + (np.isin(tokens.keys[first], self._rule_cues) & (end - first > 1))
        # A box of single words, such as years, doesn't take a whole date.
        single = self.boxes[field].longest == 1 and kind not in _STRICT_KINDS
        fitting = (end - first == 1) if single else (end > first)
        first, end = first[fitting], end[fitting]
        texts = tokens.texts[first]
        scores = _FITS_RULE - np.log(np.bincount(texts)[texts])
        fields = np.full(len(first), field)
        return Mentions(first, end, fields, tokens.key(first, end), scores, first >= 0)

    def _placing(self, tokens: Tokens, mentions: Mentions) -> np.ndarray:
        """What holds in any text: a value is near its label, early, and made of whole words."""
        first, end, fields = mentions[:3]
        rows = self._cues.find(tokens.keys)
        before, further, after = (
            self._cues.rows[rows[at], fields] > 0 for at in (first - 1, first - 2, end)
        )
        colons = tokens.has_symbol(":=") & (tokens.kinds != EDGE)
        breaks = tokens.has_symbol(",;.|") | (tokens.spaces >= WIDE_SPACE) | (tokens.kinds == EDGE)
        prompted = _AFTER_COLON + _TO_THE_BREAK * (breaks[end] | mentions.known)
        # The word after is the label in "2 baths", but opens the next value in "2 Baths: 1".
        after &= ~(breaks | np.roll(colons, -1))[end]
        return (
            before * np.where(colons[first], prompted, _BESIDE_LABEL * ~breaks[first])
            + _BESIDE_LABEL * (further & (tokens.places[first] > 2) & ~breaks[first])
            + _BEFORE_LABEL * after
            + _CUTS_WORD * (tokens.glued[first].astype(int) + tokens.glued[end])
            + _LATER * np.log(np.minimum(tokens.places[first], 400))
        )
