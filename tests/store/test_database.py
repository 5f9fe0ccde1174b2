import shutil
import stat
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from pbp.service.host import open_host
from pbp.service.thread_row import lock
from pbp.settings import Settings, SetupError
from pbp.store import schema
from pbp.store.database import Database
from pbp.store.keyring import Keyring
from pbp.store.models import Base
from pbp.web import create_app
from tests.support.game import LOTHAR

pytestmark = pytest.mark.both_databases

LATER = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "later", "{head}"
def upgrade():
    op.add_column("threads", sa.Column("later", sa.Text))
"""


def roll_by_api(host, game):
    return (
        create_app(host)
        .test_client()
        .post(
            f"/api/v1/threads/{game.id}/actions",
            json={"action": "roll", "dice": "d6", "text": "long " * 3900},
            headers={"Authorization": f"Bearer {game.tokens[LOTHAR]}"},
        )
    )


def test_the_migrations_give_the_models(host):
    with host.db.reading() as session:
        assert not compare_metadata(MigrationContext.configure(session.connection()), Base.metadata)


def test_an_upgrade_is_backed_up_first_and_an_older_pbp_then_refuses(
    game, settings, tmp_path, monkeypatch
):
    newer = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (newer / "versions/later.py").write_text(LATER.format(head=schema.version_of(game.host.db)))
    with monkeypatch.context() as patched:
        patched.setattr(schema, "MIGRATIONS", newer)
        open_host(settings).close()
    assert len(list(settings.instance.glob("backups/before-upgrade-*.zip"))) == 1
    with pytest.raises(SetupError, match="newer pbp"):
        open_host(settings)


def test_a_first_run_makes_a_database_that_only_its_owner_can_read(tmp_path):
    open_host(Settings(tmp_path / "instance")).close()
    made = (tmp_path / "instance", tmp_path / "instance/pbp.sqlite")
    assert [stat.S_IMODE(path.stat().st_mode) for path in made] == [0o700, 0o600]


def test_a_missing_or_wrong_key_stops_the_start_and_is_not_replaced(host, settings, tmp_path):
    [key] = settings.instance.glob("keys/*.pem")
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    stranger = Keyring(tmp_path / "other")
    stranger.path(stranger.make()).replace(key)
    with pytest.raises(SetupError, match="holds another key"):
        open_host(settings)
    key.unlink()
    with pytest.raises(SetupError, match="is missing"):
        open_host(settings)
    assert not list(settings.instance.glob("keys/*.pem"))


def test_a_locked_database_gives_503_and_no_entry(game, settings):
    with closing(Database(settings.database, patience=0.1)) as impatient:
        with game.host.db.writing() as session:
            lock(session, game.id)
            assert roll_by_api(replace(game.host, db=impatient), game).status_code == 503
        assert game.kinds[-1] == "seat"
        assert roll_by_api(replace(game.host, db=impatient), game).status_code == 200


def test_storage_that_fails_in_mid_move_gives_503_and_no_half_entry(game):
    """SQLite runs out of pages, as on a full disk. PostgreSQL drops the connection."""
    full = "PRAGMA max_page_count = 1"
    dropping = """
        CREATE FUNCTION drop_it() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END';
        CREATE TRIGGER drop_it BEFORE INSERT ON draws FOR EACH ROW EXECUTE FUNCTION drop_it()"""
    secret = game.secret(LOTHAR)
    with game.host.db.writing() as session:
        session.execute(text(full if game.host.db.file else dropping))
    answer = roll_by_api(game.host, game)
    assert (answer.status_code, answer.mimetype) == (503, "application/problem+json")
    assert (game.kinds[-1], game.secret(LOTHAR)) == ("seat", secret)
    assert game.audits()
