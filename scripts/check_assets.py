"""Stop unless every asset of project.yml is there and has its checksum.

`spacy project assets` goes on, and exits with 0, after a failed download or a wrong checksum.
"""

import hashlib
import sys
from pathlib import Path

import srsly
import typer

DOWNLOADS = Path("assets/raw")


def main(raw: Path) -> None:
    problems = []
    for asset in srsly.read_yaml("project.yml")["assets"]:
        path = raw / Path(asset["dest"]).relative_to(DOWNLOADS)
        if not path.is_file():
            problems.append(f"{path} is missing.")
        elif hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != asset["checksum"]:
            problems.append(f"{path} is damaged: its MD5 should be {asset['checksum']}.")
    if problems:
        advice = (
            "Download the files with `spacy project assets`, or name a folder that has a copy: "
            "`spacy project run all . --vars.raw FOLDER`."
        )
        sys.exit("\n".join([*problems, advice]))


if __name__ == "__main__":
    typer.run(main)
