"""Each folder here is what a release stored and promised. Its keys and tokens guard nothing."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from pbp.receipts.audit import Audit, read_ledger
from pbp.service.admin import backups
from pbp.service.host import open_host
from pbp.systems import rules_for
from pbp.table.audit import audit_ledger
from tests.releases.record import forum_posts
from tests.releases.surface import surface
from tests.support.game import Game
from tests.support.site import Browserless

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/backup.zip"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def plays_on(release, settings):
    with closing(open_host(settings)) as host:
        for file in release.glob("*.json"):
            kept = json.loads(file.read_text())
            game = Game.resumed(host, kept["tokens"])
            assert game.ledger.startswith(file.with_suffix(".ledger").read_text())
            assert game.owed == [tuple(item) for item in kept["owed"]]
            assert game.alerts == [tuple(alert) for alert in kept.get("alerts", [])]
            assert forum_posts(game) == kept.get("forum_posts", [])
            assert all(game.check(post, seat=1).complete for post in kept["posts"].values())
            assert Browserless(host).enter(game, 1).status_code == 200
            game.roll()
            assert game.audits()


def test_its_database_opens_in_place(release, settings):
    # The earliest backups were whole instances.
    packed = next(release.glob("instance.zip"), release / "backup.zip")
    shutil.unpack_archive(packed, settings.instance)
    plays_on(release, settings)


@pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
def test_its_backup_restores(release, settings):
    backups.restore(settings, release / "backup.zip")
    plays_on(release, settings)


def test_its_ledger_files_replay(release):
    ledgers = [read_ledger(file.read_text().split()) for file in release.glob("*.ledger")]
    assert len(ledgers) >= 3
    assert all(audit_ledger(ledger, Audit(), rules_for).replay for ledger in ledgers)


def test_nothing_that_it_promised_is_gone(release, host):
    assert not set((release / "surface.txt").read_text().splitlines()) - set(surface(host))
