"""Turn the public files into DocBins of labelled texts, and their tables into KBs."""

import csv
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import corpus
import srsly
import typer
from corpus import Text

from spacy_ppm.scoring import Labelling

TAGGED = re.compile(r"<(\w+)>\s*(.*?)\s*</\1>")
US50_LABELS = {"1": "number", "2": "box", "3": "street", "5": "city", "6": "state", "7": "zip"}
TASTESET_LABELS = {"QUANTITY": "qty", "UNIT": "unit", "FOOD": "name"}  # the others are comments
COOKSTR_LABELLED_ROWS = 15_000


def main(raw: Path, output: Path) -> None:
    cora = list(tagged_lines(raw / "cora/cora.tagged.txt", " "))
    restaurants = list(tagged_lines(raw / "ondux/bigrest.gabarito.txt", ", "))
    ads = list(tagged_lines(raw / "ondux/ads.gabarito.txt", " "))
    recipes = list(tasteset(raw / "tasteset/TASTEset.csv"))
    texts: dict[str, Iterable[Text]] = {
        "cora": cora,
        "restaurants": restaurants,
        "ads": ads,
        "us50": us50(raw / "usaddress/us50.test.tagged"),
        "tasteset": (line for recipe in recipes for line in recipe),
        "cora-running": [corpus.join(cora)],
        "ads-running": [corpus.join(ads)],
        "tasteset-running": map(corpus.join, recipes),
    }
    for name, labelled in texts.items():
        corpus.write(labelled, output / f"{name}.spacy")

    kbs = {
        "personalbib": tagged_values(raw / "ondux/corapub.personalBib.kb.xml"),
        "bigbook": bigbook(raw / "ondux/bigrest.restaurants.kb.xml", restaurants),
        "folha": tagged_values(raw / "ondux/ads.folhaOnline.kb.xml"),
        "addresses": addresses(raw),
        "cookstr": cookstr(raw / "ingredient_parser/cookstr-ingredients-snapshot-2017.csv"),
    }
    (output / "kb").mkdir(exist_ok=True)
    for name, records in kbs.items():
        srsly.write_jsonl(output / f"kb/{name}.jsonl", records)
    shutil.copytree(raw / "iridia", output / "kb/iridia", dirs_exist_ok=True)


def from_values(values: Iterable[tuple[str, str]], separator: str) -> Text:
    """The line that has these (label, value) pairs."""
    parts, spans, start = [], [], 0
    for label, value in values:
        if value:
            parts.append(value)
            spans.append((start, start + len(value), label))
            start += len(value) + len(separator)
    return separator.join(parts), Labelling(spans)


def tagged_lines(path: Path, separator: str) -> Iterator[Text]:
    for line in path.read_text("utf-8").splitlines():
        if values := TAGGED.findall(line):
            yield from_values(values, separator)


def us50(path: Path) -> Iterator[Text]:
    """Each value is a line, "Juneau, |5", and an empty line ends an address."""
    for address in path.read_text("utf-8").strip().split("\n\n"):
        values = (line.rpartition("|") for line in address.splitlines())
        yield from_values(((US50_LABELS[code], value.strip()) for value, _, code in values), " ")


def tasteset(path: Path) -> Iterator[list[Text]]:
    """The ingredient lines of each recipe."""
    for row in csv_rows(path):
        entities = json.loads(row["ingredients_entities"])
        lines = []
        for line in re.finditer(r"\S(?:.*\S)?", row["ingredients"]):
            first, last = line.span()
            spans = [
                (e["start"] - first, e["end"] - first, TASTESET_LABELS.get(e["type"], "comment"))
                for e in entities
                if first <= e["start"] < e["end"] <= last
            ]
            lines.append((line[0], Labelling(spans)))
        yield lines


def tagged_values(path: Path) -> Iterator[dict[str, str]]:
    return ({label: value} for label, value in TAGGED.findall(path.read_text("utf-8")))


def bigbook(path: Path, restaurants: list[Text]) -> Iterator[dict[str, str]]:
    """Without the names and streets of the test list, some of which were added to this copy."""
    leaked = {
        text[a:b] for text, gold in restaurants for a, b, label in gold.spans if label != "city"
    }
    return (record for record in tagged_values(path) if leaked.isdisjoint(record.values()))


def addresses(raw: Path) -> Iterator[dict[str, str]]:
    """Both tables hold the number and the street in one column."""
    points = srsly.read_json(raw / "rrad/addresses-us-all.min.json")["addresses"]
    offices = csv_rows(raw / "congress/legislators-district-offices.csv")
    rows = [(p["address1"], p.get("city", ""), p["state"], p["postalCode"]) for p in points]
    rows += [(o["address"], o["city"], o["state"], o["zip"]) for o in offices]
    for address, city, state, postcode in rows:
        number, _, street = address.partition(" ")
        if number[:1].isdigit():
            first = {"number": number, "street": street}
        else:
            first = {"box" if "box " in address.lower() else "street": address}
        yield {**first, "city": city, "state": state, "zip": postcode}


def cookstr(path: Path) -> Iterator[dict[str, list[str]]]:
    """The table writes 1½ as "1#1$2", and has its units in the singular."""
    for row in islice(csv_rows(path), COOKSTR_LABELLED_ROWS):
        amounts = row["quantity"].split()
        units = (re.search(rf"{re.escape(u)}(?:e?s)?\b", row["input"]) for u in row["unit"].split())
        notes = (row[column] for column in ("size", "preparation", "comment", "purpose"))
        yield {
            "qty": [amount.replace("#", " ").replace("$", "/").strip() for amount in amounts],
            "unit": [unit[0] for unit in units if unit],
            "name": [row["name"]],
            "comment": [note for note in notes if note],
        }


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


if __name__ == "__main__":
    typer.run(main)
