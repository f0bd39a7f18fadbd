"""Save the models that every later version must load with the same labels.

Run this when FORMAT_VERSION goes up, and leave the folders of released formats as they are.
"""

import json
from pathlib import Path

import spacy_ppm
from spacy_ppm.core.saving import FORMAT_VERSION
from spacy_ppm.core.settings import METHODS
from spacy_ppm.pipeline.saving import save_pipeline

HERE = Path(__file__).parent
ASSETS = HERE.parent.parent / "assets"
CORRECTED = {"text": "c/o Dayton, OH", "spans": [{"start": 0, "end": 10, "label": "care_of"}]}


def main():
    lines = (ASSETS / "addresses.txt").read_text(encoding="utf-8").splitlines()
    for method in METHODS:
        nlp = spacy_ppm.from_kb(ASSETS / "addresses.csv", method=method)
        nlp.get_pipe("ppm").add_examples([CORRECTED])
        nlp.get_pipe("ppm").fit(lines[:30])
        folder = HERE / f"format-{FORMAT_VERSION}" / method
        folder.parent.mkdir(exist_ok=True)
        save_pipeline(nlp, folder)
        labels = {
            doc.text: [(s.start_char, s.end_char, s.label_) for s in doc.spans["ppm"]]
            for doc in nlp.pipe([*lines[25:], CORRECTED["text"]])
        }
        (folder / "labels.json").write_text(json.dumps(labels) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
