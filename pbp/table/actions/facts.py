"""What can happen at any table. `lines.py` says each in words."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pbp.table.fact import Fact
from pbp.table.state import AtDeadline, Unshown


@dataclass(frozen=True)
class Opened(Fact):
    kind, signs = "open", ("system", "rules")
    title: str
    system: str
    rules: int


@dataclass(frozen=True)
class OptionsSet(Fact):
    kind = "options"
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
    seat: int
    name: str
    # The scene whose cast took them in, if no scene was open to everyone.
    scene: str = ""


@dataclass(frozen=True)
class Invited(Fact):
    kind, signs = "invite", ("seat",)
    seat: int
    name: str


@dataclass(frozen=True)
class Renamed(Fact):
    kind = "rename"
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
    title: str
    cast: tuple[str, ...]
    pace_hours: int
    weekends_off: bool
    is_new: bool


@dataclass(frozen=True)
class SceneClosed(Fact):
    kind = "close"
    title: str


@dataclass(frozen=True)
class TurnBegan(Fact):
    kind = "turn"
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
    names: tuple[str, ...]


@dataclass(frozen=True)
class Passed(Fact):
    kind = "pass"
    turn: int


@dataclass(frozen=True)
class DeadlinePassed(Fact):
    kind = "deadline"
    turn: int
    name: str


@dataclass(frozen=True)
class Withdrew(Fact):
    kind, signs = "withdraw", ("of",)
    of: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class Struck(Fact):
    kind, signs = "void", ("of", "reason")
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
    of: int
    of_kind: str
