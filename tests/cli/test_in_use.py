"""A restore never runs beside the service, whichever of them began first."""

import subprocess
import sys
from contextlib import closing

import pytest

from pbp.cli import in_use
from pbp.service.admin import backups
from tests.support.programs import environment


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(in_use, "_WAIT_ALONE", 0)
    monkeypatch.setattr(in_use, "_WAIT_SHARED", 0)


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


def test_nothing_starts_during_a_restore_and_a_mail_is_kept_for_later(pbp, host):
    with closing(in_use.alone(host.settings.instance)):
        code, output = pbp("tick")
        assert (code, "restore or a copy is under way" in output) == (1, True)
        assert pbp("mail-in", stdin="Subject: Hello")[0] == 75
    assert pbp("tick")[0] == 0
