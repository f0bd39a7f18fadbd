"""Weigh the ways to cut texts into fields: forward-backward over a beam of open spans.

A state is an open span: its field, its first word, and the set of fields that its record has
used. Paths that open the same state are summed, so a narrow beam holds very many paths.
"""

import math
from typing import NamedTuple

import numpy as np

from ...jit import jit, jit_with_arrays
from .observations import GAP, GROUP, NUMERAL

# A word's scores, for each field: as a span's first word, as a later one, and for ending it.
# Counts have one more role, for any word of a span.
FIRST, INNER, LAST, ANY = range(4)
# An arc's columns: a span of words, what follows it, and whether its record ends there.
START, END, FIELD, NEXT, USED, CLOSES = range(6)

_LEAST_CHANCE = 1e-3
_LINKS = 4  # the most links that one word keeps, in beams
_ARCS = 2  # likewise


class Grammar(NamedTuple):
    """Scores in nats. The last field is "no field", and the index after it a record's edge."""

    steps: np.ndarray  # [gap, field, next field]. The last gap is a text's start or end.
    reuse: np.ndarray  # [field]: added to a step into a field that the record has used
    due: np.ndarray  # [field]: in running text, added at the end of a record that has used it
    no_number: np.ndarray  # [field]: added to a span that has no number
    lengths: np.ndarray  # [field, words so far, (go on, end)]


class Lattice(NamedTuple):
    """The likely spans, each with its chance. Those that hold any one word sum to about 1."""

    arcs: np.ndarray
    chances: np.ndarray


def decode(
    offsets: np.ndarray,
    scores: np.ndarray,
    seen: np.ndarray,
    breaks: np.ndarray,
    grammar: Grammar,
    beam: int,
    margin: float,
) -> Lattice:
    """`breaks[t]` scores a new record at word t. With no `breaks`, each text is one record."""
    # Memory that is never written costs nothing.
    arcs = np.empty((len(scores) * beam * _ARCS, 6), np.int64)
    chances = np.empty(len(arcs))
    count = _decode(offsets, scores, seen, breaks, *grammar, beam, margin, arcs, chances)
    return Lattice(arcs[:count], chances[:count])


@jit_with_arrays
def _decode(
    offsets: np.ndarray,
    scores: np.ndarray,
    seen: np.ndarray,
    breaks: np.ndarray,
    steps: np.ndarray,
    reuse: np.ndarray,
    due: np.ndarray,
    no_number: np.ndarray,
    lengths: np.ndarray,
    beam: int,
    margin: float,
    arcs: np.ndarray,
    chances: np.ndarray,
) -> int:
    edge = scores.shape[2]
    rest, longest_span = edge - 1, lengths.shape[1] - 1
    no_gap, longest = len(steps) - 1, 0
    for text in range(len(offsets) - 1):
        longest = max(longest, offsets[text + 1] - offsets[text] + 1)

    # The states that one text opens. The first is its start.
    size = longest * beam + 1
    field, used = np.empty(size, np.int64), np.empty(size, np.int64)
    start = np.empty(size, np.int64)
    chance = np.empty(size, np.float64)
    # Links between states: the share of the later one's weight that comes from the earlier one.
    size *= _LINKS
    source, target = np.empty(size, np.int64), np.empty(size, np.int64)
    share = np.empty(size, np.float64)
    # For one word: the moves out of the beam, the states that they would open, and the beam.
    size = beam * (2 * edge + 1)
    move_from, move_field = np.empty(size, np.int64), np.empty(size, np.int64)
    move_used, move_to = np.empty(size, np.int64), np.empty(size, np.int64)
    new_move, new_state = np.empty(size, np.int64), np.empty(size, np.int64)
    move_weight, new_weight = np.empty(size, np.float64), np.empty(size, np.float64)
    live, live_score = np.empty(size, np.int64), np.empty(size, np.float64)

    n_arcs = 0
    for text in range(len(offsets) - 1):
        first, stop = offsets[text], offsets[text + 1]
        field[0], used[0], start[0], live[0], live_score[0] = edge, 0, first, 0, 0.0
        n_states, n_links, n_live, last_number = 1, 0, 1, -1
        for t in range(first, stop + (stop > first)):
            # Each open span takes in word t, or ends so that another can open with it.
            best, n_moves = -np.inf, 0
            if t > first and seen[t - 1, GROUP] == NUMERAL:
                last_number = t - 1
            for i in range(n_live):
                state, ended = live[i], live_score[i]
                f = field[state]
                live_score[i] = -np.inf
                if f != edge:
                    length = min(t - start[state], longest_span)
                    if t < stop:
                        live_score[i] = ended + scores[t, INNER, f] + lengths[f, length, 0]
                        best = max(best, live_score[i])
                    ended += scores[t - 1, LAST, f] + lengths[f, length, 1]
                    ended += no_number[f] * (last_number < start[state])
                closing = 0.0
                for g in range(edge * (len(breaks) > 0)):
                    closing += due[g] * (used[state] >> g & 1)
                if t == stop:
                    move_from[n_moves], move_field[n_moves], move_used[n_moves] = state, edge, 0
                    move_weight[n_moves] = ended + steps[no_gap, f, edge] + closing
                    best = max(best, move_weight[n_moves])
                    n_moves += 1
                    continue
                gap, before, origin = seen[t, GAP] if t > first else no_gap, used[state], state
                for closes in range(1 + (len(breaks) > 0 and f != edge)):
                    if closes:
                        ended += steps[gap, f, edge] + breaks[t] + closing
                        f, before, origin = edge, 0, -state
                    for g in range(edge):
                        score = ended + steps[gap, f, g] + scores[t, FIRST, g]
                        score += reuse[g] * (before >> g & 1)
                        if score > best - margin:
                            best = max(best, score)
                            move_from[n_moves], move_field[n_moves] = origin, g
                            move_used[n_moves] = before | (g != rest) << g
                            move_weight[n_moves] = score
                            n_moves += 1

            n_new = _sum_moves(
                n_moves,
                move_field,
                move_used,
                move_weight,
                best,
                margin,
                move_to,
                new_move,
                new_weight,
            )
            for new in range(n_new):
                live[n_live], live_score[n_live] = ~new, best + math.log(new_weight[new])
                new_state[new] = -1
                n_live += 1
            n_live = _keep_best(n_live, live, live_score, beam, best - margin)

            # Only the new states that stay in the beam are written down, with their links.
            for i in range(n_live):
                if live[i] < 0:
                    new = ~live[i]
                    live[i] = new_state[new] = n_states
                    field[n_states], start[n_states] = move_field[new_move[new]], t
                    used[n_states], chance[n_states] = move_used[new_move[new]], t == stop
                    n_states += 1
            room = n_links + _LINKS * beam
            for move in range(n_moves):
                new = move_to[move]
                if new >= 0 and new_state[new] >= 0 and n_links < room:
                    source[n_links], target[n_links] = move_from[move], new_state[new]
                    share[n_links] = move_weight[move] / new_weight[new]
                    n_links += 1

        # Hand the end's chance of 1 back along the links. A negative source closed its record.
        room = n_arcs + (stop - first) * beam * _ARCS
        for link in range(n_links - 1, -1, -1):
            state, to = abs(source[link]), target[link]
            passed = chance[to] * share[link]
            chance[state] += passed
            if state and passed > _LEAST_CHANCE and n_arcs < room:
                arcs[n_arcs, START], arcs[n_arcs, END] = start[state], start[to]
                arcs[n_arcs, FIELD], arcs[n_arcs, NEXT] = field[state], field[to]
                arcs[n_arcs, USED] = used[state]
                arcs[n_arcs, CLOSES] = source[link] < 0 or field[to] == edge
                chances[n_arcs] = passed
                n_arcs += 1
    return n_arcs


@jit
def _sum_moves(
    count: int,
    fields: np.ndarray,
    used: np.ndarray,
    weights: np.ndarray,
    best: float,
    margin: float,
    groups: np.ndarray,
    firsts: np.ndarray,
    sums: np.ndarray,
) -> int:
    """Group the moves that open the same state. Their scores become weights, against the best."""
    n_groups = 0
    for move in range(count):
        groups[move] = -1
        if weights[move] > best - margin:
            group = 0
            while group < n_groups and (
                fields[firsts[group]] != fields[move] or used[firsts[group]] != used[move]
            ):
                group += 1
            if group == n_groups:
                firsts[group], sums[group] = move, 0.0
                n_groups += 1
            groups[move], weights[move] = group, math.exp(weights[move] - best)
            sums[group] += weights[move]
    return n_groups


@jit
def _keep_best(count: int, states: np.ndarray, scores: np.ndarray, beam: int, least: float) -> int:
    """An insertion sort, in place, that keeps the first `beam`."""
    kept = 0
    for i in range(count):
        state, score = states[i], scores[i]
        if score >= least and (kept < beam or score > scores[beam - 1]):
            kept = min(kept + 1, beam)
            at = kept - 1
            while at and scores[at - 1] < score:
                states[at], scores[at] = states[at - 1], scores[at - 1]
                at -= 1
            states[at], scores[at] = state, score
    return kept


def marginals(lattice: Lattice, n_words: int, n_fields: int) -> np.ndarray:
    """The chance of each field at each word. A last column has that of a record starting there."""
    table = np.zeros((n_words + 1, n_fields + 1), np.float32)
    _spread(*lattice, table)
    return table[:n_words]


@jit
def _spread(arcs: np.ndarray, chances: np.ndarray, table: np.ndarray) -> None:
    for arc in range(len(arcs)):
        for t in range(arcs[arc, START], arcs[arc, END]):
            table[t, arcs[arc, FIELD]] += chances[arc]
        table[arcs[arc, END], table.shape[1] - 1] += chances[arc] * arcs[arc, CLOSES]
