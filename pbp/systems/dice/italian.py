"""The commands of plain dice in Italian. The dice themselves are read alike in any language."""

from pbp.table.aliases import Alias
from pbp.table.commands.italian import CALL, SEATS

ALIASES = (
    Alias("tira", "roll", CALL),
    Alias("chiama", "call", SEATS),
    Alias("salva", "save", {"come": "as"}),
    Alias("dimentica", "forget"),
)
