"""What can be taken away from a thread: its ledger, story, archive, sheets and pictures."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, render_template, stream_template
from markupsafe import Markup

from pbp.language import Language
from pbp.markup.paste import escape, paste
from pbp.messages import message
from pbp.service import ledgers
from pbp.service.errors import NotFound
from pbp.service.views import history
from pbp.service.views.history import StoredEntry
from pbp.service.views.post_formatting import to_safe_markdown
from pbp.service.views.status import banner
from pbp.service.views.thread_view import ThreadView
from pbp.web import browser_session
from pbp.web.browser_session import host
from pbp.web.pages import pictures
from pbp.web.pages.archive_entries import exhibit_of
from pbp.web.slow_requests import Export
from pbp.wording.rows import in_one_row

routes = Blueprint("downloads", __name__)


@contextmanager
def _readable(thread_id: str) -> Iterator[ThreadView]:
    visitor = browser_session.visitor(thread_id)
    with host().db.reading() as session:
        yield ThreadView(session, thread_id, visitor).readable()


def _named(response: Response, name: str) -> Response:
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


def _file(content: str, name: str, mimetype: str) -> Response:
    return _named(Response(content, mimetype=mimetype), name)


def _inlined() -> dict[str, Markup]:
    static = Path(__file__).parents[1] / "static"
    scripts = ["receipts.js", "visible.js", "rows.js", "signs.js", "frames.js", "proofs.js"]
    scripts += ["posts.js", "archive.js", "verifier.js"]
    names = {"style": ["pbp.css"], "script": scripts}
    return {
        part: Markup("\n".join((static / name).read_text("utf-8") for name in files))
        for part, files in names.items()
    }


@routes.get("/t/<thread_id>/ledger.txt")
def ledger(thread_id: str) -> Response:
    with _readable(thread_id) as view:
        export = Export(view, "ledger")
    lines = partial(ledgers.ledger_lines, host(), view.id, view.seen + 1)
    return _named(export.response(lines, "text/plain"), f"ledger-{view.id}.txt")


@routes.get("/t/<thread_id>/history.md")
def history_file(thread_id: str) -> Response:
    with _readable(thread_id) as view:
        export, scenes = Export(view, "history"), history.scene_titles(view)
        language = browser_session.own_host().language_of(view.table.language)

    def text() -> Iterator[str]:
        stored = history.scene_by_scene(host(), view.id, view.seen + 1)
        return _markdown(view.table.title, scenes, stored, host().settings.base, language)

    return _named(export.response(text, "text/markdown"), f"history-{view.id}.md")


def _markdown(
    title: str, scenes: dict[int, str], stored: Iterable[StoredEntry], base: str, language: Language
) -> Iterator[str]:
    yield f"# {escape(title, 'markdown')}\n"
    scene = None
    for each in stored:
        if each.scene != scene:
            scene = each.scene
            yield f"\n## {escape(scenes[scene], 'markdown')}\n"
        line = (
            paste(each.receipt, base, "markdown")
            if each.is_draw
            else escape(in_one_row(each.entry.line), "markdown")
        )
        day = datetime.fromtimestamp(each.entry.time, UTC).date()
        when = message("{day}, struck", day=day) if each.struck else day
        yield f"\n{line}  \n({language.word(when)})\n"
        if each.prose:
            yield f"\n{to_safe_markdown(each.prose)}\n"


@routes.get("/t/<thread_id>/archive.html")
def archive(thread_id: str) -> Response:
    with _readable(thread_id) as view:
        export, scenes = Export(view, "archive"), history.scene_titles(view)

    def page() -> Iterator[str]:
        return stream_template(
            "archive.html",
            view=view,
            scenes=scenes,
            exhibits=map(exhibit_of, history.scene_by_scene(host(), view.id, view.seen + 1)),
            ledger=ledgers.ledger_lines(host(), view.id, view.seen + 1),
            **_inlined(),
        )

    return _named(export.response(page, "text/html"), f"archive-{view.id}.html")


@routes.get("/verifier.html")
def verifier() -> Response:
    return _file(
        render_template("archive.html", view=None, **_inlined()), "pbp-verifier.html", "text/html"
    )


@routes.get("/t/<thread_id>/sheet/<int:who>.json")
def sheet(thread_id: str, who: int) -> Response:
    with _readable(thread_id) as view:
        game = view.rules.game
        exported = game.export(view.table, game.characters(view.table).get(who, ""))
    if exported is None:
        raise NotFound("This game has no such sheet.")
    return _file(
        json.dumps(exported[0], indent=2, ensure_ascii=False), "sheet.json", "application/json"
    )


@routes.get("/t/<thread_id>/status.png")
def status_picture(thread_id: str) -> Response:
    with host().db.reading() as session:
        view = ThreadView(session, thread_id, None).pictured()
        told, is_stopped = banner(view, host().now), view.table.status != "playing"
    picture = pictures.status(
        told, browser_session.own_host().language_of(view.table.language), is_stopped=is_stopped
    )
    return Response(picture, mimetype="image/png", headers={"Cache-Control": "no-cache, max-age=0"})
