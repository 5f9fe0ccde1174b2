"""Wording a fact as a signed line, by the template for the game's language and rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from types import ModuleType

from pbp import locales
from pbp.table.fact import Fact, reworded
from pbp.table.versions import PLAIN_WORDS, ROWS
from pbp.wording import rows
from pbp.wording.old_versions import lookalikes
from pbp.wording.rows import Line
from pbp.wording.templates import files_of, phrasebook


@dataclass(frozen=True)
class Template:
    """How one kind of fact is worded, from one version of the rules on."""

    fact: type[Fact]
    # “Label: words”. The entry's number goes after the label.
    text: str
    since: int = ROWS
    language: str = locales.ENGLISH

    @property
    def label(self) -> str:
        return self.text.partition(": ")[0]


@dataclass(frozen=True, eq=False)
class Lines:
    """One system's templates for signed lines, from the languages' folders or given inline."""

    # What its files are called in a language's `lines` folder.
    name: str = ""
    inline: Sequence[Template] = ()
    # The module of the facts that have no inline template.
    facts: ModuleType | None = None

    def __contains__(self, kind: type[Fact]) -> bool:
        return bool(_templates(self, locales.ENGLISH).get(kind))

    def templates(self, language: str) -> Iterator[Template]:
        for own in _templates(self, language).values():
            yield from own

    def template(self, kind: type[Fact], language: str, version: int) -> Template:
        """Choose a fact's newest template as of a version, in the language or else in English."""
        for code in (language, locales.ENGLISH):
            if known := [t for t in _templates(self, code).get(kind, ()) if t.since <= version]:
                return max(known, key=lambda each: each.since)
        raise LookupError(f"{kind.__name__} has no template under rules {version}")


@cache
def _templates(lines: Lines, language: str) -> dict[type[Fact], list[Template]]:
    found = [each for each in lines.inline if each.language == language]
    kinds = {each.fact.__name__: each.fact for each in lines.inline}
    for since, file in files_of(lines.name, language).items():
        for name, text in file.get("lines", {}).items():
            kind = kinds.get(name) or getattr(lines.facts, name)
            found.append(Template(kind, text, since, language))
    return {kind: [t for t in found if t.fact is kind] for kind in {t.fact for t in found}}


@dataclass(frozen=True)
class Scribe:
    """Words the facts of one move."""

    # Those of each system of the thread.
    lines: tuple[Lines, ...]
    language: str
    version: int
    # Whose move it is, and who makes it if the seat does not.
    name: str
    narrator: str = ""

    def say(self, fact: Fact, serial: int, lines: Lines) -> Line:
        template = lines.template(type(fact), self.language, self.version)
        book = phrasebook(lines.name, template.language, template.since)
        view, name = self._view(fact)
        who = whose = name(self.name)
        if self.narrator:
            both = {"name": who, "narrator": name(self.narrator)}
            who = book.part("who", None, **both)
            whose = book.part("whose", None, **both) if template.since >= ROWS else who
        label, _, source = template.text.partition(": ")
        return Line.from_marked(
            f"{label} {serial}: {book.fill(source, view, who=who, whose=whose)}"
        )

    def _view(self, fact: Fact) -> tuple[Fact, Callable[[str], str]]:
        """Make a fact's words safe for a line, and give the function that does so for a name."""
        if self.version >= ROWS:
            return reworded(fact, rows.quoted, rows.bare), rows.bare
        if self.version < PLAIN_WORDS:
            return fact, str
        plain = _disarming(self.lines, self.language)
        view = reworded(fact, plain, plain)
        stories = {each: lookalikes.set_off(getattr(view, each)) for each in fact.stories}
        return replace(view, **stories), plain


@lru_cache(maxsize=64)
def _disarming(lines: tuple[Lines, ...], language: str) -> Callable[[str], str]:
    """Make the function by which rules 2 kept a person's words from passing for a result."""
    known = (
        t for each in lines for code in (language, locales.ENGLISH) for t in each.templates(code)
    )
    labels = {each.label for each in known if each.since < ROWS}
    # The same names and traits stand in line after line, and each draw is worded twice.
    return lru_cache(maxsize=512)(partial(lookalikes.disarmed, labels=labels, language=language))
