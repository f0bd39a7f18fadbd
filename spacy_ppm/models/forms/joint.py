"""The default method: exact lookup, new values by their looks, and what the batch teaches."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...formats import Rule
from ...forms.controls import Control
from ...kb import Field
from ...spans import Spans
from ..method import State
from .background import Background, in_several_texts
from .candidates import Candidates, Reading
from .choice import LEAST_ODDS, Choice, choose
from .contexts import Contexts
from .counts import Counts
from .method import UNTICKED, Mentions
from .tokens import WORD, Tokens, mix

_ROUNDS = 5
_CONVINCING_ODDS = 30.0  # a mention with less teaches less
_WORST_CONTEXT = -2.0  # log odds: no context takes more from a known value
_CASE_WEIGHT, _PRIOR_WORDS = 0.5, 10


class _Learned(NamedTuple):
    texts: int
    background: Background
    rivalled: Counts
    contexts: Counts  # per context and control
    cases: np.ndarray  # per control and letter case, the weight of a word
    stated: np.ndarray  # per control, the log odds that a text states it

    def to_state(self) -> State:
        return self._asdict()

    @classmethod
    def from_state(cls, state: State) -> "_Learned":
        words, *rest = state["background"]
        return cls(
            state["texts"],
            Background(Counts(*words), *rest),
            Counts(*state["rivalled"]),
            Counts(*state["contexts"]),
            state["cases"],
            state["stated"],
        )


class _Batch(NamedTuple):
    tokens: Tokens
    mentions: Mentions
    cases: np.ndarray  # per mention, how many of its words are in each letter case
    contexts: Contexts


class JointFiller:
    def __init__(
        self,
        controls: Sequence[Control],
        fields: Mapping[str, Field],
        rules: Mapping[str, Sequence[Rule]],
    ) -> None:
        own = [fields[control.name] for control in controls]
        self._candidates = Candidates(controls, own, rules)
        self._is_box = np.array([not control.options for control in controls])
        self._several = np.array([control.multiple for control in controls])
        self._repeats = np.array([field.repeats for field in own]) * self._is_box
        self._distinct = np.array([len(field.values) for field in own])
        # Good-Turing: the chance that the next value is a new one.
        once = np.array([list(field.values.values()).count(1) for field in own])
        self._novelty = (once + 1) / (np.array([field.values.total() for field in own]) + 1)

    def learn(self, texts: Sequence[str]) -> State:
        reading, fields = self._candidates.read(texts), len(self._is_box)
        tokens = reading.tokens
        background = Background.of(tokens)
        learned = _Learned(
            len(texts),
            background,
            self._candidates.count_rivalled(reading),
            Counts(np.zeros(0, np.int64), np.zeros((1, fields))),
            self._case_weights(background, np.zeros((fields, len(background.cases)))),
            np.zeros(fields),
        )
        if not texts:
            return learned.to_state()
        batch = self._prepare(reading, learned)
        oddness = self._oddness(tokens, batch.mentions, len(texts))
        for _ in range(_ROUNDS):
            choice = self._choose(batch, learned)
            weights = choice.chances * np.sqrt(np.minimum(choice.odds / _CONVINCING_ODDS, 1))
            chosen = batch.mentions.take(choice.indices)._replace(scores=weights)
            cases = np.zeros_like(learned.cases)
            np.add.at(cases, chosen.fields, batch.cases[choice.indices] * weights[:, None])
            best = np.zeros((len(texts), fields))
            np.maximum.at(best, (tokens.texts[chosen.first], chosen.fields), choice.chances)
            stated = np.clip((best.sum(axis=0) + 2) / (len(texts) + 4), 0.1, 0.95)
            learned = learned._replace(
                contexts=batch.contexts.learn(chosen, oddness[choice.indices], fields),
                cases=self._case_weights(background, cases),
                stated=np.log(stated / (1 - stated)) * self._is_box,
            )
        return learned.to_state()

    def label(self, texts: Sequence[str], learned: State) -> tuple[Spans, np.ndarray]:
        parts = _Learned.from_state(learned)
        batch = self._prepare(self._candidates.read(texts), parts)
        choice = self._choose(batch, parts)
        chosen = batch.mentions.take(choice.indices)._replace(scores=np.minimum(choice.chances, 1))
        stated = choice.is_best & (choice.value_odds > LEAST_ODDS) & (chosen.values != UNTICKED)
        return chosen.take(stated).to_spans(batch.tokens)

    def _prepare(self, reading: Reading, learned: _Learned) -> _Batch:
        tokens, background = reading.tokens, learned.background
        mentions = self._candidates.find(reading, background, learned.rivalled, learned.texts)
        in_case = tokens.cases[:, None] == np.arange(len(background.cases))
        cases = np.cumsum(in_case & (tokens.kinds <= WORD)[:, None], axis=0, dtype=np.int32)
        contexts = Contexts(tokens, reading.tags, background.words.get(tokens.keys) > 0)
        return _Batch(
            tokens, mentions, cases[mentions.end - 1] - cases[mentions.first - 1], contexts
        )

    def _choose(self, batch: _Batch, learned: _Learned) -> Choice:
        mentions = batch.mentions
        contexts = batch.contexts.score(learned.contexts, mentions)
        scores = (
            mentions.scores
            + np.where(mentions.known, np.maximum(contexts, _WORST_CONTEXT), contexts)
            + (batch.cases * learned.cases[mentions.fields]).sum(axis=1)
            + learned.stated[mentions.fields]
        )
        return choose(batch.tokens, mentions._replace(scores=scores), self._several, self._repeats)

    def _case_weights(self, background: Background, counts: np.ndarray) -> np.ndarray:
        """From the letter case of the submissions, and of the batch's chosen values."""
        weights = np.zeros_like(counts)
        for field, model in self._candidates.boxes.items():
            cases = counts[field] + _PRIOR_WORDS * model.cases(background)
            weights[field] = _CASE_WEIGHT * np.log(cases / cases.sum() / background.cases)
        return weights

    def _oddness(self, tokens: Tokens, mentions: Mentions, texts: int) -> np.ndarray:
        """How strange it is that a value was never submitted.

        It is, if the control's values seldom are new; or if they are, and this one is in many
        texts, as a sender's name is. Contexts full of such values belong to something else.
        """
        keys, novelty = mix(mentions.fields, mentions.values), self._novelty[mentions.fields]
        others = np.maximum(in_several_texts(keys, tokens.texts[mentions.first]).get(keys) - 1, 0)
        expected = others * np.minimum(self._distinct[mentions.fields] / texts, 1)
        return ~mentions.known * (1 - novelty + novelty**2 * np.log1p(expected))
