"""Building a person's post as one paste: Write's preview, and the story and rows of a move."""

from dataclasses import dataclass

from flask import request

from pbp.messages import message
from pbp.service.views import blocks, unshown_results
from pbp.service.views.history import StoredEntry
from pbp.table.fields import MAX_PROSE
from pbp.web.browser_session import host
from pbp.web.pages.template_context import ThreadPage

# The fields of Write that add to the paste. The address of the result keeps them.
ADDITIONS = ("_draws", "_status")
_LATEST_DRAWS = 4


@dataclass(frozen=True)
class Preview:
    text: str = ""
    paste: str = ""
    # Why there is no paste.
    fault: str = ""


@dataclass(frozen=True)
class ToPost:
    paste: str
    # The same without the earlier results that pbp has added, if there are any.
    last_move: str
    # Whether the paste has story that is ready, and that only its writer can take to the forum.
    has_story_for_forum: bool = False


@dataclass(frozen=True)
class DrawsToAdd:
    offered: list[StoredEntry]
    # The serials of those that are not yet shown, and so are ticked to begin with.
    ticked: list[int]


def draws_to_add(page: ThreadPage) -> DrawsToAdd:
    """List the results that Write offers: the seat's latest draws, and all that are not shown."""
    latest = page.latest(_LATEST_DRAWS, seat=page.seat, kind="draws")
    unshown = [each for scene in page.view.table.scenes for each in page.unshown(scene.id)]
    ticked = [each.entry.serial for each in unshown]
    return DrawsToAdd(unshown_results.merged(latest, unshown), ticked)


def preview(page: ThreadPage, draws: list[StoredEntry]) -> Preview:
    """Give what Write's form would post, with those of `draws` that are ticked."""
    text, wanted = request.form.get("text", ""), request.form.getlist("_draws")
    if len(text) > MAX_PROSE:
        fault = message(
            "A post can have {most:,} characters, and this has {size:,}. "
            "Shorten it, or make two posts of it.",
            most=MAX_PROSE,
            size=len(text),
        )
        return Preview(fault=fault)
    ticked = [each for each in draws if str(each.entry.serial) in wanted]
    return Preview(text, _paste(page, text, ticked, with_status="_status" in request.form))


def after_move(page: ThreadPage) -> ToPost:
    """Give what to post for the last move, or for the narrator's round."""
    has_story = any(each.prose for each in page.new) and not page.is_after_round
    is_ready = not (page.view.table.by_email or page.is_move_unfinished)
    has_more = page.earlier and "_draws" not in request.args
    last_move = _post_of(page, page.new) if has_more else ""
    return ToPost(_post_of(page, page.in_block), last_move, has_story and is_ready)


def _post_of(page: ThreadPage, told: list[StoredEntry]) -> str:
    """Write these entries' story, and then their lines."""
    if page.is_after_round:
        return blocks.round_post(page.view, told, page.style, page.language, host().now)
    story = "\n\n".join(each.prose for each in told if each.prose)
    if story or any(name in request.args for name in ADDITIONS):
        # A post's own line only says that something was told.
        told = [each for each in told if each.entry.kind != "post"]
    told = blocks.with_untold(page.view, told)
    return _paste(page, story, told, with_status="_status" in request.args)


def _paste(page: ThreadPage, story: str, told: list[StoredEntry], *, with_status: bool) -> str:
    added = [page.paste(told), page.status() if with_status else ""]
    return blocks.whole_post(page.view, story, added, page.markup)
