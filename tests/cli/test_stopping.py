"""pbp as a process: stopped while everything hangs, killed in a backup, and short of room."""

import logging
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from pbp.service.admin import backups
from pbp.service.members import webhooks
from pbp.store.models import Topic
from pbp.store.scratch_folders import scratch_in
from pbp.web import create_app
from pbp.worker import scheduler
from tests.support.chat import chat_service
from tests.support.game import LOTHAR, MARA
from tests.support.post import confirm
from tests.support.programs import PBP, environment, wait_until

KILLED_IN_A_BACKUP = """
import os, sys, zipfile
from pbp.cli import main
from pbp.service.admin import backups
{} = lambda *_, **__: os._exit(9)
main(["backup", sys.argv[1]])
"""


@pytest.fixture
def clock(clock):
    clock.set("2020-01-06T12:00")
    return clock


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_sigterm_ends_pbp_while_every_channel_hangs(game, command):
    with (
        chat_service() as chat,
        socket.create_server(("127.0.0.1", 0)) as smtp,
        socket.create_server(("127.0.0.1", 0)) as imap,
    ):
        settings = replace(
            game.host.settings,
            webhook_hosts=chat.origin,
            forum_hosts="127.0.0.1",
            smtp_url=f"smtp://127.0.0.1:{smtp.getsockname()[1]}",
            imap_url=f"imap://pbp:secret@127.0.0.1:{imap.getsockname()[1]}",
        )
        game.host = replace(game.host, settings=settings)
        webhooks.set_webhook(game.host, game.visitor(MARA), f"{chat.origin}/hung")
        confirm(game, LOTHAR)
        game.do(MARA, "turn")
        with game.host.db.writing() as session:
            for number in range(9):
                url = f"{chat.origin}/t/{number}"
                session.add(Topic(thread_id=game.id, url=url, site="a", added=1, read_at=1))
        with subprocess.Popen([*PBP, *command], env=environment(settings)) as process:
            try:
                smtp.settimeout(60)
                imap.settimeout(60)
                with smtp.accept()[0], imap.accept()[0]:
                    wait_until(lambda: len(chat.calls) >= 2)
                    process.terminate()
                    assert process.wait(15) == 0
            finally:
                process.kill()


@pytest.mark.parametrize("dying", ["zipfile.ZipFile.write", "backups._made_ready"])
def test_the_copy_that_a_killed_backup_leaves_is_cleared(host, dying):
    instance = host.settings.instance
    command = [sys.executable, "-c", KILLED_IN_A_BACKUP.format(dying), instance / "backups/a.zip"]
    assert subprocess.run(command, env=environment(host.settings)).returncode == 9
    assert list(instance.glob("**/.*-*/pbp.sqlite"))
    scheduler.keep_house(host)
    assert not list(instance.glob("**/.*-*"))


def test_a_backup_clears_what_was_left_beside_it_and_nothing_else(host, tmp_path):
    for name in (".backup-abcd1234", ".backup-20310714"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "pbp.sqlite").touch()
    (tmp_path / ".backup-20310714/notes.txt").touch()
    with scratch_in(tmp_path, "backup") as in_use:
        (in_use / "pbp.sqlite").touch()
        backups.back_up(host, tmp_path / "pbp.zip")
        assert set(tmp_path.glob(".*")) == {in_use, tmp_path / ".backup-20310714"}


def test_health_fails_on_a_full_disk(host, monkeypatch):
    client, usage = create_app(host).test_client(), shutil.disk_usage(host.settings.instance)
    assert client.get("/health").status_code == 200
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=4096))
    assert client.get("/health").status_code == 503


def test_health_fails_when_a_quota_lets_nothing_be_written(host):
    resource, client = pytest.importorskip("resource"), create_app(host).test_client()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert client.get("/health").status_code == 200
    logging.disable()
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        status = client.get("/health").status_code
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        logging.disable(logging.NOTSET)
    assert status == 503
