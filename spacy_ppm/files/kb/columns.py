"""A user's choice of columns: pick, rename, join and drop."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...errors import PPMError
from ...names import name_key

ColumnSpec = str | Sequence[str] | Mapping[str, str | Sequence[str] | None] | None


@dataclass
class Choice:
    """`city` picks a column, `zip=postalCode` renames, `name=first+last` joins, `-id` drops.

    Picking a column leaves out all that aren't named, and so does `-*`.
    """

    made: dict[str, list[str]] = field(default_factory=dict)  # field: its columns
    dropped: list[str] = field(default_factory=list)
    picks: bool = False  # columns that aren't named are left out
    seen: dict[str, str] = field(default_factory=dict)  # every column met so far, by its key

    @classmethod
    def parse(cls, columns: ColumnSpec) -> "Choice":
        choice = cls()
        for item in _items(columns):
            name, renames, parts = (part.strip() for part in item.partition("="))
            if name == "-*":
                choice.picks = True
            elif name.startswith("-") and not renames:
                choice.dropped.append(name[1:])
            elif name and (parts or not renames):
                choice.made[name] = [part.strip() for part in (parts or name).split("+")]
                choice.picks |= not renames and "+" not in name
            else:
                raise PPMError(f"Write the column {item!r} as name, new=old, new=a+b or -name.")
        return choice

    @property
    def joins(self) -> dict[str, list[str]]:
        return {name: parts for name, parts in self.made.items() if len(parts) > 1}

    def meet(self, columns: Iterable[str]) -> None:
        self.seen.update((name_key(column), column) for column in columns)

    def name_for(self, column: str) -> str | None:
        """The field that the user asked to make of this column."""
        for name, parts in self.made.items():
            if name_key(column) == name_key(parts[0] if len(parts) == 1 else name):
                return name
        return None

    def objection(self, column: str, picking: bool = True) -> str | None:
        """Why the user's choice leaves this column out."""
        if name_key(column) in map(name_key, self.dropped):
            return "dropped"
        if self.name_for(column):
            return None
        for name, parts in self.joins.items():
            if name_key(column) in map(name_key, parts):
                return f"joined into {name}"
        return "not picked" if self.picks and picking else None

    def check(self) -> None:
        """Every column that the user named must be in some source."""
        for column in (*self.dropped, *(part for parts in self.made.values() for part in parts)):
            if name_key(column) not in self.seen:
                known = ", ".join(list(self.seen.values())[:40])
                raise PPMError(f"The KB has no column {column!r}: its columns are {known}.")


def _items(columns: ColumnSpec) -> list[str]:
    if isinstance(columns, Mapping):
        return [
            f"{name}={parts if isinstance(parts, str) else '+'.join(parts)}"
            if parts
            else f"-{name}"
            for name, parts in columns.items()
        ]
    listed = [columns] if isinstance(columns, str) else columns or ()
    return [item for items in listed for item in items.split(",") if item.strip()]
