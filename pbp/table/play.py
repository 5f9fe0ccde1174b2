"""One move being made: what an action may look at, and the entries that it writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pbp.receipts.chance import Chance
from pbp.table.refusal import Refusal
from pbp.table.state import NARRATOR, Drawn, Scene, Table

if TYPE_CHECKING:
    from pbp.table.system import System

STRIKABLE = 30


@dataclass(frozen=True)
class Draft:
    """An entry before it is chained and signed."""

    serial: int
    kind: str
    line: str
    facts: dict[str, Any]
    scene: int

    @property
    def has_chance(self) -> bool:
        return self.kind != "shown" and "pools" in self.facts


@dataclass
class Play:
    table: Table
    systems: Sequence["System"]
    actor: int | None
    # The seat whose move it is: the actor's own, unless the narrator acts for it.
    seat: int
    scene_id: int | None
    time: int
    chance: Chance
    drafts: list[Draft] = field(default_factory=list)

    @property
    def by_narrator(self) -> bool:
        return self.actor == NARRATOR

    @property
    def name(self) -> str:
        return self.table.name(self.seat)

    @property
    def who(self) -> str:
        """The subject of a line."""
        if self.actor in (self.seat, None):
            return self.name
        return f"{self.table.name(NARRATOR)}, for {self.name},"

    @property
    def serial(self) -> int:
        """The serial of the entry about to be written."""
        return self.table.next_serial

    @property
    def scene(self) -> Scene:
        if self.scene_id is None:
            return self.table.scene_of(self.seat)
        return self.table.scene(self.scene_id)

    def enter(self, scene_id: int) -> None:
        """Carry on in the scene where something began, if that is still open."""
        if any(scene.id == scene_id for scene in self.table.scenes):
            self.scene_id = scene_id

    def write(self, kind: str, sentence: str, *, label: str = "", **facts: Any) -> int:
        serial = self.serial
        line = f"{label or kind.capitalize()} {serial}: {sentence}"
        self.drafts.append(Draft(serial, kind, line, facts, self.scene.id))
        self.table.next_serial += 1
        return serial

    def write_chance(
        self, system: str, kind: str, sentence: str, pools: list[Mapping[str, Any]], **facts: Any
    ) -> int:
        self.table.drawn = [*self.table.drawn, Drawn(self.serial, kind, system)][-STRIKABLE:]
        return self.write(kind, sentence, pools=pools, **facts)

    def require_call(self) -> None:
        """For a draw that nobody called."""
        if self.table.calls_only and not self.by_narrator:
            raise Refusal("In this thread the narrator calls every test. Ask for one in your post.")

    def acted(self, seat: int) -> None:
        """Count the seat's go, if the scene's turn is waiting for it now."""
        if (turn := self.scene.turn) and seat in turn.now:
            self.excuse(seat, self.scene)

    def excuse_everywhere(self, seat: int) -> None:
        for scene in self.table.scenes:
            self.excuse(seat, scene)

    def excuse(self, seat: int, scene: Scene) -> None:
        """Let the scene's turn go on without waiting for the seat."""
        if turn := scene.running_turn:
            groups = ([each for each in group if each != seat] for group in turn.waiting)
            turn.waiting = [group for group in groups if group]
            if not turn.waiting:
                turn.ended = self.serial - 1
