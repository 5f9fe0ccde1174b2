"""A restore never runs beside the service, whichever of them began first."""

import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from urllib.request import urlopen

import psycopg
import pytest

from pbp.service.admin import backups
from pbp.settings import SetupError
from pbp.store import restore_lock
from pbp.web import create_app
from tests.support.programs import environment, free_port, running, wait_until

ON_BOTH = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(restore_lock, "_WAIT_ALONE", 0)
    monkeypatch.setattr(restore_lock, "_WAIT_SHARED", 0)


def is_in_use(settings):
    try:
        restore_lock.alone(settings).close()
    except SetupError as error:
        return "pbp is running" in str(error)
    return False


def test_a_restore_or_a_copy_is_refused_until_the_service_has_ended(pbp, game, tmp_path):
    backups.back_up(game.host, file := tmp_path / "backup.zip")
    game.roll()
    worker, env = [sys.executable, "-m", "pbp", "worker"], environment(game.host.settings)
    with subprocess.Popen(worker, env=env, stdout=subprocess.PIPE) as service:
        service.stdout.readline()
        answers = [pbp("restore", file), pbp("copy-to", f"sqlite:///{tmp_path}/copy")]
        service.kill()
    assert [(code, "Stop the service" in output) for code, output in answers] == [(1, True)] * 2
    assert game.kinds[-1] == "roll"
    assert pbp("restore", file)[0] == 0
    assert game.kinds[-1] == "restored"


@ON_BOTH
def test_a_restore_notices_gunicorn_with_a_folder_of_its_own(pbp, game, tmp_path):
    backups.back_up(game.host, file := tmp_path / "backup.zip")
    game.roll()
    shutil.copytree(game.host.keyring.folder, tmp_path / "web" / "keys")
    url = game.host.settings.database_url or f"sqlite:///{game.host.db.file}"
    own, port = (
        replace(game.host.settings, instance=tmp_path / "web", database_url=url),
        free_port(),
    )
    web = [sys.executable, "-m", "gunicorn", "-b", f"127.0.0.1:{port}", "pbp.web:create_app()"]
    with running(web, env=environment(own)):
        wait_until(lambda: urlopen(f"http://127.0.0.1:{port}/health").read())
        code, output = pbp("restore", file)
        assert (code, "Stop the service" in output, game.kinds[-1]) == (1, True, "roll")
    wait_until(lambda: not is_in_use(own))
    assert pbp("restore", file)[0] == 0
    assert game.kinds[-1] == "restored"


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_the_lock_is_taken_again_after_postgresql_has_dropped_it(settings, monkeypatch):
    monkeypatch.setattr(restore_lock, "_RENEWAL", 0.02)
    holders = "FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock'"
    admin = psycopg.connect(settings.database_url, autocommit=True)
    with admin, closing(restore_lock.shared(settings)):
        [(first, _)] = admin.execute(f"SELECT pid, pg_terminate_backend(pid) {holders}")
        wait_until(lambda: admin.execute(f"SELECT 1 {holders} AND pid <> {first}").fetchone(), 10)
        assert is_in_use(settings)
    assert not is_in_use(settings)


@ON_BOTH
def test_nothing_starts_during_a_restore_and_a_mail_is_kept_for_later(pbp, host, monkeypatch):
    monkeypatch.setattr("pbp.settings.Settings.load", lambda: host.settings)
    with closing(restore_lock.alone(host.settings)):
        with pytest.raises(SetupError, match="restore or a copy is under way"):
            create_app()
        code, output = pbp("tick")
        assert (code, "restore or a copy is under way" in output) == (1, True)
        assert pbp("mail-in", stdin="Subject: Hello")[0] == 75
    assert pbp("tick")[0] == 0
