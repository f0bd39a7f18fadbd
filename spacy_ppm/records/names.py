"""Split a list of people: "Smith, J., Jones, K. and Lee, M." or "J. Smith, K. Jones"."""

import re

# At the end of a list: a role in brackets, such as "(dir.)" or "(a cura di)", and "et al.".
_ROLE = re.compile(r",? ?\((?:(?:[a-zé]{1,12}\.? ?){1,3}|(?!Jr|Sr)[A-Z][a-z]{2,5}\.)\)$")
_OTHERS = re.compile(r",? \[?((?:et\.?|&) al\.?|and others|u\. ?a\.)\]?$", re.I)
# Between two people, whatever the order of their names.
_BETWEEN = re.compile(
    r"[ ,](?:and|AND|And|und|et|och|og|и|\.\.\.|…) |[;；，、&|]| [·•] |/ |(?<=\.)/"
)
# "Ortega y Gasset" is one person, so these part only two full names.
_WEAK_AND = re.compile(r"(\S+ .+) (?:y|e|en|i) (\S+ .+)")
_ORGANISATION = re.compile(r" (?:of|for|on) |^(?:U\.[SKN]\. )?\w+ (?:and|&) \w+ \w")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.[ -]{0,2}|[^\W\d_](?:[ -]|$)){1,5}(?: ?[a-z]{2,3}){0,2}")
_SURNAMES = re.compile(r"(?:[^\W\d_]{3,}, )+[^\W\d_]+")
_GIVEN_NAME = re.compile(r"[^ .]+(?: (?:\w\. ?)+)?")
_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV", "2nd", "3rd", "Inc.", "Ltd."})
_PARTICLES = frozenset(
    {"da", "de", "del", "della", "den", "der", "di", "du", "la", "le", "St.", "ten", "van", "von"}
)


def split_names(text: str) -> list[str]:
    """Each name as it is written. "et al." is an item of its own."""
    if text[-1] == ")":
        text = _ROLE.sub("", text)
    others = text.endswith(("l.", "l", "]", "s", "a.")) and _OTHERS.search(text, len(text) - 14)
    if others:
        text = text[: others.start()]
    whole = "," not in text and ";" not in text and ". " not in text[4:]
    names = []
    for group in [text] if whole and _ORGANISATION.search(text) else _BETWEEN.split(text):
        # Where semicolons part the people, one comma is within a name.
        if group.rstrip(", ").count(",") > (";" in text):
            names += _split_at_commas(group)
        elif name := group.strip(", "):
            names.append(name)
    if len(names) > 1 and names[-1].isalpha() and _SURNAMES.fullmatch(", ".join(names)):
        names = ", ".join(names).split(", ")  # "Quill, Ibsen and Lee"
    if names and len(names[-1]) < 100 and (pair := _WEAK_AND.fullmatch(names[-1])):
        names[-1:] = pair.groups()
    return [*names, others[1]] if others else names


def _split_at_commas(group: str) -> list[str]:
    """A comma either ends a person or stands between a surname and the given names."""
    names: list[str] = []
    surname = ""  # the part before, if given names may follow it
    for written in group.split(","):
        part = written.strip()
        if not part:
            continue
        if part in _SUFFIXES and names:
            names[-1] += "," + written.rstrip()
        elif surname and (" " not in surname or _gives_names(surname, part)):
            names[-1] += "," + written.rstrip()
            surname = ""
        else:
            names.append(part)
            surname = part if "." not in part or part[:3] == "St." or part[-3:] == "Jr." else ""
    return names


def _gives_names(surname: str, part: str) -> bool:
    """After a surname of several words, which may be a whole name."""
    if (len(part) <= 3 and part.isupper()) or _INITIALS.fullmatch(part):
        return True
    words = surname.split()
    if len(words[-1]) <= 3 and words[-1].isupper() and words[-1] not in _SUFFIXES:
        return False  # "Lee MJ" is complete
    # "Di Wu" and "Le Song" are whole names, so only a particle in lower case tells.
    return words[0] in _PARTICLES or bool(_GIVEN_NAME.fullmatch(part))
