"""Let a starter stand behind a KB of its own kind."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from ..limits import MAX_FIELDS
from ..names import name_key
from .alignment import align
from .field import Field
from .likeness import edges, likeness_of, profile_of, sample_words, share_with
from .sources import Source, adapt, add_values

_SAMPLE = 300  # values a field
_USUAL = 0.9  # the fill from which a starter's field is one that a KB of its kind has
_ALIKE = 0.4  # the likeness that is enough for fields of the same name
_FEWEST = 3  # fields that must be alike
_RIVAL = 1.0  # and that which makes two fields rivals, whatever their names
# The share of records that may have a field's values inside another's, if it is to be hidden, and
# if it is to get the starter's values.
_INSIDE_HIDDEN, _INSIDE_BACKED = 0.02, 0.2
_FEW_KINDS = 0.1  # distinct values per value, in a column that will hardly get a new one
_RARER = 0.3  # what a table has no column for, its list seldom has


class Backing(NamedTuple):
    starter: str  # its name, or none
    fields: dict[str, Field]  # the user's, with the starter's values added
    hidden: dict[str, Field]  # the starter's others, known only to be kept out of the user's
    within: dict[str, str]  # but for these, whose words go to the user's field of this name
    order: tuple[str, ...] = ()  # in which lines usually have the fields


def back(
    own: Mapping[str, Field],
    starters: Iterable[Source],
    ruled: Container[str],
    vouched: Container[str],
) -> Backing:
    """By the first starter whose usual fields the KB has, but for one, with like values.

    `ruled` are the fields that a format rule tells apart from any other. `vouched` are those
    without values whose examples were like a starter's.
    """
    keys = set(map(name_key, own))
    for starter in starters:
        usual = [name for name, known in starter.fields.items() if known.fill >= _USUAL]
        # Names are quicker to compare than values.
        named = sum(not keys.isdisjoint(_names(starter, name)) for name in usual)
        may_fit = 2 * named >= len(usual) and len(own) + len(starter.fields) <= MAX_FIELDS
        if may_fit and (backing := _back(own, starter, usual, ruled, vouched)):
            return backing
    return Backing("", dict(own), {}, {})


def is_like_a_starters(name: str, known: Field, starters: Iterable[Source]) -> bool:
    """Whether a field of this name has a third of these words. A unit may be a hospital's."""
    ours = profile_of(known)
    namesakes = (
        profile_of(theirs)
        for starter in starters
        for other, theirs in starter.fields.items()
        if name_key(name) in _names(starter, other)
    )
    shared = (sum(n for word, n in ours.items() if word in theirs) for theirs in namesakes)
    return 3 * max(shared, default=0) >= ours.total() > 0


def _names(starter: Source, name: str) -> set[str]:
    return set(map(name_key, (name, *(starter.aliases or {})[name])))


def _back(
    own: Mapping[str, Field],
    starter: Source,
    usual: list[str],
    ruled: Container[str],
    vouched: Container[str],
) -> Backing | None:
    small = {name: Field(Counter(known.sample(_SAMPLE)), known.fill) for name, known in own.items()}
    # Matching by values alone is a guess, which is for the user to ask for.
    names = {key for name in starter.fields for key in _names(starter, name)}
    named = {name: known for name, known in small.items() if name_key(name) in names}
    runs = align(starter.fields, starter.aliases or {}, named)
    targets = {name: target for run, target in runs.items() for name in run}
    theirs = {name: profile_of(known) for name, known in starter.fields.items()}
    ours = {name: profile_of(known) for name, known in small.items()}

    def likeness(name: str, target: str) -> float:
        return likeness_of(ours[target], name, theirs)

    alike = {
        target
        for name, target in targets.items()
        if target in own
        and (likeness(name, target) >= _ALIKE if ours[target] else target in vouched)
    }
    present = [targets[name] for name in usual if ours.get(targets[name])]
    is_alike = alike.issuperset(present) and sum(bool(ours[name]) for name in alike) >= _FEWEST
    if len(present) < len(usual) - 1 or not is_alike:
        return None

    # With both "name" and "company", the starter's recipients could belong to either.
    others = [name for name in own if name not in targets.values() and name not in ruled]
    contested = {
        target
        for name, target in targets.items()
        if any(likeness(name, other) >= _RIVAL for other in others)
    }
    adapted = _without_conflicts(adapt(starter.fields, runs), small)
    inside = _shares_inside(adapted, small)
    fields = dict(own)
    for name in alike - contested:
        if inside[name] <= _INSIDE_BACKED:
            habits = own[name] if ours[name] else adapted[name]
            fields[name] = Field(
                add_values([own[name], adapted[name]]), habits.fill, habits.repeats
            )

    # Any hidden field might take the new values of a column that the starter knows nothing of.
    may_hide = all(len(own[n].values) <= _FEW_KINDS * own[n].values.total() for n in others)
    hidden = {
        name: Field(known.values, _RARER * known.fill, known.repeats)
        for name, known in adapted.items()
        if may_hide and name not in own and inside[name] <= _INSIDE_HIDDEN
    }
    hosts = {name: targets[host] for name, host in starter.within.items() if name in hidden}
    within = {name: host for name, host in hosts.items() if host in own}
    return Backing(starter.name, fields, hidden, within, tuple(adapted))


def _without_conflicts(starter: Mapping[str, Field], own: Mapping[str, Field]) -> dict[str, Field]:
    """The user's conventions stand: a value that they have only in other fields is left out."""
    homes = defaultdict(set)
    for name, known in own.items():
        for value in known.values:
            homes[value.casefold()].add(name)
    agreed = {}
    for name, known in starter.items():
        kept = {v: n for v, n in known.values.items() if name in homes.get(v.casefold(), (name,))}
        agreed[name] = Field(Counter(kept), known.fill, known.repeats)
    return agreed


def _shares_inside(starter: Mapping[str, Field], own: Mapping[str, Field]) -> dict[str, float]:
    """For each field, how often a record has another that is, starts or ends with its values."""
    parts = {name: sample_words(known) for name, known in starter.items()}
    shares = dict.fromkeys(starter, 0.0)
    for name, known in own.items():
        whole = sample_words(known)
        for at_start in True, False:
            # "IEEE" is a publisher, yet it opens the names of journals in any table.
            expected = {edge for words in parts.get(name, ()) for edge in edges(words, at_start)}
            for other in starter.keys() - {name}:
                share = share_with(parts[other].keys() - expected, whole, at_start)
                unusual = parts[other].keys() - parts.get(name, whole).keys()
                share += sum(whole[words] for words in unusual) / (whole.total() or 1)
                shares[other] = max(shares[other], share * known.fill)
    return shares
