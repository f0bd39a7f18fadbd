"""The spaCy components: Docs in, arrays to the models, spans out."""
