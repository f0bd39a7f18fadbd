"""Split another tokenizer's tokens where a field ends inside them, and harm no annotation."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc, Span

_INHERITED = ["TAG", "POS", "MORPH", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_ADJUSTED = ["HEAD", "DEP", "ENT_IOB", "SENT_START", "LEMMA"]
_INSIDE, _BEGINS = 1, 3


def split_tokens(doc: Doc, offsets: Iterable[int]) -> None:
    """Make each offset a token's edge.

    The pieces inherit their token's tags, entity and vector, and the first takes its place in the
    parse. spaCy's retokenizer gives them their neighbours' tags and leaves span groups to shift.
    """
    pieces = _pieces(doc, offsets)
    counts = np.ones(len(doc), int)
    counts[list(pieces)] = [len(texts) for texts in pieces.values()]
    moved = np.concatenate([[0], counts.cumsum()])  # from old token numbers to new
    table = doc.to_array(_ADJUSTED + _INHERITED).view(np.int64)  # type: ignore[arg-type]
    table[:, 0] = moved[np.arange(len(doc)) + table[:, 0]] - moved[:-1]
    table = table.repeat(counts, axis=0)
    heads, deps, iobs, sentence_starts, lemmas = table.T[: len(_ADJUSTED)]
    strings = doc.vocab.strings
    for old, texts in pieces.items():
        first = moved[old]
        later = slice(first + 1, first + len(texts))
        iobs[later] = _INSIDE if iobs[first] == _BEGINS else iobs[first]
        sentence_starts[later] = -1 if sentence_starts[1:].any() else 0
        heads[later] = -np.arange(1, len(texts)) if deps[first] else 0
        if deps[first]:
            deps.view(np.uint64)[later] = strings.add("dep")
        if lemmas[first]:
            lemmas.view(np.uint64)[first : later.stop] = list(map(strings.add, texts))

    groups = [(group, list(group)) for group in {id(g): g for g in doc.spans.values()}.values()]
    tensor, doc.tensor = doc.tensor, np.zeros(0, "float32")  # type: ignore[assignment]
    with doc.retokenize() as retokenizer:
        for old, texts in pieces.items():
            retokenizer.split(doc[old], texts, heads=[(doc[old], 0)] * len(texts))
    doc.from_array(_ADJUSTED + _INHERITED, table.view(np.uint64))  # type: ignore[arg-type]
    doc.tensor = tensor[np.arange(len(counts)).repeat(counts)] if tensor.size else tensor
    for group, spans in groups:
        for index, span in enumerate(spans):
            start, end = moved[span.start], moved[span.end]
            group[index] = Span(doc, start, end, span.label, kb_id=span.kb_id, span_id=span.id)


def _pieces(doc: Doc, offsets: Iterable[int]) -> dict[int, list[str]]:
    """What each token that holds an offset is cut into."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(int).T
    cuts = defaultdict(list)
    for offset in sorted(set(offsets)):
        index = int(starts.searchsorted(offset, "right")) - 1
        if 0 < offset - starts[index] < lengths[index]:
            cuts[index].append(offset - starts[index])
    return {
        index: [doc[index].text[a:b] for a, b in zip([0, *at], [*at, None], strict=True)]
        for index, at in cuts.items()
    }
