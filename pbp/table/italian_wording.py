"""Small pieces of Italian that signed lines are built from. Old lines replay through them."""

from collections.abc import Iterable

from pbp.wording.italian_vocabulary import KINDS

_PLURALS = {
    "successo": "successi",
    "complicazione": "complicazioni",
    "casuale": "casuali",
    "posto": "posti",
    "ora": "ore",
    "giorno": "giorni",
    "verde": "verdi",
}


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "successo"), counted(0, "complicazione")
    ('1 successo', '0 complicazioni')
    """
    return f"{number} {noun if number == 1 else _PLURALS[noun]}"


def listed(parts: Iterable[str]) -> str:
    """
    >>> listed(["Ada", "", "Bo", "Cy"]), listed(["Ada", "Eli"])
    ('Ada, Bo e Cy', 'Ada ed Eli')
    """
    *first, final = [part for part in parts if part] or [""]
    return f"{', '.join(first)} {_before('e', final)}" if first else final


def to(name: str) -> str:
    """
    >>> to("Bo"), to("Ada")
    ('a Bo', 'ad Ada')
    """
    return _before("a", name)


def _before(vowel: str, word: str) -> str:
    return f"{vowel}d {word}" if word[:1].lower() == vowel else f"{vowel} {word}"


def joined(joint: str, *parts: str) -> str:
    return joint.join(filter(None, parts))


def purpose(goal: str) -> str:
    """The end of a line that says what a draw was for.

    >>> purpose("forzare la porta"), purpose("Per l'iniziativa"), purpose("")
    (', per forzare la porta', ", Per l'iniziativa", '')
    """
    if not goal:
        return ""
    return f", {goal}" if goal.lower().startswith(("per ", "to ", "for ")) else f", per {goal}"


def entry(kind: str, serial: int) -> str:
    """
    >>> entry("roll", 4), entry("flip", 5)
    ('il tiro 4', 'la voce 5')
    """
    return f"{KINDS.get(kind, 'la voce')} {serial}"
