"""The trained parsers that we are timed beside. They need `pip install ".[benchmarks]"`."""

from collections.abc import Callable

import data
import pycrfsuite
import usaddress
from measure import scratch

_TRAINING_LINES = 500


def make_peer(kind: str) -> tuple[str, Callable[[str], object]]:
    return ("usaddress", usaddress.parse) if kind == "addresses" else ("crfsuite", _train(kind))


def _train(kind: str) -> Callable[[str], object]:
    """A lean linear-chain CRF. It only tags tokens, and builds no fields from them."""
    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "max_iterations": 50}, verbose=False)
    for pieces in data.labelled(kind, _TRAINING_LINES, seed=2):
        values = list(zip(pieces[::2], pieces[1::2], strict=True))
        pairs = [(t, field) for (text, field), (after, _) in values for t in (text + after).split()]
        trainer.append(_features([token for token, _ in pairs]), [field for _, field in pairs])
    tagger = pycrfsuite.Tagger()
    with scratch() as folder:
        trainer.train(str(folder / "crf"))
        tagger.open(str(folder / "crf"))
    return lambda line: tagger.tag(_features(line.split()))


def _features(tokens: list[str]) -> list[list[str]]:
    """The word, its first character's class and its last character, for it and its neighbours."""
    words = ["", *(token.strip(".,:()").lower() for token in tokens), ""]
    classes = ["", *("0" if t[0].isdigit() else "A" if t[0].isupper() else "a" for t in tokens), ""]
    finals = ["", *(token[-1] for token in tokens), ""]
    return [
        [
            f"place:{8 * i // len(tokens)}",
            *("w-" + words[i], "w=" + words[i + 1], "w+" + words[i + 2]),
            *("c-" + classes[i], "c=" + classes[i + 1], "c+" + classes[i + 2]),
            *("f-" + finals[i], "f=" + finals[i + 1], "f+" + finals[i + 2]),
        ]
        for i in range(len(tokens))
    ]
