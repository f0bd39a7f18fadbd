"""Tell which of a user's fields hold the same kind of value as a starter's."""

from collections.abc import Mapping, Sequence

from ..names import name_key
from .field import Field
from .likeness import are_amounts, likeness_of, profile_of, sample_words, share_with


def align(
    starter: Mapping[str, Field],
    aliases: Mapping[str, Sequence[str]],
    own: Mapping[str, Field],
) -> dict[tuple[str, ...], str]:
    """The name that each of the starter's fields goes under, in the starter's order.

    A key of several fields means that the user's field holds them in a row.
    """
    if not own:
        return {(name,): name for name in starter}
    theirs = {name: profile_of(known) for name, known in starter.items()}
    ours = {name: profile_of(known) for name, known in own.items()}
    keys = {name_key(name): name for name in own}
    targets = {name: keys[name_key(name)] for name in starter if name_key(name) in keys}

    # Then aliases, and then values alone: the most alike first, authors before the rarer editors.
    pairs = []
    for target in [target for target in own if target not in targets.values()]:
        key, amounts = name_key(target), are_amounts(own[target])
        for name, known in starter.items():
            likeness = likeness_of(ours[target], name, theirs)
            # Counts of anything look alike, so their names must have something in common too.
            names = [name_key(other) for other in (name, *aliases.get(name, ()))]
            hinted = any(key in other or other in key for other in names)
            if key in names or (likeness >= 1 and (hinted or not amounts)):
                pairs.append((key in names, likeness * (1 + known.fill), name, target))
    for called, _, name, target in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
        # An alias may serve two fields, as a venue is either a journal or a book.
        if name not in targets and (called or target not in targets.values()):
            targets[name] = target

    # A field that is left over may be part of its neighbour's: "12" of "12 Elm Street".
    runs: list[tuple[str, ...]] = [(name,) for name in starter]
    at = 0
    while at < len(runs) - 1:
        pair = runs[at : at + 2]
        found = [(run, targets[name]) for run in pair for name in run if name in targets]
        if len(found) == 1:
            run, target = found[0]
            before = run == pair[1]
            part = sample_words(starter[pair[0][-1] if before else pair[1][0]])
            usual = share_with(part, sample_words(starter[run[0] if before else run[-1]]), before)
            if share_with(part, sample_words(own[target]), before) > usual + 0.5:
                runs[at : at + 2] = [pair[0] + pair[1]]
                continue
        at += 1
    return {run: next((targets[name] for name in run if name in targets), run[0]) for run in runs}
