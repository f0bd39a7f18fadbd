"""The model's constants: one set for every list. docs/how-it-works.md explains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # How much each piece of evidence counts, as a factor on its logarithm. They overlap, so most
    # count less than 1.
    word: float = 1.0  # how typical the word is of the field's values
    edge: float = 0.7  # how often it opens or closes one
    pair: float = 0.3  # how often it follows the word before it
    spelling: float = 0.3  # for words that the field lacks
    novelty: float = 0.7  # how often the field has such words
    kind: float = 1.3
    case: float = 0.6
    affix: float = 0.4
    inner_gap: float = 0.9
    end_gap: float = 0.9
    pair_gap: float = 0.9  # the gap, given the fields on both its sides
    length: float = 0.94
    position: float = 0.15
    sequence: float = 1.0
    fill: float = 0.6
    list_word: float = 0.5

    # Scores in nats.
    rule: float = 1.5  # for each word that a field's rule matches
    stray: float = 6.0  # for no field, on each word of a link or a list number
    rest: float = -2.5  # for opening a run of words in no field
    rest_word: float = -0.3

    # The most that using a field twice can score against using it once.
    reuse: float = 0.1
    # How far the list can move what the KB tells, from 0 to 1. Free, one field takes over
    # another's words as the rounds go by.
    drift: float = 0.5
    rounds: int = 6
    # What the words count in the first round, so that it settles the layout's broad lines first.
    first_heat: float = 0.7
    beam: int = 12
    margin: float = 9.0  # in nats: paths further behind the best are dropped
