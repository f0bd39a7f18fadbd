"""The model's constants: one set for every list. docs/how-it-works.md explains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # How much each piece of evidence counts, as a factor on its logarithm. They overlap, so many
    # count less than 1. Those from `kind` to `end_gap` go by the names of the style tables.
    word: float = 1.05  # how typical the word is of the field's values
    edge: float = 0.6  # how often it opens or closes one
    pair: float = 0.4  # how often it follows the word before it
    spelling: float = 0.2  # for words that the field lacks
    novelty: float = 0.8  # how often the field has such words
    kind: float = 1.15
    case: float = 0.7
    affix: float = 0.4
    inner_gap: float = 0.95
    end_gap: float = 1.1
    pair_gap: float = 1.0  # the gap, given the fields on both its sides
    no_number: float = 0.5  # how rarely the field's values have no number in them
    length: float = 1.0
    position: float = 0.22
    sequence: float = 0.9
    fill: float = 0.5
    list_word: float = 0.6  # the fields of the word's other occurrences in the list
    list_edge: float = 1.3  # how often those end a field

    # The KB's words count as the share of the list that they cover, raised to this power.
    coverage: float = 2.0

    # Scores in nats.
    rule: float = 1.5  # for each word that a field's rule matches
    link: float = 20.0  # for no field, on each word of a link
    numbering: float = 6.0  # likewise for a list number
    rest: float = -2.6  # for opening a run of words in no field
    rest_word: float = 0.2  # for each of those words

    # The most that using a field twice can score against using it once.
    reuse: float = 0.09
    # How far the list can move what the KB tells, from 0 to 1. Free, one field takes over
    # another's words as the rounds go by.
    drift: float = 0.33
    rounds: int = 7
    # What the words count in the first round, so that it settles the layout's broad lines first.
    first_heat: float = 0.7
    beam: int = 12
    margin: float = 7.0  # in nats: paths further behind the best are dropped
