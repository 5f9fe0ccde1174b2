"""What happened, apart from how it is said. Rules record facts, and `Lines` words them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, ClassVar, TypeVar

from pbp.table.versions import FIRST

# Enough for a bag or a pool of either game, whatever it gives and whomever it hits.
LEEWAY = 1024


@dataclass(frozen=True)
class Fact:
    """All that one entry's line tells. Its parts are strings, numbers, tuples and dataclasses."""

    # The kind of its entry.
    kind: ClassVar[str]
    # The fields that the entry also signs as data. With `pools` among them, it is a draw.
    signs: ClassVar[tuple[str, ...]] = ()
    # The fields that pbp worded itself. Every other string is taken for a person's words.
    verbatim: ClassVar[tuple[str, ...]] = ()
    # The fields of a person's words that stand as a clause of their own, and so are quoted.
    quoted: ClassVar[tuple[str, ...]] = ()

    @property
    def leeway(self) -> int:
        """For a draw: by how many bytes other chance could make its entry longer."""
        return LEEWAY

    def signed(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.signs}


AnyFact = TypeVar("AnyFact", bound=Fact)
Part = TypeVar("Part")
# Given a fact and whoever made the move, gives what follows “Label 12: ”.
Sentence = Callable[[AnyFact, str], str]


@dataclass(frozen=True)
class _Wording:
    since: int
    label: str
    sentence: Sentence[Any]


@dataclass
class Lines:
    """How one system says each of its facts, in each version of the rules.

    These are the sentences of one language, and `translations` has those of the others.
    """

    _wordings: dict[type[Fact], list[_Wording]] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    language: str = "en"
    translations: Sequence["Lines"] = ()

    def of(
        self, kind: type[AnyFact], *, label: str = "", since: int = FIRST
    ) -> Callable[[Sentence[AnyFact]], Sentence[AnyFact]]:
        """Register a sentence. One with a later `since` takes over from that version on."""

        def register(sentence: Sentence[AnyFact]) -> Sentence[AnyFact]:
            wording = _Wording(since, label or kind.kind.capitalize(), sentence)
            self._wordings.setdefault(kind, []).append(wording)
            self.labels.add(wording.label)
            return sentence

        return register

    def __contains__(self, kind: type[Fact]) -> bool:
        return kind in self._wordings

    def in_language(self, language: str) -> "Lines":
        """The translation, or these very lines if there is none."""
        return next((each for each in self.translations if each.language == language), self)

    def has_sentence(self, kind: type[Fact], version: int) -> bool:
        return any(each.since <= version for each in self._wordings.get(kind, ()))

    def say(self, fact: Fact, serial: int, who: str, version: int) -> str:
        known = (each for each in self._wordings[type(fact)] if each.since <= version)
        wording = max(known, key=lambda each: each.since)
        return f"{wording.label} {serial}: {wording.sentence(fact, who)}"


def reworded(part: Part, change: Callable[[str], str]) -> Part:
    """A fact, or a part of one, with each string that a person may have written changed."""
    changed: Any = part
    if isinstance(part, str):
        changed = change(part)
    elif isinstance(part, tuple | list):
        changed = tuple(reworded(each, change) for each in part)
    elif is_dataclass(part) and not isinstance(part, type):
        names = {each.name for each in fields(part)} - set(getattr(part, "verbatim", ()))
        changed = replace(part, **{name: reworded(getattr(part, name), change) for name in names})
    return changed  # type: ignore[no-any-return]
