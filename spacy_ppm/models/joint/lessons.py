"""What corrected lines teach, kept without the lines themselves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...spans import Span, Spans
from ..method import Batch, Settings, State
from .X import X
from .decoder import LAST, Lattice
from .layout import fit_layout
from .lookup import Lookup, sum_by_key, sum_rows
from .model import Model
from .observations import NO_BONDS, POSITION
from .smoothing import normalize
from .style import Tables

# Which axes of each table of counts run over the fields, where it is not just the last.
_FIELD_AXES = {"steps": (1, 2), "could_repeat": (0, 1), "records": (), "line_breaks": ()}


class Lessons(NamedTuple):
    counts: Tables  # as if from a list with known labels
    keys: np.ndarray  # words whose scores needed mending
    scores: np.ndarray  # [word, role, field]

    @classmethod
    def empty(cls, model: Model) -> "Lessons":
        scores = np.zeros((0, 3, len(model.labels) + 1))
        return cls(count_nothing(model), np.zeros(0, np.int64), scores)

    def added_to(self, counts: Tables) -> Tables:
        """A corrected line stands for a fiftieth of the list, and all together for at most half."""
        share = min(X.ex_weight, 0.5 / max(self.counts["records"], 1))
        times = max(share * counts["records"], 1)
        return {
            name: table + self.counts[name] * (1 if name == "leaning" else times)
            for name, table in counts.items()
        }

    def to_state(self, labels: tuple[str, ...]) -> State:
        return self._asdict() | {"labels": labels}

    @classmethod
    def from_state(cls, state: State, labels: tuple[str, ...]) -> "Lessons":
        """Fields may have come, gone or moved since. "No field" and a record's edge come last."""
        then = [label.casefold() for label in state["labels"]]
        order = [then.index(key) if (key := label.casefold()) in then else -1 for label in labels]

        def reorder(table: np.ndarray, axes: tuple[int, ...] = (-1,)) -> np.ndarray:
            for axis in axes:
                table = np.moveaxis(table, axis, 0)
                padded = np.concatenate([table, np.zeros_like(table[:1])])
                table = np.moveaxis(padded[[*order, *range(len(then), len(table))]], 0, axis)
            return table

        counts = {k: reorder(v, _FIELD_AXES.get(k, (-1,))) for k, v in state["counts"].items()}
        return cls(counts, state["keys"], reorder(state["scores"]))


def count_nothing(model: Model) -> Tables:
    nothing = Lattice(np.zeros((0, 6), np.int64), np.zeros(0))
    seen, own = np.zeros((0, 16), np.uint8), np.zeros(0, np.int64)
    return model.count(seen, own, nothing, model.roles(nothing, 0), split=False)


def study(model: Model, examples: Batch, earlier: Lessons) -> Lessons:
    """Count the examples, then mend the words' scores until the model labels them as told."""
    texts, pins = zip(*_records(examples), strict=True)
    told = model.read(Batch(texts, Spans.from_rows(pins)), NO_BONDS, split=False)
    words, seen = told.words, told.seen
    taught = Lookup.build(earlier.keys, earlier.scores.reshape(len(earlier.keys), 3 * len(model.prior["fill"])))
    settings = Settings()
    layout = fit_layout(model.prior, earlier.counts, taught, NO_BONDS, model.weights, settings)
    _, own, lattice = model.decode(told, layout)
    right = model.roles(lattice, len(seen))
    counts = model.count(seen, own, lattice, right, split=False)
    counts = {name: table + earlier.counts[name] for name, table in counts.items()}
    layout = fit_layout(model.prior, counts, taught, NO_BONDS, model.weights, settings)

    keys, sightings, places = sum_by_key(words.keys, right[-1])
    times = sightings.sum(1, keepdims=True)
    scores = np.zeros((len(keys), 3, right.shape[2]))
    ratio = (sightings / normalize(sightings.sum(0) + 1, 0) + 1) / (times + 1)
    scores[:, :LAST] = X.ex_word * np.log(ratio)[:, None]
    leaning = np.zeros_like(counts["leaning"])
    for _ in range(X.ex_steps):
        found = model.decode(told._replace(pins=None), layout, X.ex_heat, scores[places] + leaning).lattice
        error = right - model.roles(found, len(seen))
        error[:LAST] += error[-1]
        step = X.ex_rate * error[:-1].transpose(1, 0, 2)
        scores += sum_rows(places, step, len(keys)) / np.sqrt(np.maximum(times, 1))[:, None]
        leaning[:LAST] += X.ex_bias * step.sum(0)[:LAST] / np.sqrt(max(len(seen), 100))
    counts["leaning"] += leaning

    # Lessons get saved, so a word of one line alone is kept only if the KB has it anyway.
    lines = np.cumsum(seen[:, POSITION] == 0)
    kept = np.bincount(np.unique(lines * len(keys) + places) % len(keys)) > 1
    kept[places[own != 0]] = True
    keys, scores, _ = sum_by_key(np.append(keys[kept], earlier.keys), np.concatenate([scores[kept], earlier.scores]))
    return Lessons(counts, keys, scores)


def _records(examples: Batch) -> Iterator[tuple[str, list[Span]]]:
    """A corrected running text teaches what its records would as lines."""
    rows = examples.pins.rows() if examples.pins else [[] for _ in examples.texts]
    for text, row in zip(examples.texts, rows, strict=True):
        firsts = [0, *(i for i, pin in enumerate(row) if i and pin.opens_record)]
        edges = [0, *(row[i].start for i in firsts[1:]), len(text)]
        for first, stop, start, end in zip(firsts, [*firsts[1:], len(row)], edges, edges[1:], strict=False):
            yield text[start:end], [Span(p.start - start, p.end - start, p.field) for p in row[first:stop]]
