"""Lists and KBs of any size, made from the starters' values and words that no KB has seen."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path

STYLES = {
    "addresses": (
        "{number} {street}, {city}, {state} {zip}",
        "{number} {street} {city} {state} {zip}",
        "{number} {street}, {unit}, {city}, {state} {zip}",
    ),
    "citations": (
        "{author}, {author} and {author}. {title}. {booktitle}, {pages}, {location}, {date}.",
        "{author} and {author} ({date}). {title}. {journal}, {volume}({issue}), {pages}.",
        "{author}, {author}. {title}. {journal}, {volume}:{pages}, {date}.",
        "{author}. {title}. {publisher}, {location}, {date}.",
    ),
}
KB_RECORDS = 4_000

_WORD = re.compile(r"[^\W\d_]{4,}")
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WITH_NEW_WORD = 0.3  # the share of values

# A line, as its pieces of text, each with its field. Separators have the field "".
Pieces = list[tuple[str, str]]


def labelled(kind: str, count: int, seed: int = 0) -> Iterator[Pieces]:
    rng = random.Random(seed)
    starter = json.loads(files("spacy_ppm").joinpath(f"starters/{kind}.json").read_text("utf-8"))
    values = {name: field["values"] for name, field in starter["fields"].items()}
    styles = [re.findall(r"\{(\w+)\}([^{]*)", style) for style in STYLES[kind]]
    for _ in range(count):
        pieces = []
        for field, separator in rng.choice(styles):
            value = rng.choice(values[field])
            if rng.random() < _WITH_NEW_WORD and (word := _WORD.search(value)):
                value = value[: word.start() + 2] + new_word(rng) + value[word.end() :]
            pieces += [(value, field), (separator, "")]
        yield pieces


def new_word(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=2))


def lines(kind: str, count: int) -> Iterator[str]:
    return ("".join(text for text, _ in pieces) for pieces in labelled(kind, count))


def ads(count: int) -> Iterator[str]:
    """The example ads, each with a made-up signature so that no two are the same."""
    rng = random.Random(0)
    texts = [path.read_text("utf-8") for path in sorted(Path("assets/ads").iterdir())]
    return (f"{text} {new_word(rng)} {new_word(rng)}" for text in islice(cycle(texts), count))


def write_kb(folder: Path, kind: str, count: int = KB_RECORDS) -> Path:
    records = map(_to_record, labelled(kind, count, seed=1))
    return write(folder / f"kb-{kind}-{count}.jsonl", map(json.dumps, records))


def write_list(folder: Path, kind: str, count: int) -> Path:
    return write(folder / f"{kind}-{count}.txt", lines(kind, count))


def write(path: Path, texts: Iterable[str], end: str = "\n") -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(text + end for text in texts)
    return path


def _to_record(pieces: Pieces) -> dict[str, str | list[str]]:
    record: dict[str, str | list[str]] = {field: text for text, field in pieces if field}
    if "author" in record:
        record["author"] = [text for text, field in pieces if field == "author"]
    return record
