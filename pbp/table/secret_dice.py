"""Rolling secret dice apart from the game, so that they answer no call and change nothing.

The service and the audit both roll them here, so a roll that is shown long after still replays.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pbp.receipts.chance import ChanceSource
from pbp.table.action import Action, Move
from pbp.table.play import Draft
from pbp.table.rules import Rules
from pbp.table.state import Scene, Seat, Table


@dataclass(frozen=True)
class SecretDice:
    """All that a secret roll's line takes from the game, as it stood when the roll was made."""

    rules: Rules
    serial: int
    language: str
    names: tuple[str, ...]
    actor: int | None
    for_seat: int | None
    of_its_game: Mapping[str, Any]

    @classmethod
    def at(cls, rules: Rules, table: Table, move: Move) -> "SecretDice":
        names = tuple(seat.name for seat in table.seats)
        own = rules.game.for_secret_dice(table)
        return cls(rules, table.next_serial, table.language, names, move.actor, move.for_seat, own)

    def roll(self, dice: Action, chance: ChanceSource) -> Draft:
        table = self.rules.new_table()
        table.next_serial, table.language = self.serial, self.language
        table.seats = [Seat(*each) for each in enumerate(self.names)]
        table.scenes = [Scene(1, "")]
        if self.of_its_game:
            name = self.rules.game.name
            table.games[name] = replace(table.games[name], **self.of_its_game)
        return self.rules.play(table, Move(dice, self.actor, self.for_seat), 0, chance)[0]
