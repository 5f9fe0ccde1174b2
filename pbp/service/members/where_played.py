"""Where a game is played, which decides how its blocks are written."""

from dataclasses import dataclass

from pbp.markup.paste import Markup
from pbp.messages import message, one_of
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.store.models import Thread
from pbp.table import Malformed


@dataclass(frozen=True)
class Venue:
    # The title and the examples are messages, to be translated.
    title: str
    examples: str
    markup: Markup


VENUES = {
    "bbcode": Venue(
        message("A BBCode forum"), message("phpBB, MyBB, SMF, XenForo, vBulletin"), "bbcode"
    ),
    "markdown": Venue(
        message("A Markdown forum"), message("Discourse, NodeBB, Flarum, Reddit"), "markdown"
    ),
    "html": Venue(message("A forum that takes HTML"), message("Dreamwidth, RPoL"), "html"),
    "discord": Venue(message("Discord"), message("With no previews of links"), "markdown"),
    "plain": Venue(message("Somewhere else"), message("Plain text works anywhere"), "plain"),
}


def venue_of(thread: Thread) -> str:
    return "discord" if thread.in_chat else thread.markup


def settle(thread: Thread, name: str) -> None:
    if name not in VENUES:
        raise Malformed("Choose {names}.", names=one_of(VENUES))
    thread.markup, thread.in_chat = VENUES[name].markup, name == "discord"


def choose(host: Host, visitor: Visitor, name: str, *, full_proofs: bool | None = None) -> None:
    """Set where a game is played, which any member may. Only the narrator sets `full_proofs`."""
    if full_proofs is not None:
        visitor.require_narrator()
    with sit(host, visitor.thread_id) as sitting:
        settle(sitting.thread, name)
        if full_proofs is not None:
            sitting.thread.full_proofs = full_proofs
