"""What a request says beside its action: who moves, where, and with what words."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from pbp.service.credentials import Visitor
from pbp.service.play.sitting import Nonce
from pbp.table import Forbidden, Malformed, Move, Part, Table, fields
from pbp.table.commands.typed_fields import read_typed
from pbp.table.refusal import explained
from pbp.table.rules import Rules


class Envelope(Part):
    """The fields that any request may have beside its action, such as its seat, post and nonce."""

    nonce: Annotated[str, Field(pattern="^[0-9a-fA-F]{32}$")] | None = None
    seal: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    scene_id: fields.Serial | None = None
    as_seat: fields.Serial | None = Field(None, alias="as")
    for_seat: fields.Serial | None = Field(None, alias="for")
    text: fields.Prose = ""
    link: fields.Link = ""
    # The last entry that the sender has seen, so that no later call is answered by accident.
    seen: fields.Serial | None = None

    @classmethod
    def open(cls, request: Mapping[str, Any]) -> tuple["Envelope", dict[str, Any]]:
        """Split a request into its envelope and the action's own fields."""
        with explained():
            envelope = cls.model_validate({k: v for k, v in request.items() if k in ENVELOPE})
        return envelope, {k: v for k, v in request.items() if k not in ENVELOPE}

    def sealed_nonce(self) -> Nonce:
        if self.nonce and not self.seal:
            raise Malformed("A nonce is made for one seal. Send that seal with it.")
        seal = bytes.fromhex(self.seal) if self.seal else None
        return Nonce(bytes.fromhex(self.nonce), "device", seal) if self.nonce else Nonce(seal=seal)

    def seats(self, visitor: Visitor) -> tuple[int, ...]:
        """The visitor's seats, with the acting one first."""
        own_for = self.for_seat if self.for_seat in visitor.seats else None
        actor = next(s for s in (self.as_seat, own_for, visitor.seats[0]) if s is not None)
        if actor not in visitor.seats:
            raise Forbidden("Seat {seat} is not one of yours.", seat=actor)
        return (actor, *(seat for seat in visitor.seats if seat != actor))

    def move(
        self,
        rules: Rules,
        visitor: Visitor,
        action: Mapping[str, Any],
        table: Table | None = None,
        *,
        ask: bool = False,
    ) -> Move:
        """Build the move that a request asks for. With `table`, it may name a saved roll."""
        actor = self.seats(visitor)[0]
        for_seat = None if self.for_seat == actor else self.for_seat
        seat = actor if for_seat is None else for_seat
        read = read_typed(rules, action, table, seat, ask=ask) if table else rules.read(action)
        return Move(read, actor, for_seat, self.scene_id)


ENVELOPE = {each.alias or name for name, each in Envelope.model_fields.items()}
