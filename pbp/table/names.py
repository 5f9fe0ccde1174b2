"""Finding a thing by its name, as people type it."""

from collections.abc import Iterable

from pbp.messages import one_of
from pbp.posts.words import clean, fold
from pbp.table.refusal import Malformed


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
        raise Malformed(
            "“{typed}” could be {names}. Type more of it.", typed=typed.strip(), names=one_of(found)
        )
    if not names:
        raise Malformed("There is no {noun} called “{typed}”.", noun=noun, typed=typed.strip()[:60])
    if not found:
        raise Malformed(
            "There is no {noun} called “{typed}”. Choose from {names}.",
            noun=noun,
            typed=typed.strip()[:60],
            names=one_of(names),
        )
    return found[0]
