"""The list's own vocabulary: which fields its words are in, and which words stand together."""

import numpy as np

from ...words import Words
from .decoder import ANY, FIRST, INNER, LAST
from .evidence import WordScores
from .lexicon import Lexicon, usual_edges
from .lookup import pair_keys, sum_rows
from .observations import BLANK, GAP, GROUP, KIND, N_KINDS, NUMERAL, POSITION, observe
from .smoothing import normalize
from .weights import Weights

_PRIOR = 2.0  # sightings
_MOST = 20.0  # however often a word is seen, it counts as no more sightings than this
_CONNECTOR = 30.0  # nats against every field


class Vocabulary:
    """Where the latest round has put the words that a sample has more than once."""

    def __init__(self, keys: np.ndarray, seen: np.ndarray, weights: Weights) -> None:
        _, places, times = np.unique(keys, return_inverse=True, return_counts=True)
        self._at = np.flatnonzero(times[places] > 1)
        self._keys, self._firsts, self._places, self._times = np.unique(
            keys[self._at], return_index=True, return_inverse=True, return_counts=True
        )
        self._kinds, self._weights = seen[:, KIND], weights

    def update(self, roles: np.ndarray) -> None:
        """Each table is a pair: for a word's being in a field, and for its ending one."""
        chances = roles[ANY], roles[LAST]
        self._own = [chance[self._at] for chance in chances]
        self._counts = [
            sum_rows(self._places, own, len(self._keys)).astype("f4") for own in self._own
        ]
        anywhere, last = (sum_rows(self._kinds, chance, N_KINDS).astype("f4") for chance in chances)
        self._usual = normalize(anywhere + 1, 1), (last + 1) / (anywhere + 2)

    def from_others(self) -> np.ndarray:
        """Scores for the sample's words. Each leaves itself out, or it would confirm itself."""
        pairs = zip(self._counts, self._own, strict=True)
        anywhere, last = (np.maximum(counts[self._places] - own, 0) for counts, own in pairs)
        scores = np.zeros((len(self._kinds), 3, last.shape[1]), np.float32)
        scores[self._at] = self._score(anywhere, last, self._kinds[self._at])
        return scores

    def scores(self) -> WordScores:
        """For labelling, where a word can't be told from its sightings: less an average one."""
        anywhere, last = (counts * (1 - 1 / self._times[:, None]) for counts in self._counts)
        kinds = self._kinds[self._at[self._firsts]]
        return WordScores(self._keys, self._score(anywhere, last, kinds))

    def _score(self, anywhere: np.ndarray, last: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        total = np.einsum("wf->w", anywhere)[:, None]  # quicker than `sum` over short rows
        damping = _MOST / (_MOST + total)
        anywhere, last = anywhere * damping, last * damping
        share, ending = (usual[kinds] for usual in self._usual)
        ratio = (anywhere / share + _PRIOR) / (total * damping + _PRIOR)
        rate = np.clip((last + _PRIOR * ending) / (anywhere + _PRIOR), 1e-3, 1 - 1e-3)
        ends = self._weights.list_edge * np.log(rate / ending)
        goes_on = self._weights.list_edge * np.log((1 - rate) / (1 - ending))
        inside = self._weights.list_word * np.log(ratio) + goes_on
        return np.stack([inside, inside, ends - goes_on], 1)


def shared_words(keys: np.ndarray, records: np.ndarray) -> np.ndarray:
    """The words of more than one record. Lists hold names and addresses: no others get saved."""
    distinct, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return distinct[np.unique(places[records != records[firsts][places]])]


def find_bonds(words: Words) -> np.ndarray:
    """Pairs of words that often stand together, as rows of keys: the pair's and each word's."""
    seen = observe(words)
    is_word = seen[:, GROUP] != NUMERAL
    follows_word = (seen[:, GAP] == BLANK) & (seen[:, POSITION] > 0) & np.roll(is_word, 1)
    at = np.flatnonzero(is_word & follows_word)
    pairs, firsts, together = np.unique(
        pair_keys(words.keys, at), return_index=True, return_counts=True
    )
    _, places, times = np.unique(words.keys, return_inverse=True, return_counts=True)
    both = np.array([at[firsts] - 1, at[firsts]])
    is_bond = together >= np.maximum(3, 0.3 * np.sqrt(times[places[both]].prod(0)))
    return np.vstack([pairs, words.keys[both]])[:, is_bond]


def find_connectors(
    keys: np.ndarray, seen: np.ndarray, own: np.ndarray, roles: np.ndarray, lexicon: Lexicon
) -> WordScores:
    """Words like the "at" of "Nurse at Acme", which cling to values that are whole without them."""
    found = set()
    is_inner = roles[INNER] > 0.5
    sides = (FIRST, 1, np.roll(is_inner, -1, 0)), (LAST, -1, is_inner)
    for side, (role, inwards, has_more) in enumerate(sides):
        at_edge = roles[role] > 0.5
        for field in range(roles.shape[2] - 1):
            at = np.flatnonzero(
                at_edge[:, field] & has_more[:, field] & (seen[:, GROUP] != NUMERAL)
            )
            words, times = np.unique(keys[at], return_counts=True)
            for key in words[times >= max(at_edge[:, field].sum() / 4, 3)]:
                beside = at[keys[at] == key] + inwards
                beside = np.unique(keys[beside[own[beside] >> field & 1 == 1]])
                is_usual = usual_edges(lexicon, np.append(key, beside), field)[side]
                if len(beside) >= 3 and not is_usual[0] and is_usual[1:].mean() > 0.7:
                    found.add(key)
    scores = np.zeros((len(found), 3, roles.shape[2]))
    scores[:, :LAST, :-1] = -_CONNECTOR
    scores[:, LAST, -1] = _CONNECTOR / 10  # so that it takes no other word along
    return WordScores(np.array(sorted(found), np.int64), scores)
