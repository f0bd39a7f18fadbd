"""Turn each NAME.gold.jsonl of the examples into the DocBin NAME.spacy."""

from pathlib import Path

import corpus
import srsly
import typer

from spacy_ppm.scoring import Labelling


def main(examples: list[Path], output: Path) -> None:
    for path in examples:
        texts = []
        for row in srsly.read_jsonl(path):
            spans = [(span["start"], span["end"], span["label"]) for span in row["spans"]]
            records = [(record["start"], record["end"]) for record in row.get("records", ())]
            texts.append((row["text"], Labelling(spans, records or None)))
        corpus.write(texts, output / path.name.replace(".gold.jsonl", ".spacy"))


if __name__ == "__main__":
    typer.run(main)
