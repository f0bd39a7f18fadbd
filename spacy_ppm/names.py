"""The names of fields and columns: when two are the same, and how to keep them apart."""

import re
from collections.abc import Iterable
from functools import lru_cache

_GAPS = re.compile(r"[\s_-]")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """What `Postal Code`, `postal_code` and `postalCode` have in common."""
    return _GAPS.sub("", name).casefold() or name


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Our names for columns beside a user's. One that is taken, in any case, gets a prefix."""
    seen, free = {name.casefold() for name in taken}, []
    for name in names:
        while name.casefold() in seen:
            name = f"ppm_{name}"
        seen.add(name.casefold())
        free.append(name)
    return free
