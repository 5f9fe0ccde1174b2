"""Writes what users would have stored with this version, as a new folder here."""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from sqlalchemy import select

from pbp.service.admin import backups, keys
from pbp.store.models import ForumPost, Topic
from pbp.table.versions import FIRST
from tests.benchmarks.measuring import new_host
from tests.forum.conftest import Watched
from tests.releases.surface import surface
from tests.support import busy
from tests.support.game import LOTHAR, Clock, Game
from tests.support.post import confirm
from tests.support.tavern import tavern
from tests.support.versions import under_rules


def italian(host):
    game = Game(host, title="Le celle", language="it")
    game.draw(goal="fermare la guardia")
    game.say(LOTHAR, "Scatta, perché non c'è tempo.\n/spendi esito, esito, scena")
    return game


def two_versions(host):
    with under_rules(FIRST):
        game = Game(host, "dice")
        game.roll()
    return game


def watched(host):
    """With one honest post, and one whose alert is still open."""
    game = Watched(host, "dice")
    with tavern(host.settings.instance) as board:
        board.post("Gwen", "The door swings shut.")
        board.post("Alice", "I try the lock.", game.html(game.roll()))
        game.watch(board.url())
        board.post("Bob", "Roll 90: Ada rolled 1d20 as 20, total 20")
        game.later()
    return game


def forum_posts(game):
    with game.view() as view:
        of_game = select(ForumPost.author).join(Topic).where(Topic.thread_id == game.id)
        return sorted(view.session.scalars(of_game))


def record(folder, host):
    stages = (*busy.GAMES, italian, two_versions, watched)
    games = {stage.__name__.replace("_", "-"): stage(host) for stage in stages}
    keys.rotate_key(host)
    for name, game in games.items():
        confirm(game, LOTHAR)
        game.roll()
        (folder / f"{name}.ledger").write_text(game.ledger)
        draws = [told.receipt for told in game.told if told.is_draw]
        posts = {
            markup: "\n\n".join(game.paste(draw, markup) for draw in draws)
            for markup in ("plain", "bbcode", "markdown", "html")
        }
        kept = {"tokens": game.tokens, "owed": game.owed, "posts": posts}
        kept |= {"alerts": game.alerts, "forum_posts": forum_posts(game)}
        (folder / f"{name}.json").write_text(json.dumps(kept, indent=1) + "\n")
    backups.back_up(host, folder / "backup.zip")
    (folder / "surface.txt").write_text("\n".join(surface(host)) + "\n")


if __name__ == "__main__":
    release = Path(__file__).with_name(sys.argv[1])
    release.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        host = new_host(Path(scratch), forum_hosts="127.0.0.1")
        clock = Clock()
        clock.now = host.now
        record(release, replace(host, clock=clock))
