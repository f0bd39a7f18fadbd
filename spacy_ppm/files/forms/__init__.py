"""Read an HTML form and the texts for it, and write its page back with the values filled in."""

from .filling import fill_page
from .reading import read_form
from .texts import FILE_COLUMN, read_texts

__all__ = ["FILE_COLUMN", "fill_page", "read_form", "read_texts"]
