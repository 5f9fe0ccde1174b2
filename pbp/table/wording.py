"""Small pieces of English that signed lines are built from. Old lines replay through them.

Anything that is not signed is a message instead: see `pbp.messages`.
"""

from collections.abc import Iterable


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
