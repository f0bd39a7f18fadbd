"""Registries that other packages can add to, in code or through entry points."""

import catalogue

kernels = catalogue.create("spacy_ppm", "kernels", entry_points=True)
formats = catalogue.create("spacy_ppm", "formats", entry_points=True)
readers = catalogue.create("spacy_ppm", "readers", entry_points=True)
