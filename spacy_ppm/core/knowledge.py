"""What the blocker owns: the KB, the method and the formats, and all that is built from them.

The methods, the cleaner and the readers are imported late, as every `spacy.blank()` comes here.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..errors import PPMError
from ..kb import Field, KnowledgeBase, Source
from ..kb.backing import Backing, back, is_like_a_starters
from ..limits import MAX_FIELDS
from ..models.method import Method, State
from ..names import name_key
from .once import built_once, forget_built
from .settings import check_method

if TYPE_CHECKING:
    from ..formats import Rule
    from ..models.published import PublishedMethod
    from ..records import Cleaner


class Knowledge:
    def __init__(
        self,
        method: str = "joint",
        formats: Mapping[str, str | None] | None = None,
        backing: bool = True,
    ) -> None:
        check_method(method)
        self.method_name = method
        self.formats = dict(formats or {})
        self.backing = backing
        self.declared: tuple[str, ...] = ()  # fields that only examples have
        self.vouched: tuple[str, ...] = ()  # those of them whose examples were like a starter's
        self._saved: State = {}  # parts of a loaded model, which stand in for building them

    def add_kb(self, source: Any, columns: Any = None) -> list[Source]:
        """Returns what was read, for the caller to report on."""
        from ..files.kb import read_kb

        added = read_kb(source, columns)
        kb = KnowledgeBase((*self.kb.sources, *added))
        if not kb.fields:
            raise PPMError("The KB holds no values: give one that has some values for each field.")
        _check_count([*kb.fields, *self.declared, *self.formats])
        self._change(kb, self.declared)
        return added

    def clear(self) -> None:
        self._change(KnowledgeBase(), self.declared)

    def declare(self, labels: Iterable[str]) -> None:
        """Make a field, with no values, of each label that is not one yet."""
        known = {name_key(label) for label in self.labels}
        new: dict[str, str] = {}
        for label in labels:
            if name_key(label) not in known:
                new.setdefault(name_key(label), label)
        if new:
            _check_count([*known, *new])
            self._change(self.kb, (*self.declared, *new.values()))

    def vouch(self, examples: Mapping[str, Field]) -> None:
        """Let a starter back the declared fields whose values in the examples are like its own."""
        names = [name for name in self.declared if name in examples and name not in self.vouched]
        starters = list(self._starters()) if names else []
        if new := [name for name in names if is_like_a_starters(name, examples[name], starters)]:
            self.vouched = (*self.vouched, *new)
            self._change(self.kb, self.declared)

    @property
    def is_empty(self) -> bool:
        return not (self._saved.get("labels") or self.kb.fields or any(self.formats.values()))

    @built_once
    def kb(self) -> KnowledgeBase:
        saved = self._saved.get("kb")
        return KnowledgeBase.from_state(saved) if saved else KnowledgeBase()

    @built_once
    def fields(self) -> dict[str, Field]:
        if self.is_empty:
            raise PPMError(
                "There is no KB yet: give add_kb a file, records or a starter's name, or set `kb` "
                "under [initialize.components] in the config."
            )
        known = {name_key(name) for name in self.kb.fields}
        declared = {name: Field() for name in self.declared if name_key(name) not in known}
        return {**self.kb.fields, **declared}

    @built_once
    def rules(self) -> "dict[str, tuple[Rule, ...]]":
        from ..formats import attach_rules

        rules = attach_rules(self.fields, self.formats)
        _check_count([*self.fields, *rules])
        return rules

    @built_once
    def labels(self) -> tuple[str, ...]:
        return tuple(self._saved.get("labels") or {**self.fields, **self.rules})

    @built_once
    def backed(self) -> Backing:
        fields = {name: self.fields.get(name, Field()) for name in self.labels}
        if self.kb.starters:
            return Backing("", self.fields, {}, {}, tuple(self.kb.starters[0]))
        ruled = [name for name, rules in self.rules.items() if rules]
        return back(fields, self._starters(), ruled, self.vouched)

    @built_once
    def published(self) -> "PublishedMethod":
        """Its blocking and matching are the first two stages of both methods."""
        from ..models.published import PublishedMethod

        return PublishedMethod(self.fields, self.rules)

    @built_once
    def method(self) -> Method:
        if self.method_name == "published":
            return self.published
        from ..formats import attach_rules
        from ..models.joint import JointMethod

        if saved := self._saved.get("tables"):
            return JointMethod.from_state(saved)
        _, fields, hidden, within, order = self.backed
        rules = self.rules | attach_rules(hidden, {})
        hosts = {name: within.get(name) for name in hidden}
        return JointMethod(fields | hidden, rules, hidden=hosts, order=order)

    @built_once
    def cleaner(self) -> "Cleaner":
        from ..records import Cleaner

        saved = self._saved.get("cleaner")
        return Cleaner.from_state(saved) if saved else Cleaner(self.fields, self.rules, self.labels)

    def to_state(self) -> State:
        built = self._saved
        if not built and not self.is_empty:
            built = {
                "kb": self.kb.to_state(),
                "labels": self.labels,
                "cleaner": self.cleaner.to_state(),
                "tables": self.method.to_state() if self.method_name == "joint" else None,  # type: ignore[attr-defined]
            }
        return {
            "method": self.method_name,
            "formats": self.formats,
            "backing": self.backing,
            "declared": self.declared,
            "vouched": self.vouched,
            "built": built,
        }

    def load_state(self, state: State) -> None:
        forget_built(self)
        self.method_name, self.formats = state["method"], state["formats"]
        self.backing, self.vouched = state["backing"], tuple(state["vouched"])
        self.declared, self._saved = tuple(state["declared"]), state["built"]

    def __getstate__(self) -> State:
        return self.to_state()

    def __setstate__(self, state: State) -> None:
        self.load_state(state)

    def _starters(self) -> Iterable[Source]:
        """Those that may back the KB."""
        from ..files.kb.starters import all_starters

        return all_starters() if self.backing and self.method_name == "joint" else ()

    def _change(self, kb: KnowledgeBase, declared: tuple[str, ...]) -> None:
        forget_built(self)
        self.kb, self.declared, self._saved = kb, declared, {}


def _check_count(names: Iterable[str]) -> None:
    count = len({name_key(name) for name in names})
    if count > MAX_FIELDS:
        raise PPMError(
            f"There are {count} fields, and the limit is {MAX_FIELDS}: keep only the columns "
            "that the list holds."
        )
