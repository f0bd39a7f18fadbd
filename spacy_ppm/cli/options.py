"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import PPMError

List = Annotated[
    str,
    Argument(metavar="LIST", help="A text file, a table, a DocBin, or - for standard input."),
]
Kb = Annotated[
    list[str] | None,
    Option(
        "--kb",
        "-k",
        metavar="KB",
        help="Known values: a table, a bibliography, a folder, or one of the starters citations, "
        "addresses and ingredients. Repeat it to merge several.",
    ),
]
Use = Annotated[
    list[str] | None,
    Option(
        "--use",
        metavar="COLUMNS",
        help="Use only these columns of the KB, as in name,city. FIELD=COLUMN renames one, and "
        "FIELD=A+B joins several.",
    ),
]
Rename = Annotated[
    list[str] | None,
    Option(
        "--rename",
        metavar="FIELD=COLUMN",
        help="Rename a column of the KB, or join several (name=first+last), and keep the others.",
    ),
]
Drop = Annotated[
    list[str] | None,
    Option("--drop", metavar="COLUMNS", help="Leave out these columns of the KB."),
]
Model = Annotated[
    str | None,
    Option("--model", "-m", metavar="MODEL", help="A fitted pipeline, in place of a KB."),
]
Column = Annotated[
    str | None,
    Option("--column", "-c", metavar="NAME", help="In a table, the column that holds the text."),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write this file. Its extension is its format."),
]
To = Annotated[
    str | None,
    Option("--to", "-t", metavar="EXT", help="The output's format, such as csv or jsonl."),
]
Examples = Annotated[
    list[Path] | None,
    Option("--examples", metavar="FILE", help="Corrected lines, as the report downloads them."),
]
Split = Annotated[bool, Option("--split", help="Find the records in running or hard-wrapped text.")]
Method = Annotated[
    str | None, Option("--method", metavar="NAME", help="joint (the default) or published.")
]
Backing = Annotated[
    bool | None,
    Option(
        "--backing/--no-backing",
        help="Let a starter of the KB's kind add its values (the default), or use the KB alone.",
        show_default=False,
    ),
]
Kernel = Annotated[
    str | None,
    Option(
        "--kernel",
        metavar="NAME",
        help="gaussian (the default), triangle, cosine, circle or rectangle.",
    ),
]
Sigma = Annotated[
    float | None,
    Option("--sigma", metavar="N", help="The kernel's width. By default the list decides."),
]
Window = Annotated[
    int | None, Option("--window", metavar="N", help="How many lines are learned together.")
]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format",
        metavar="FIELD=RULE",
        help="Give a field a format rule, by name or as a regex. FIELD= takes its rule away.",
    ),
]
Workers = Annotated[
    int,
    Option(
        "--workers",
        "-j",
        metavar="N",
        min=1,
        show_default=False,
        help="How many processes share the work.",
    ),
]
FormFile = Annotated[
    Path | None,
    Option("--form", metavar="FILE", help="The HTML form. Without it, each column is a text box."),
]
Selector = Annotated[
    str | None,
    Option("--selector", metavar="CSS", help="Which of the page's forms, as in '#listing'."),
]
Lines = Annotated[bool, Option("--lines", help="For a form: each line of a file is a text.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Say only warnings and errors.")]


def names(options: list[str] | None) -> list[str]:
    """An option may be repeated, or hold several names between commas."""
    return [name.strip() for option in options or () for name in option.split(",") if name.strip()]


def pairs(flag: str, items: list[str] | None, shape: str) -> dict[str, str]:
    found = {}
    for item in items or ():
        name, equals, value = item.partition("=")
        if not (name.strip() and equals):
            raise PPMError(f"{flag} takes {shape}, which {item!r} is not.")
        found[name.strip()] = value
    return found


def kb_columns(
    use: list[str] | None, rename: list[str] | None, drop: list[str] | None
) -> list[str]:
    """The choice of columns as `add_kb` takes it, where -* drops all that aren't named."""
    renamed = pairs("--rename", names(rename), "FIELD=COLUMN")
    dropped = names(drop) + ["*"] * bool(use)
    return [*names(use), *map("=".join, renamed.items()), *(f"-{name}" for name in dropped)]
