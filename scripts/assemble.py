"""Assemble and fit a pipeline for each public set and method: `spacy assemble`, in one process."""

from pathlib import Path
from typing import Any

import typer
from public_sets import LISTS, RUNNING_TEXTS, PublicSet
from spacy.util import load_config, load_model_from_config


def main(configs: Path, output: Path) -> None:
    for name, data in LISTS.items():
        assemble(configs / "ppm.cfg", data, output / name / "joint", {})
        assemble(configs / "published.cfg", data, output / name / "published", {})
    for name, data in RUNNING_TEXTS.items():
        for method in ("joint", "published"):
            overrides = {"components.ppm_splitter.method": method}
            assemble(configs / "splitter.cfg", data, output / name / method, overrides)


def assemble(config: Path, data: PublicSet, output: Path, overrides: dict[str, Any]) -> None:
    overrides = {"paths.kb": str(data.kb), "paths.fit": str(data.docs), **overrides}
    nlp = load_model_from_config(load_config(config, overrides), auto_fill=True)
    nlp.initialize()
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    print(f"Assembled {output}")


if __name__ == "__main__":
    typer.run(main)
