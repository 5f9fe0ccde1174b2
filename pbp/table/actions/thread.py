"""A thread's own life: opening, options, pausing, ending, and what its host does to it."""

from typing import Literal

from pbp.table.action import Action, NarratorAction
from pbp.table.fields import Name, Title
from pbp.table.play import Play
from pbp.table.refusal import Refusal
from pbp.table.state import NARRATOR, AtDeadline, Scene, Seat

FIRST_SCENE = "The first scene"


class Open(Action):
    action: Literal["open"] = "open"
    title: Title
    narrator: Name
    private: bool = False
    by_email: bool = False
    internal = True

    def apply(self, play: Play) -> None:
        table = play.table
        if table.next_serial:
            raise Refusal("This thread is open already.")
        table.title, table.private, table.by_email = self.title, self.private, self.by_email
        table.seats = [Seat(NARRATOR, self.narrator)]
        table.scenes, table.scenes_opened = [Scene(1, FIRST_SCENE)], 1
        play.write(
            "open",
            f"{self.narrator} opened {self.title}",
            label="Thread",
            system=table.system,
            rules=play.systems[0].rules,
        )


class SetOptions(NarratorAction):
    """Change the thread's options. What is left out stays."""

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
        options = [
            "private" if table.private else "open to readers",
            "played by email" if table.by_email else "played on a forum",
            "tests by call only" if table.calls_only else "tests without a call allowed",
            "late turns are passed" if table.at_deadline == "pass" else "late turns are awaited",
        ]
        play.write("options", f"{play.who} set {table.title} as {', '.join(options)}")


class SetStatus(NarratorAction):
    """Pause, resume or end the thread. An ended thread can be resumed."""

    action: Literal["pause", "resume", "end"]
    any_time = True

    def apply(self, play: Play) -> None:
        before = play.table.status
        match self.action:
            case "pause":
                play.table.status, verb = "paused", "paused"
            case "resume":
                play.table.status, verb = "playing", "resumed"
            case "end":
                play.table.status, verb = "ended", "ended"
        if play.table.status == before:
            raise Refusal(f"The game is {before} already.")
        play.write(self.action, f"{play.who} {verb} the game", label=verb.capitalize())


class NewKey(Action):
    action: Literal["key"] = "key"
    moved: bool = False
    internal = any_time = True

    def apply(self, play: Play) -> None:
        news = "the thread moved to a new host" if self.moved else "the host changed its key"
        play.write("key", news)


class Restored(Action):
    action: Literal["restored"] = "restored"
    internal = any_time = True

    def apply(self, play: Play) -> None:
        play.write("restored", "the host restored a backup")
