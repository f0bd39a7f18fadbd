"""The first two stages, on their own. Both methods show the published ones."""

from collections.abc import Sequence

from .knowledge import Knowledge
from .results import Labelled, finish, prepare


def block(knowledge: Knowledge, lines: Sequence[str]) -> Labelled:
    batch, errors = prepare(lines, knowledge.labels)
    return finish(knowledge, lines, batch, knowledge.published.block(batch), errors)


def match(knowledge: Knowledge, lines: Sequence[str]) -> Labelled:
    batch, errors = prepare(lines, knowledge.labels)
    return finish(knowledge, lines, batch, knowledge.published.match(batch, batch.matched), errors)
