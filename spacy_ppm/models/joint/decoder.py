"""Weigh all ways to cut a text into fields: forward-backward over a beam of open spans."""

import math
from typing import NamedTuple

import numpy as np

from ...jit import jit

FIRST, INNER, LAST = range(3)
START, END, FIELD, NEXT, USED, CLOSES = range(6)


class Lattice(NamedTuple):
    offsets: np.ndarray
    arcs: np.ndarray
    chances: np.ndarray


def decode(offsets, scores, gaps, breaks, grammar, beam, margin):
    n_words, _, n_fields = scores.shape
    longest = int(np.diff(offsets).max(initial=0)) + 1
    arcs = np.empty((n_words * 64 + 64, 6), np.int64)
    chances = np.empty(len(arcs))
    arc_offsets = np.zeros(len(offsets), np.int64)
    room = beam * (2 * n_fields + 2)
    n = _decode(offsets, scores, gaps, breaks, *grammar, beam, margin,
        np.empty((longest * beam + room, 4), np.int64), np.empty((longest * beam + room, 2)),
        np.empty((longest * beam * beam + room, 3), np.int64), np.empty(longest * beam * beam + room),
        np.empty(room + beam, np.int64), np.empty(room + beam), np.empty((beam, n_fields), np.float32), np.empty(room, np.int64),
        arc_offsets, arcs, chances)
    return Lattice(arc_offsets, arcs[:n], chances[:n])


@jit
def _decode(offsets, scores, gaps, breaks, steps, entries, openers, lengths, beam, margin,
            nodes, weights, links, masses, active, running, moves, renamed, arc_offsets, arcs, chances):
    n_fields = scores.shape[2]
    edge = n_fields
    rest = n_fields - 1
    cap = lengths.shape[1] - 1
    n_arcs = 0
    for text in range(len(offsets) - 1):
        first, stop = offsets[text], offsets[text + 1]
        nodes[0, 0], nodes[0, 1], nodes[0, 2], nodes[0, 3] = edge, 0, first, 0
        weights[0, 1] = 0.0
        active[0], running[0] = 0, 0.0
        n_active, n_nodes, n_links = 1, 1, 0
        for t in range(first, stop):
            gap = gaps[t + text]
            best = -np.inf
            for h in range(n_active):
                node = active[h]
                f = nodes[node, 0]
                if f != edge:
                    best = max(best, running[h] + scores[t, INNER, f] + lengths[f, min(t - nodes[node, 2], cap), 0])
            old_nodes, old_links = n_nodes, n_links
            for h in range(n_active):
                node = active[h]
                f, used, depth = nodes[node, 0], nodes[node, 1], nodes[node, 3]
                closed = running[h]
                if f == edge:
                    running[h] = -np.inf
                else:
                    length = min(t - nodes[node, 2], cap)
                    closed += scores[t - 1, LAST, f] + lengths[f, length, 1]
                    running[h] += scores[t, INNER, f] + lengths[f, length, 0]
                for again in range(2 if len(breaks) and f != edge else 1):
                    if again:
                        closed += steps[gap, f, edge] + breaks[t]
                        used, depth = 0, 0
                    for g in range(n_fields):
                        step = openers[g] if again else steps[gap, f, g]
                        seen = used >> g & 1
                        mass = closed + step + scores[t, FIRST, g] + entries[seen, depth, g]
                        if mass < best - margin:
                            continue
                        best = max(best, mass)
                        now = used if g == rest else used | 1 << g
                        to = old_nodes
                        while to < n_nodes and (nodes[to, 0] != g or nodes[to, 1] != now):
                            to += 1
                        if to == n_nodes:
                            nodes[to, 0], nodes[to, 1], nodes[to, 2] = g, now, t
                            nodes[to, 3] = depth + (now != used)
                            weights[to, 0], weights[to, 1] = mass, 0.0
                            n_nodes += 1
                        else:
                            other = weights[to, 0]
                            weights[to, 0] = max(mass, other) + math.log(1 + math.exp(-abs(mass - other)))
                        links[n_links, 0], links[n_links, 1], links[n_links, 2] = node, to, again
                        masses[n_links] = mass
                        n_links += 1
            # keep the best, in order
            n_open = n_active
            for node in range(old_nodes, n_nodes):
                active[n_open], running[n_open] = node, weights[node, 0]
                renamed[node - old_nodes] = -1
                n_open += 1
            n_active = 0
            for h in range(n_open):
                node, score = active[h], running[h]
                if score < best - margin or (n_active == beam and score <= running[beam - 1]):
                    continue
                n_active = min(n_active + 1, beam)
                at = n_active - 1
                while at and running[at - 1] < score:
                    active[at], running[at] = active[at - 1], running[at - 1]
                    at -= 1
                active[at], running[at] = node, score
            for h in range(n_active):
                if active[h] >= old_nodes:
                    renamed[active[h] - old_nodes] = h
            kept = old_nodes
            for node in range(old_nodes, n_nodes):
                h = renamed[node - old_nodes]
                if h >= 0:
                    for k in range(4):
                        nodes[kept, k] = nodes[node, k]
                    weights[kept, 0] = weights[node, 0]
                    active[h] = renamed[node - old_nodes] = kept
                    kept += 1
            n_nodes = kept
            kept = old_links
            for link in range(old_links, n_links):
                to = renamed[links[link, 1] - old_nodes]
                if to >= 0:
                    links[kept, 0], links[kept, 1], links[kept, 2] = links[link, 0], to, links[link, 2]
                    masses[kept] = masses[link]
                    kept += 1
            n_links = kept
        if stop > first:
            end = n_nodes
            nodes[end, 0], nodes[end, 2] = edge, stop
            best = -np.inf
            for h in range(n_active):
                node = active[h]
                f = nodes[node, 0]
                running[h] += scores[stop - 1, LAST, f] + lengths[f, min(stop - nodes[node, 2], cap), 1] + steps[gaps[stop + text], f, edge]
                best = max(best, running[h])
            total = 0.0
            for h in range(n_active):
                total += math.exp(running[h] - best)
                links[n_links, 0], links[n_links, 1], links[n_links, 2] = active[h], end, 1
                masses[n_links] = running[h]
                n_links += 1
            weights[end, 0], weights[end, 1] = best + math.log(total), 1.0
            for link in range(n_links - 1, -1, -1):
                node, to = links[link, 0], links[link, 1]
                if node == 0 or weights[to, 1] == 0:
                    continue
                chance = weights[to, 1] * math.exp(masses[link] - weights[to, 0])
                weights[node, 1] += chance
                if chance > 1e-3 and n_arcs < len(arcs):
                    arc = arcs[n_arcs]
                    arc[START], arc[END], arc[FIELD] = nodes[node, 2], nodes[to, 2], nodes[node, 0]
                    arc[NEXT], arc[USED], arc[CLOSES] = nodes[to, 0], nodes[node, 1], links[link, 2]
                    chances[n_arcs] = chance
                    n_arcs += 1
        arc_offsets[text + 1] = n_arcs
    return n_arcs
