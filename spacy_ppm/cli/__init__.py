"""The `spacy ppm` commands: arguments, progress and messages.

Every `spacy` command imports this package, so the commands import the models only when they run.
"""

import typer
from spacy.cli import app as spacy_app

from .evaluate import evaluate
from .extract import extract
from .fill import fill
from .fit import fit
from .messages import plain_errors

app = typer.Typer(
    name="ppm",
    help="Turn messy lists into fields, from a table of known values alone.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (extract, fit, fill, evaluate):
    app.command(no_args_is_help=True)(plain_errors(command))
spacy_app.add_typer(app)
