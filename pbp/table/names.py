"""Finding a thing by its name, as people type it."""

from collections.abc import Iterable

from pbp.posts.words import clean, fold
from pbp.table.refusal import Malformed
from pbp.table.wording import listed


def matches(typed: str, names: Iterable[str]) -> list[str]:
    """The name that was typed, or else all that begin so."""
    wanted = fold(clean(typed)).strip("'")
    folded = {name: fold(name).strip("'") for name in names}
    exact = [name for name in folded if folded[name] == wanted]
    return exact or [name for name in folded if wanted and folded[name].startswith(wanted)]


def pick(typed: str, names: Iterable[str], noun: str) -> str:
    """
    >>> pick("ARCH", ["Archery", "Veteran"], "trait")
    'Archery'
    """
    names = list(names)
    found = matches(typed, names)
    if len(found) > 1:
        raise Malformed(f"“{typed.strip()}” could be {listed(found, 'or')}. Type more of it.")
    if not found:
        choices = f" Choose from {listed(names, 'or')}." if names else ""
        raise Malformed(f"There is no {noun} called “{typed.strip()[:60]}”.{choices}")
    return found[0]
