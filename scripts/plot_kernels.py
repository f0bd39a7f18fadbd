"""Huynh and Zhou's Figure 4: word F1 on Cora against sigma, for each kernel."""

from pathlib import Path
from statistics import mean

import corpus
import typer
from matplotlib.figure import Figure
from public_sets import LISTS

from spacy_ppm.core.knowledge import Knowledge
from spacy_ppm.models.method import Batch, Settings
from spacy_ppm.registry import kernels
from spacy_ppm.scoring import Labelling, score

FIELDS = ("author", "title", "booktitle")
# The paper's range, with its steps of 0.5 kept where the curves bend.
SIGMAS = [step / 2 for step in range(16)] + list(range(8, 41, 2))


def main(output: Path) -> None:
    data = LISTS["cora-personalbib"]
    texts, gold = zip(*corpus.read(data.docs), strict=True)
    knowledge = Knowledge("published")
    knowledge.add_kb(data.kb)
    method, batch = knowledge.method, Batch(texts)

    def mean_f1(settings: Settings) -> float:
        given = [
            Labelling([(s.start, s.end, method.labels[s.field]) for s in row if s.field >= 0])
            for row in method.label(batch, method.learn(batch, settings)).rows()
        ]
        figures = score(zip(texts, gold, given, strict=True), FIELDS, data.fold)
        return mean(figures["word_per_type"][field]["f"] for field in FIELDS)

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for kernel in sorted(kernels.get_all()):
        curve = [mean_f1(Settings(kernel, sigma)) for sigma in SIGMAS]
        axes.plot(SIGMAS, curve, marker=".", label=kernel)
        print(f"{kernel}: best {max(curve):.3f}, at sigma {SIGMAS[curve.index(max(curve))]:g}")
    axes.set(
        title='Cora with PersonalBib, method="published"',
        xlabel="sigma, in blocks (0 is ONDUX's fixed positions)",
        ylabel="mean word F1 of author, title and booktitle",
    )
    axes.grid(alpha=0.3)
    axes.legend(title="kernel")
    output.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(output, dpi=120)


if __name__ == "__main__":
    typer.run(main)
