"""Actions on a game as a whole: opening, options, pausing, ending, new keys and restores."""

from typing import Literal

from pbp.locales import ENGLISH
from pbp.messages import message
from pbp.table.action import Action, NarratorAction
from pbp.table.actions import facts
from pbp.table.fact import Fact
from pbp.table.fields import LineLanguage, Name, Title
from pbp.table.play import Play
from pbp.table.refusal import Refusal
from pbp.table.state import NARRATOR, AtDeadline, Scene, Seat, Status
from pbp.wording.default_names import default_name

_STATUSES: dict[str, tuple[Status, Fact, str]] = {
    "pause": ("paused", facts.Paused(), message("The game is paused already.")),
    "resume": ("playing", facts.Resumed(), message("The game is playing already.")),
    "end": ("ended", facts.Ended(), message("The game is ended already.")),
}


class Open(Action):
    action: Literal["open"] = "open"
    title: Title
    narrator: Name
    private: bool = False
    by_email: bool = False
    language: LineLanguage = ENGLISH
    internal = True

    def apply(self, play: Play) -> None:
        table = play.table
        if table.next_serial:
            raise Refusal("This game is open already.")
        table.title, table.private, table.by_email = self.title, self.private, self.by_email
        table.language = self.language
        table.seats = [Seat(NARRATOR, self.narrator)]
        table.scenes = [Scene(1, default_name(self.language, "first_scene"))]
        table.scenes_opened = 1
        for system in play.systems:
            system.opened(play)
        play.record(facts.Opened(self.title, table.system, play.version))


class SetOptions(NarratorAction):
    """Change the game's options. What is left out stays."""

    action: Literal["options"] = "options"
    title: Title | None = None
    private: bool | None = None
    by_email: bool | None = None
    calls_only: bool | None = None
    at_deadline: AtDeadline | None = None
    any_time = True

    def apply(self, play: Play) -> None:
        table = play.table
        for option, value in self.model_dump(exclude={"action"}, exclude_none=True).items():
            setattr(table, option, value)
        play.record(
            facts.OptionsSet(
                table.title, table.private, table.by_email, table.calls_only, table.at_deadline
            )
        )


class SetStatus(NarratorAction):
    """Pause, resume or end the game. An ended game can be resumed."""

    action: Literal["pause", "resume", "end"]
    any_time = True

    def apply(self, play: Play) -> None:
        status, fact, already = _STATUSES[self.action]
        if play.table.status == status:
            raise Refusal(already)
        play.table.status = status
        play.record(fact)


class NewKey(Action):
    action: Literal["key"] = "key"
    moved: bool = False
    internal = any_time = True

    def apply(self, play: Play) -> None:
        play.record(facts.KeyChanged(self.moved))


class Restored(Action):
    action: Literal["restored"] = "restored"
    internal = any_time = True

    def apply(self, play: Play) -> None:
        play.record(facts.BackupRestored())
