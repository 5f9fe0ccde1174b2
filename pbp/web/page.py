"""What a thread's templates know, as `page`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import request, url_for

from pbp.receipts.paste import Markup
from pbp.service import blocks, history
from pbp.service.history import Told
from pbp.service.views import ThreadView
from pbp.table import NARRATOR, Refusal, System
from pbp.table.slash import commands_for
from pbp.table.state import Scene
from pbp.web.form_fields import request_from
from pbp.web.forms import forms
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
    def new(self) -> list[Told]:
        """What the last move wrote, with the draw that it belongs to, so all are posted together."""
        first, stop = number("new"), number("to")
        if first is None or stop is None:
            return []
        told = history.span(self.view, first, stop)
        draws = {t.entry.facts["of"] for t in told if t.entry.kind in ("risk", "spend")}
        return history.with_risks(self.view, {t.entry.serial for t in told} | draws)

    def entries(self, serial: int) -> list[Told]:
        return history.with_risks(self.view, {serial})

    def latest(self, count: int, **wanted: Any) -> list[Told]:
        return history.latest(self.view, count, history.Filter(**wanted))

    def paste(self, told: list[Told]) -> str:
        return blocks.draws(told, self.base, self.markup)

    def status(self) -> str:
        return blocks.status(self.view, self.base, self.markup)

    def first_post(self) -> str:
        return blocks.first_post(self.view, self.base, self.markup)

    def summary(self, scene: Scene) -> str:
        return blocks.summary(self.view, scene, self.base, self.markup)

    def sheet_text(self, name: str) -> str:
        sheet = self.view.rules.game.export(self.view.table, name)
        return blocks.lines(sheet[1].split("\n"), self.markup) if sheet else ""

    def picture(self, told: Told) -> str:
        return blocks.picture(f"{self.base}/r/{told.entry.code}.png", "The result", self.markup)

    def commands(self) -> list[Any]:
        return list(commands_for(self.view.rules, narrator=self.view.is_narrator))

    def preview(self, initial: Mapping[str, Any]) -> tuple[object, str]:
        """What the form being drawn would do as it stands, or why it could not."""
        try:
            sent = request_from(request.form, self.view.rules) if forms().is_sent else None
            return self.view.preview(sent or {**forms().hidden, **initial}, host().now), ""
        except Refusal as refusal:
            return None, str(refusal)
