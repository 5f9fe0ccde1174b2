"""Building a person's post as one paste: Write's preview, and the story and rows of a move."""

from dataclasses import dataclass

from flask import request

from pbp.messages import message
from pbp.service.views import blocks, history
from pbp.service.views.history import StoredEntry
from pbp.table.fields import MAX_PROSE
from pbp.web.pages.template_context import ThreadPage

# The fields of Write that add to the paste. The address of the result keeps them.
ADDITIONS = ("_draws", "_status")
MOST_DRAWS = 4


@dataclass(frozen=True)
class Preview:
    text: str = ""
    paste: str = ""
    # Why there is no paste.
    fault: str = ""


@dataclass(frozen=True)
class ToPost:
    paste: str
    # Whether the paste has story that is ready, and that only its writer can take to the forum.
    has_story_for_forum: bool = False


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
    """Give what to post for the last move: its story, and then its lines."""
    story = "\n\n".join(each.prose for each in page.new if each.prose)
    with_status, ticked = "_status" in request.args, _ticked_before(page)
    if page.is_after_round or not (story or ticked or with_status):
        return ToPost(page.new_block)
    # A post's own line only says that something was told.
    lines = [each for each in page.new if each.entry.kind != "post"]
    told = blocks.with_untold(page.view, [*ticked, *lines])
    is_ready = not (page.view.table.by_email or page.is_move_unfinished)
    return ToPost(_paste(page, story, told, with_status=with_status), bool(story) and is_ready)


def _ticked_before(page: ThreadPage) -> list[StoredEntry]:
    serials = request.args.getlist("_draws", type=int)[:MOST_DRAWS]
    return history.chosen(page.view, [each for each in serials if 0 <= each <= page.view.seen])


def _paste(page: ThreadPage, story: str, told: list[StoredEntry], *, with_status: bool) -> str:
    added = [page.paste(told), page.status() if with_status else ""]
    return blocks.whole_post(page.view, story, added, page.markup)
