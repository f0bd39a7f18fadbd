"""The mathematics, on arrays. Nothing here imports spaCy or opens a file."""
