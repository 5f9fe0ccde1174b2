"""Writes what users would have stored with this version, as a new folder here."""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select

from pbp.service.admin import backups, keys
from pbp.store.models import ForumPost, Topic
from pbp.table.versions import FIRST
from tests.benchmarks.measuring import new_host
from tests.forum.conftest import Watched
from tests.releases.surface import surface
from tests.support import busy
from tests.support.game import LOTHAR, MARA, Clock, Game
from tests.support.post import confirm
from tests.support.site import Browserless
from tests.support.tavern import tavern
from tests.support.versions import under_rules


def italian(host):
    game = Game(host, title="Le celle", language="it")
    game.draw(goal="fermare la guardia")
    game.say(LOTHAR, "Scatta, perché non c'è tempo.\n/spendi esito, esito, scena")
    return game


def three_versions(host):
    with under_rules(FIRST):
        game = Game(host, "dice")
        game.roll()
    with under_rules(FIRST + 1):
        game.roll()
    return game


def fight(host):
    """With damage that waits to be applied, a condition that runs, and a secret roll."""
    game = Game(host, "dice")
    game.say(LOTHAR, "/sheet HP 20/20, AC 16, Stealth +7, Sword d20+15, d8+3")
    for command in ("/foe Wolf x2 HP 11/11, AC 13", "/init", "/mark Ada prone 2 rounds"):
        game.say(MARA, command)
    game.say(LOTHAR, "/attack Wolf 1 with Sword")
    game.say(MARA, "/hide Stealth for everyone")
    return game


def recipe(host):
    game = Game(host, "dice", game="year-zero", language="it")
    game.say(LOTHAR, "/tira riserva 6 abilità 3")
    game.say(LOTHAR, "/forza")
    return game


def learned(host):
    game, site = Watched(host, "dice"), Browserless(host)
    with tavern(host.settings.instance) as board:
        (host.settings.instance / "engines" / "tavern.toml").unlink()
        board.ids = iter(range(100, 999))
        board.post("Gwen", "The door swings shut, and the key turns twice.")
        board.post("Alice", "Lothar feels along the wall for a loose stone.")
        board.post("Bob", "Ada listens at the door, and hears nothing at all.")
        game.watch(board.url())
        site.submit(site.enter(game, MARA, "/forum"), "Yes, that is right")
    return game


def watched(host):
    """With one honest post, and one whose alert is still open."""
    game = Watched(host, "dice")
    with tavern(host.settings.instance) as board:
        board.post("Gwen", "The door swings shut.")
        board.post("Alice", "I try the lock.", game.html(game.roll()))
        game.watch(board.url())
        board.post("Bob", "▌Roll 90: Ada: total 20 on 1d20")
        game.later()
    return game


def forum_posts(game):
    with game.view() as view:
        of_game = select(ForumPost.author).join(Topic).where(Topic.thread_id == game.id)
        return sorted(view.session.scalars(of_game))


def pack_the_instance(host, file):
    """As it lies on a disk, since a backup lacks the unopened seals."""
    host.db.scrub()
    instance = host.settings.instance
    with ZipFile(file, "w", ZIP_DEFLATED) as packed:
        for each in (host.db.file, *sorted((instance / "keys").iterdir())):
            packed.write(each, each.relative_to(instance))


def record(folder, host):
    stages = (*busy.GAMES, italian, three_versions, fight, recipe, watched, learned)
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
    pack_the_instance(host, folder / "instance.zip")
    (folder / "surface.txt").write_text("\n".join(surface(host)) + "\n")


if __name__ == "__main__":
    release = Path(__file__).with_name(sys.argv[1])
    release.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        host = new_host(Path(scratch), forum_hosts="127.0.0.1")
        clock = Clock()
        clock.now = host.now
        record(release, replace(host, clock=clock))
