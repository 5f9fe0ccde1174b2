"""Writes what users would have stored with this version, as a new folder here."""

import json
import sys
import tempfile
from pathlib import Path

from pbp.service.admin import backups, keys
from tests.benchmarks.measuring import new_host
from tests.releases.surface import surface
from tests.support import busy
from tests.support.game import LOTHAR
from tests.support.post import confirm


def record(folder, host):
    games = [stage(host) for stage in busy.GAMES]
    keys.rotate_key(host)
    for game in games:
        confirm(game, LOTHAR)
        game.roll()
        (folder / f"{game.table.system}.ledger").write_text(game.ledger)
        draws = [told.receipt for told in game.told if told.is_draw]
        posts = {
            markup: "\n\n".join(game.paste(draw, markup) for draw in draws)
            for markup in ("plain", "bbcode", "markdown", "html")
        }
        kept = {"tokens": game.tokens, "owed": game.owed, "posts": posts}
        (folder / f"{game.table.system}.json").write_text(json.dumps(kept, indent=1) + "\n")
    backups.back_up(host, folder / "backup.zip")
    (folder / "surface.txt").write_text("\n".join(surface(host)) + "\n")


if __name__ == "__main__":
    release = Path(__file__).with_name(sys.argv[1])
    release.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        record(release, new_host(Path(scratch)))
