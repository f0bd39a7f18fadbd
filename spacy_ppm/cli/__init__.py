"""The `spacy ppm` commands: arguments, progress and messages."""
