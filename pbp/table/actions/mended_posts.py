"""Mending a post. The first words were signed, so they stay, and the new ones follow them."""

from typing import Literal

from pbp.table.action import Action
from pbp.table.actions import facts
from pbp.table.fields import Serial
from pbp.table.play import Play


class Mend(Action):
    """Replace a post's words. Only the service plays this, since it knows who wrote the post."""

    action: Literal["mend"] = "mend"
    of: Serial
    takes_turn: bool = False
    internal = any_time = carries_post = True

    def apply(self, play: Play) -> None:
        play.record(facts.Mended(self.of))
        if self.takes_turn:
            play.posted(play.seat)
