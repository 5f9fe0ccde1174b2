"""The API's bodies and answers, as its OpenAPI document gives them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from pbp.check.report import Finding, LeftOut
from pbp.markup.paste import Markup
from pbp.service.topics.alerts.stored_alerts import What
from pbp.table import Part
from pbp.table.fields import Count, Name


class NewSeat(Part):
    name: Name


class NewInvite(Part):
    same_player: bool = False


class Confirmation(Part):
    code: Annotated[str, Field(max_length=100)]


class AnyAction(BaseModel):
    """A placeholder for any action, since the OpenAPI document lists them one by one."""


class Paste(Part):
    text: str
    thread: str | None = None


class BagQuery(BaseModel):
    successes: Count
    complications: Count
    random: Count = 0
    count: Annotated[int, Field(ge=1, le=5)]
    danger: Annotated[int, Field(ge=0, le=4)] = 0
    scars: Count = 0


class PoolQuery(BaseModel):
    positive: Annotated[int, Field(ge=1, le=20)]
    negative: Annotated[int, Field(ge=0, le=20)]
    characteristic: Annotated[int, Field(ge=1, le=6)]


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str


class Started(BaseModel):
    id: str
    token: str
    link: str


class IssuedInvite(BaseModel):
    seat: int
    invite: str
    link: str


class SavedPreferences(BaseModel):
    confirming: bool


class SignedEntry(BaseModel):
    serial: int
    time: int
    seat: int | None
    kind: str
    line: str
    facts: dict[str, Any]
    chance: dict[str, str] | None
    code: str
    receipt: str
    url: str
    paste: dict[str, str]


class Entries(BaseModel):
    entries: list[SignedEntry]
    # The move as one short paste, by markup.
    block: dict[Markup, str]
    notices: list[str]
    secrets: dict[int, str] = Field(description="The result of a secret roll, by its serial.")


class OwedItem(BaseModel):
    seat: int
    what: str
    ref: int
    scene: int
    text: str
    hints: list[str]
    since: int
    due: int | None


class SeatState(BaseModel):
    seat: int
    name: str
    seal: str
    left: bool
    away_until: str | None
    utc_offset: int = Field(0, description="That day begins so many minutes before it does in UTC.")


class CharacterState(BaseModel):
    name: str
    values: dict[str, int]
    conditions: list[str]


class State(BaseModel):
    id: str
    title: str
    system: str
    status: str
    private: bool
    seen: int
    key: str
    yours: list[int]
    seats: list[SeatState]
    scenes: list[dict[str, Any]]
    owed: list[OwedItem]
    sheets: dict[str, dict[str, Any]]
    characters: list[CharacterState] = Field([], description="Only in a game of plain dice.")
    game: dict[str, Any] = Field(description="The game's own state. Its shape may change.")


class Key(BaseModel):
    id: str
    public: str
    current: bool


class Keys(BaseModel):
    keys: list[Key]


class Checked(BaseModel):
    ok: bool
    complete: bool
    headline: str
    findings: list[Finding]
    missing: list[int]
    left_out: list[LeftOut]
    ticked: list[str]
    as_one_text: bool
    notes: list[str]


class BagOdds(BaseModel):
    successes: list[str]
    leaving: str


class PoolOdds(BaseModel):
    successes: list[str]
    stress: list[str]


class WatchedTopic(BaseModel):
    id: str
    url: str
    engine: str | None
    fault: str | None
    scene_id: int | None
    in_character: bool
    commands: bool
    for_answers: bool
    learning: Literal["waiting", "asking", "confirmed"] | None


class ForumAccount(BaseModel):
    """pbp's account on a topic's forum. With no account, its name is null."""

    name: str | None
    posts_private: bool
    stopped: str | None


class Topics(BaseModel):
    topics: list[WatchedTopic]


class AuthorName(Part):
    name: str


class OpenAlert(BaseModel):
    what: What
    serial: int | None
    author: str | None
    url: str | None
    before: str | None
    after: str | None


class Alerts(BaseModel):
    alerts: list[OpenAlert]
