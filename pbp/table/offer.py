"""Describing to the pages what a seat may do. What it must do is an `Owed`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pbp.messages import message
from pbp.table.state import NARRATOR, Scene, Table


@dataclass(frozen=True)
class Side:
    """The seat from whose point of view a page is drawn. The narrator may be acting for it."""

    seat: int
    # Whether the narrator is reading, in their own seat or for this one.
    by_narrator: bool
    # The seats that a new turn would go on without: away, retired or out of play.
    absent: frozenset[int] = frozenset()

    @property
    def is_narrator(self) -> bool:
        return self.seat == NARRATOR

    def may_draw_uncalled(self, table: Table) -> bool:
        return self.by_narrator or not table.calls_only


@dataclass(frozen=True)
class Offer:
    """Something that a seat may do now: one tap, a way to a sheet, or else a form."""

    # It names the form's template, `offers/<what>.html`.
    what: str
    # A message that heads it: "Call a group test".
    text: str
    # All that its template needs, as one of the system's own dataclasses.
    form: object = None
    # The whole action, where one tap makes it.
    action: Mapping[str, Any] | None = None
    # The character whose sheet it leads to.
    sheet: int | None = None
    # A message that heads its part of the narrator's desk. With none, it is on the Now page.
    group: str = ""
    # Whether it stands open while the seat owes nothing.
    leads: bool = False
    # Tells apart offers of one kind.
    about: str = ""

    @property
    def key(self) -> str:
        return f"{self.what}.{self.about}" if self.about else self.what


@dataclass(frozen=True)
class Step:
    """One move on the narrator's Round page, whose single button makes all the ticked moves."""

    # It names the template of its fields, `round/<what>.html`, if it has any.
    what: str
    text: str
    # The action, less what its fields add.
    action: Mapping[str, Any]
    form: object = None
    # Whether its box is ticked at first. With None it has no box, and is made if it is filled in.
    ticked: bool | None = True
    # The keys of the owed items that it settles.
    settles: tuple[str, ...] = field(default=())
    # Whether it belongs to the new turn, as a call does.
    after_turn: bool = False
    # Whether it is seldom wanted, and so is folded away.
    folded: bool = False
    # Tells apart steps of one kind.
    about: str = ""
    # Whether the turn must wait after it. Ending the go and starting a turn then begin unticked.
    holds_turn: bool = False


@dataclass(frozen=True)
class CastForm:
    """The choice of players for a call on the narrator's Round page."""

    # A message that says who is called when nobody is ticked.
    legend: str
    seats: list[tuple[int, str]]


def cast_form(table: Table, scene: Scene, seats: Iterable[int]) -> CastForm:
    legend = message("Who, or nobody ticked for everyone")
    if scene.cast or len(table.scenes) > 1:
        legend = message("Who, or nobody ticked for everyone in {scene}", scene=scene.title)
    return CastForm(legend, [(seat, table.name(seat)) for seat in seats])
