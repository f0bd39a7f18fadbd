"""Split a list of people: "Smith, J., Jones, K. and Lee, M." or "J. Smith, K. Jones"."""

import re

_OTHERS = re.compile(r",? (et\.? al\.?|and others|u\. ?a\.)$", re.I)
# Between two people, whatever the order of their names.
_BETWEEN = re.compile(r"[,;]? (?:and|AND|&|und|et|och|og|и) | ?[;；、&] ?| / ")
_WEAK_AND = re.compile(r"(?<=\S) (?:y|e|en|i) (?=\S)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.[ -]{0,2}|[^\W\d_](?:[ -]|$)){1,5}(?: ?[a-z]{2,3}){0,2}")
_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV", "2nd", "3rd", "Inc.", "Ltd."})


def split_names(text: str) -> list[str]:
    if others := text.endswith(("l.", "l", "s", "a.")) and _OTHERS.search(text[-14:]):
        return [*split_names(text[: -len(others[0])]), others[1]]
    names: list[str] = []
    for group in _BETWEEN.split(text):
        names += _split_at_commas(group) if "," in group else [group]
    return [name for name in names if name]


def _split_at_commas(group: str) -> list[str]:
    """A comma either ends a person or stands between a surname and the given names."""
    parts = group.split(",")
    names: list[str] = []
    open_surname = False  # the last part has no initials, so given names may follow
    for written in parts:
        part = written.strip()
        if not part:
            continue
        if part in _SUFFIXES and names:
            names[-1] += "," + written
        elif open_surname and _gives_names(names[-1], part):
            names[-1] += "," + written
            open_surname = False
        else:
            names.append(part)
            open_surname = "." not in part or part.startswith("St.")
    return names


def _gives_names(surname: str, part: str) -> bool:
    if (len(part) <= 3 and part.isupper()) or _INITIALS.fullmatch(part):
        return True
    words = surname.split()
    if len(words) == 1 or words[0].lower() in _PARTICLES:
        return not (part[1:2] == "." and part[-1] != ".")
    return " " not in part and "." not in part and not words[-1].isupper()


_PARTICLES = frozenset(
    {"da", "de", "del", "della", "den", "der", "di", "du", "la", "le", "ten", "van", "von"}
)
