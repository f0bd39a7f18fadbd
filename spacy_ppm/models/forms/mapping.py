"""iForm's mapping: the segments that don't overlap and have the highest total score."""

import numpy as np

from .method import Mentions
from .tokens import Tokens, mix

# Finding the best is NP-hard. The search starts from the greedy mapping and has these bounds.
_CANDIDATES_A_SLOT = 8
_MOST_STEPS = 2_000

# A score, the tokens as a set of bits, and the mention's index.
Candidate = tuple[float, int, int]


def best_mapping(tokens: Tokens, mentions: Mentions, several: np.ndarray) -> np.ndarray:
    """The indices of one mention a control, or one a value if the control takes `several`."""
    texts = tokens.texts[mentions.first]
    slots = mix(texts, mentions.fields, mentions.values * several[mentions.fields])
    order = np.lexsort((mentions.first, -mentions.scores, texts))
    columns = texts, slots, tokens.places[mentions.first], mentions.end - mentions.first
    by_text: dict[int, dict[int, list[Candidate]]] = {}
    for at, score, text, slot, place, size in zip(
        order.tolist(), *(x[order].tolist() for x in (mentions.scores, *columns)), strict=True
    ):
        candidates = by_text.setdefault(text, {}).setdefault(slot, [])
        if len(candidates) < _CANDIDATES_A_SLOT:
            candidates.append((score, (1 << size) - 1 << place, at))
    return np.array([at for own in by_text.values() for at in _search(list(own.values()))], int)


def _search(slots: list[list[Candidate]]) -> tuple[int, ...]:
    """Branch and bound, depth first. Each slot's candidates come best first."""
    at_most = np.cumsum([0, *(slot[0][0] for slot in reversed(slots))])[::-1].tolist()
    best_score = -1.0
    best: tuple[int, ...] = ()
    stack: list[tuple[int, float, int, tuple[int, ...]]] = [(0, 0.0, 0, ())]
    for _ in range(len(slots) + _MOST_STEPS):
        if not stack:
            break
        depth, score, taken, chosen = stack.pop()
        if score + at_most[depth] <= best_score + 1e-9:
            continue
        if depth == len(slots):
            best_score, best = score, chosen
            continue
        stack.append((depth + 1, score, taken, chosen))
        for gain, bits, at in reversed(slots[depth]):
            if not bits & taken:
                stack.append((depth + 1, score + gain, taken | bits, (*chosen, at)))
    return best
