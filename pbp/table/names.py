"""Finding a thing by its name, as people type it."""

from collections.abc import Iterable
from unicodedata import normalize

from pbp.messages import one_of
from pbp.table.refusal import Malformed
from pbp.wording.cleaning import clean, fold, without_pilcrows
from pbp.wording.old_versions.cleaning import without_labels


class UnknownName(Malformed):
    """Nothing has the name that was typed."""


def matches(typed: str, names: Iterable[str]) -> list[str]:
    """Find the name that was typed, or else all that begin so. Accents may be left out."""
    wanted = fold(without_labels(clean(typed))).strip("'")
    folded = {name: fold(without_labels(name)).strip("'") for name in names}
    exact = [name for name in folded if folded[name] == wanted]
    begun = [name for name in folded if wanted and folded[name].startswith(wanted)]
    bare = [
        name
        for name in folded
        if wanted and unaccented(folded[name]).startswith(unaccented(wanted))
    ]
    exact = exact or [name for name in folded if folded[name] == without_pilcrows(wanted)]
    return exact or begun or [n for n in bare if len(folded[n]) == len(wanted)] or bare


def unaccented(text: str) -> str:
    """Lower a text's case and drop its accents, letter for letter, so that offsets still hold.

    >>> unaccented("Difficoltà d’Èva")
    "difficolta d'eva"
    """
    if text.isascii():
        return text.lower()
    return "".join(normalize("NFD", each.lower())[0] for each in text).replace("’", "'")


def pick(typed: str, names: Iterable[str], noun: str) -> str:
    """Give the one name that was meant by what was typed, or refuse and list the choices.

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
        raise UnknownName(
            "There is no {noun} called “{typed}”.", noun=noun, typed=typed.strip()[:60]
        )
    if not found:
        raise UnknownName(
            "There is no {noun} called “{typed}”. Choose from {names}.",
            noun=noun,
            typed=typed.strip()[:60],
            names=one_of(names),
        )
    return found[0]
