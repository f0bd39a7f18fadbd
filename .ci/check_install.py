"""Use an installed spacy_ppm as a stranger would. Run it in an empty folder, outside the checkout.

Its arguments are a list of references, and a file that names the files the package must have.
"""

import json
import subprocess
import sys
from pathlib import Path

import spacy_ppm


def run(*command: str | Path) -> str:
    done = subprocess.run([sys.executable, "-m", *command], stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def extract(references: str, *options: str) -> list[dict]:
    rows = run("spacy", "ppm", "extract", references, "--to", "jsonl", *options)
    return [json.loads(row) for row in rows.splitlines()]


def main(references: str, files: str) -> None:
    site = Path(spacy_ppm.__file__).parent.parent
    assert site.is_relative_to(sys.prefix), f"{site} is not an installed copy"
    missing = [name for name in Path(files).read_text().split() if not (site / name).is_file()]
    assert not missing, f"not installed: {missing}"

    records = extract(references, "--kb", "citations")
    whole = sum({"author", "title"} <= record["fields"].keys() for record in records)
    assert whole > 0.8 * len(records), f"only {whole} lines have an author and a title"

    run("spacy", "ppm", "fit", references, "--kb", "citations", "-o", "model")
    run("spacy", "package", "model", ".", "--name", "references", "--build", "none")
    run("pip", "install", "--quiet", *Path().resolve().glob("en_references-*"))
    assert extract(references, "--model", "en_references") == records
    print(f"The installed package and a packaged pipeline agree on {len(records)} lines.")


if __name__ == "__main__":
    main(*sys.argv[1:])
