"""What the components, `extract` and the commands share. Nothing here imports spaCy."""
