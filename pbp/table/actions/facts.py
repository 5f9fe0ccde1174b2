"""The facts that any game can record. Each language's `lines` folder words them."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pbp.table.fact import Fact
from pbp.table.state import NARRATOR, AtDeadline, Unshown
from pbp.wording.rows import Line


@dataclass(frozen=True)
class Opened(Fact):
    kind, signs = "open", ("system", "rules")
    title: str
    system: str
    rules: int


@dataclass(frozen=True)
class OptionsSet(Fact):
    kind = "options"
    verbatim = ("at_deadline",)
    title: str
    private: bool
    by_email: bool
    calls_only: bool
    at_deadline: AtDeadline


class Paused(Fact):
    kind = "pause"


class Resumed(Fact):
    kind = "resume"


class Ended(Fact):
    kind = "end"


@dataclass(frozen=True)
class KeyChanged(Fact):
    kind = "key"
    moved: bool


class BackupRestored(Fact):
    kind = "restored"


@dataclass(frozen=True)
class Joined(Fact):
    kind, signs = "seat", ("seat",)
    bare = ("name",)
    seat: int
    name: str
    # The scene whose cast took them in, if no scene was open to everyone.
    scene: str = ""


@dataclass(frozen=True)
class Invited(Fact):
    kind, signs = "invite", ("seat",)
    bare = ("name",)
    seat: int
    name: str

    @property
    def is_narrator(self) -> bool:
        return self.seat == NARRATOR


@dataclass(frozen=True)
class Renamed(Fact):
    kind = "rename"
    bare = ("name",)
    name: str


class Retired(Fact):
    kind = "leave"


@dataclass(frozen=True)
class WentAway(Fact):
    kind = "away"
    until: date


class CameBack(Fact):
    kind = "away"


@dataclass(frozen=True)
class SceneSet(Fact):
    kind, signs = "scene", ("title",)
    bare = ("cast",)
    title: str
    cast: tuple[str, ...]
    pace_hours: int
    weekends_off: bool
    is_new: bool

    @property
    def pace_days(self) -> int | None:
        """The pace in days, if it is a whole number of them."""
        days, hours = divmod(self.pace_hours, 24)
        return None if hours else days


@dataclass(frozen=True)
class SceneClosed(Fact):
    kind = "close"
    title: str


@dataclass(frozen=True)
class TurnBegan(Fact):
    kind = "turn"
    bare = ("groups",)
    number: int
    scene: str
    groups: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class TurnsStopped(Fact):
    kind = "turn"
    scene: str


class Posted(Fact):
    kind = "post"


@dataclass(frozen=True)
class Mended(Fact):
    kind, signs = "post", ("of",)
    of: int


@dataclass(frozen=True)
class SawPosts(Fact):
    kind = "post"
    bare = ("names",)
    names: tuple[str, ...]


@dataclass(frozen=True)
class Passed(Fact):
    kind = "pass"
    turn: int


@dataclass(frozen=True)
class DeadlinePassed(Fact):
    kind = "deadline"
    bare = ("name",)
    turn: int
    name: str


@dataclass(frozen=True)
class Withdrew(Fact):
    kind, signs = "withdraw", ("of",)
    bare = ("names",)
    of: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class Struck(Fact):
    kind, signs = "void", ("of", "reason")
    verbatim = ("of_kind",)
    of: int
    of_kind: str
    reason: str


class RolledInSecret(Fact):
    kind = "hidden"


@dataclass(frozen=True)
class RollShown(Fact):
    kind, signs, verbatim = "shown", ("of", "result", "pools"), ("result",)
    of: int
    # The line that was sealed.
    result: str
    pools: list[dict[str, Any]]
    result_bold: tuple[int, ...] = ()

    @property
    def rows(self) -> list[str]:
        """The rows of the revealed result, without its label."""
        return Line(self.result, self.result_bold).marked.partition(": ")[2].split("\n")


@dataclass(frozen=True)
class DrawSpoilt(Fact):
    kind, signs = "spoilt", ("pools",)
    pools: list[dict[str, Any]]


@dataclass(frozen=True)
class Watching(Fact):
    kind = "watch"
    everywhere: bool
    scenes: tuple[str, ...]


@dataclass(frozen=True)
class PostSeen(Fact):
    kind = "post"
    bare = ("name",)
    name: str
    # The turn that it takes.
    turn: int | None
    shows: tuple[Unshown, ...]


@dataclass(frozen=True)
class TurnTakenBack(Fact):
    kind = "turn"
    turn: int


@dataclass(frozen=True)
class ShowingWaived(Fact):
    kind, signs = "waive", ("of",)
    verbatim = ("of_kind",)
    of: int
    of_kind: str
