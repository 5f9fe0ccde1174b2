"""What a thread's templates know, as `page`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import request, url_for

from pbp.messages import message
from pbp.posts.paste import Markup
from pbp.service.reading import blocks, history
from pbp.service.reading.hidden_rolls import HiddenRolls, unshown
from pbp.service.reading.history import StoredEntry
from pbp.service.reading.views import Item, ThreadView
from pbp.service.topics import alerts, registry
from pbp.store.models import Alert, Topic
from pbp.table import NARRATOR, Refusal, System
from pbp.table.actions import turns
from pbp.table.commands.script import commands_for
from pbp.table.state import Scene
from pbp.web.forms.fields import request_from
from pbp.web.forms.state import forms
from pbp.web.visiting import host

MARKUPS: dict[Markup, str] = {
    "bbcode": "BBCode",
    "markdown": "Markdown",
    "html": "HTML",
    "plain": "Plain text",
}


def number(name: str) -> int | None:
    value = request.args.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 10 else None


@dataclass
class Page:
    view: ThreadView
    markups = MARKUPS
    alert_sentences = alerts.SENTENCES
    # Of any list of forms, so many are drawn. It keeps a page light however much is open.
    most_forms = 6

    @cached_property
    def seat(self) -> int | None:
        """Whose side of the table is shown: one of the visitor's own, or any for the narrator."""
        asked = number("seat")
        if asked is not None and self.may_move(asked):
            return asked
        return self.view.seats[0] if self.view.seats else None

    def may_move(self, seat: int) -> bool:
        view = self.view
        return seat in view.seats or (view.is_narrator and seat < len(view.table.seats))

    def acting(self, seat: int) -> dict[str, int]:
        return {"as": seat} if seat in self.view.seats else {"as": NARRATOR, "for": seat}

    @cached_property
    def own_items(self) -> list[Item]:
        if self.view.table.status != "playing":
            return []
        chosen = self.seat is not None and self.seat == number("seat")
        return self.view.items_of([self.seat or 0] if chosen else self.view.seats)

    @property
    def may_draw_uncalled(self) -> bool:
        return self.view.is_narrator or not self.view.table.calls_only

    def named(self, seats: Iterable[int]) -> list[tuple[int, str]]:
        return [(seat, self.view.table.name(seat)) for seat in seats]

    @property
    def players(self) -> list[tuple[int, str]]:
        return [(seat.number, seat.name) for seat in self.view.table.players]

    def open_scene(self, scene_id: int) -> int | None:
        return next((scene.id for scene in self.view.table.scenes if scene.id == scene_id), None)

    def tabs(self) -> Iterator[tuple[str, str]]:
        view = self.view
        side = {"seat": self.seat} if view.seats and self.seat != view.seats[0] else {}
        yield "Now", self.url("thread.now", **side)
        if self.seat in view.rules.game.characters(view.table):
            yield "Sheet", self.url("thread.sheet", who=self.seat)
        elif view.is_narrator:
            yield "Desk", self.url("thread.desk")
        if view.is_narrator and not view.table.by_email:
            yield "Forum", self.url("thread.forum")
        if view.seats:
            yield "Write", self.url("thread.write", **side)
        yield "History", self.url("thread.history_page")
        yield "Table", self.url("thread.table")
        if view.seats:
            yield "You", self.url("thread.you", **side)

    def url(self, endpoint: str, **values: Any) -> str:
        return url_for(endpoint, thread_id=self.view.id, **values)

    def game(self, system: System) -> object:
        return self.view.table.games.get(system.name)

    @property
    def base(self) -> str:
        return host().settings.base

    @property
    def markup(self) -> Markup:
        wanted = (request.args.get("markup"), self.view.thread.markup)
        return next(markup for each in wanted for markup in MARKUPS if markup == each)

    @cached_property
    def new(self) -> list[StoredEntry]:
        """The last move with the draw that it belongs to, so that all are posted together."""
        return history.with_their_draws(self.view, self.fresh) if self.fresh else []

    @cached_property
    def fresh(self) -> list[StoredEntry]:
        """What the last move wrote."""
        first, stop = number("new"), number("to")
        return [] if first is None or stop is None else history.span(self.view, first, stop)

    def to_show(self, serial: int) -> list[StoredEntry]:
        return history.with_their_draws(self.view, history.chosen(self.view, [serial]))

    @cached_property
    def alerts(self) -> list[Alert]:
        view = self.view
        return alerts.open_alerts(view.session, view.id) if view.is_narrator else []

    @cached_property
    def unreadable(self) -> list[Topic]:
        """The topics that the host used to read, and cannot now."""
        view = self.view
        topics = registry.added_topics(view.session, view.id) if view.is_narrator else []
        return [topic for topic in topics if topic.last_read and not registry.is_read(topic)]

    @property
    def taken_by_post(self) -> list[Scene]:
        """The scenes whose turn the seat has taken by a post that the host saw."""
        return [s for s in self.view.table.scenes if s.turn and self.seat in s.turn.by_post]

    def strikable(self) -> list[tuple[int, str]]:
        stored = history.chosen(self.view, (drawn.serial for drawn in self.view.table.drawn))
        return [(each.entry.serial, each.entry.line[:100]) for each in reversed(stored)]

    def hidden_rolls(self) -> HiddenRolls:
        return unshown(self.view, number("hidden"))

    def latest(self, count: int, **wanted: Any) -> list[StoredEntry]:
        return history.latest(self.view, count, history.Filter(**wanted))

    def paste(self, stored: list[StoredEntry], markup: Markup | None = None) -> str:
        return blocks.draws(stored, self.base, markup or self.markup)

    def status(self) -> str:
        return blocks.status(self.view, self.base, self.markup, host().language)

    def first_post(self) -> str:
        return blocks.first_post(self.view, self.base, self.markup, host().language)

    def summary(self, scene: Scene) -> str:
        return blocks.summary(self.view, scene, self.base, self.markup, host().language, host().now)

    def next_to_act(self, scene: Scene) -> list[list[int]]:
        return turns.next_to_act(self.view.table, self.view.rules.systems, scene, host().now)

    def can_take_turns(self, scene: Scene) -> bool:
        """Whether any of the scene's cast is there to take a turn."""
        table = self.view.table
        return bool(turns.present(table, self.view.rules.systems, [table.cast(scene)], host().now))

    def sheet_text(self, name: str) -> str:
        sheet = self.view.rules.game.export(self.view.table, name)
        text = host().language.word(sheet[1]) if sheet else ""
        return blocks.lines(text.split("\n"), self.markup)

    def importing(self, name: str) -> dict[str, Any]:
        """The fields that make any imported sheet this character's."""
        fields, _ = self.view.rules.game.export(self.view.table, name) or ({}, "")
        return {key: value for key, value in fields.items() if key in ("action", "character")}

    def picture(self, stored: StoredEntry) -> str:
        words = host().language.word(message("The result"))
        return blocks.picture(f"{self.base}/r/{stored.entry.code}.png", words, self.markup)

    def commands(self) -> list[Any]:
        return list(commands_for(self.view.rules, narrator=self.view.is_narrator))

    def preview(self, initial: Mapping[str, Any]) -> tuple[object, str]:
        """What the form being drawn would do as it stands, or why it could not."""
        try:
            sent = request_from(request.form, self.view.rules) if forms().is_sent else None
            return self.view.preview(sent or {**forms().hidden, **initial}, host().now), ""
        except Refusal as refusal:
            return None, refusal.message
