"""Small pieces of English that lines and refusals are built from, and finding things by name."""

from collections.abc import Iterable

from pbp.posts.words import clean, fold
from pbp.table.refusal import Malformed


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "success"), counted(2, "success"), counted(0, "token")
    ('1 success', '2 successes', '0 tokens')
    """
    plural = {"success": "successes", "die": "dice"}.get(noun, noun + "s")
    return f"{number} {noun if number == 1 else plural}"


def listed(parts: Iterable[str], last: str = "and") -> str:
    """
    >>> listed(["Ada", "", "Bo", "Cy"])
    'Ada, Bo and Cy'
    """
    *first, final = [part for part in parts if part] or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def purpose(goal: str) -> str:
    """The end of a line that says what a draw was for.

    >>> purpose("pick the lock"), purpose("For initiative"), purpose("")
    (', to pick the lock', ', For initiative', '')
    """
    if not goal:
        return ""
    return f", {goal}" if goal.lower().startswith(("to ", "for ")) else f", to {goal}"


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
