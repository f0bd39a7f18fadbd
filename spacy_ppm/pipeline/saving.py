"""Save a pipeline whole or not at all, and without the words of the texts that it has read."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.strings import StringStore


def save_pipeline(nlp: Language, path: Path) -> None:
    """A pipeline that is already at `path` stays whole until the new one is."""
    from ..files.atomic import atomic_folder

    with atomic_folder(path) as draft:
        nlp.to_disk(draft)


def keep_texts_private(nlp: Language) -> None:
    """From now on, the pipeline saves no string that reading a text adds to its vocabulary.

    spaCy saves every such string, and gives a component no say: so we take over the two methods.
    """
    saver = _PrivateSaver(nlp)
    vars(nlp).update(to_disk=saver.to_disk, to_bytes=saver.to_bytes)


def _drop_unwritable_formats(nlp: Language) -> None:
    """A config file garbles "$" in values and signs in keys. Our own file holds every format."""
    for name in nlp.component_names:
        config = nlp.get_pipe_config(name)
        if config["factory"].startswith("ppm") and "formats" in config:
            config["formats"] = {
                field: rule
                for field, rule in config["formats"].items()
                if re.fullmatch(r"\w+( \w+)*", field) and "$" not in (rule or "")
            }


class _PrivateSaver:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.own_strings = len(nlp.vocab.strings)  # the store keeps them in order of arrival

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        _drop_unwritable_formats(self.nlp)
        exclude = list(exclude)
        type(self.nlp).to_disk(self.nlp, path, exclude=[*exclude, "strings"])
        if not {"vocab", "strings"}.intersection(exclude):
            self._strings().to_disk(Path(path, "vocab", "strings.json"))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        _drop_unwritable_formats(self.nlp)
        exclude = list(exclude)
        parts = srsly.msgpack_loads(
            type(self.nlp).to_bytes(self.nlp, exclude=[*exclude, "strings"])
        )
        if not {"vocab", "strings"}.intersection(exclude):
            vocab = srsly.msgpack_loads(parts["vocab"])
            parts["vocab"] = srsly.msgpack_dumps({"strings": self._strings().to_bytes(), **vocab})
        return srsly.msgpack_dumps(parts)

    def _strings(self) -> StringStore:
        """Those it came with, less any from texts read before then, and its labels and vectors'."""
        vocab = self.nlp.vocab
        kept = set(islice(vocab.strings, self.own_strings))
        for word in vocab:
            kept -= {word.orth_, word.lower_, word.norm_, word.prefix_, word.suffix_}
        for _, component in self.nlp.components:
            kept.update(
                label for label in getattr(component, "labels", ()) if isinstance(label, str)
            )
        with_vectors = getattr(vocab.vectors, "key2row", {})
        kept.update(vocab.strings[key] for key in with_vectors if key in vocab.strings)
        return StringStore(kept)
