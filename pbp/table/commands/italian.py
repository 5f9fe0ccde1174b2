"""The table's own commands in Italian, and the words that the games' commands share."""

from pbp.table.aliases import Alias
from pbp.table.commands.days import day_of_return

PREFIXES = {"come": "as", "per": "for"}
QUESTIONS = {"stato": "status", "aiuto": "help"}
NUMBERS = {"uno": "1", "una": "1", "due": "2", "tre": "3", "quattro": "4", "cinque": "5"}
SEATS = {"tutte": "everyone"}
CALL = {"chiamata": "call", "alla chiamata": "call", "sulla chiamata": "call"}

_ORDERS = {"libero": "any", "fisso": "fixed", "a schieramenti": "sides", "nessuno": "none"}
_PACES = {"giorno": "days", "giorni": "days", "ora": "hours", "ore": "hours", "nessuno": "none"}
_PACES |= {"senza fine settimana": "weekends off", "senza weekend": "weekends off"}


def _with_day_first(words: str) -> str:
    day = day_of_return(words, day_first=True)
    return day.isoformat() if day else words


ALIASES = (
    Alias("scritto", "posted"),
    Alias("passa", "pass"),
    Alias("nonancora", "notyet"),
    Alias("assente", "away", own_forms=_with_day_first),
    Alias("rientro", "back"),
    Alias("ritiro", "retire"),
    Alias("turno", "turn", _ORDERS, SEATS | {"poi": "then"}),
    Alias("scena", "scene"),
    Alias("chiudi", "close"),
    Alias("ritmo", "pace", _PACES, NUMBERS),
    Alias("revoca", "withdraw", CALL | {"a": "from", "ad": "from"}),
    Alias("annulla", "strike"),
    Alias("nascondi", "hide"),
    Alias("mostra", "show"),
    Alias("pausa", "pause"),
    Alias("riprendi", "resume"),
    Alias("fine", "end"),
)
