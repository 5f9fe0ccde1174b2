import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from pbp.settings import Settings, SetupError
from tests.receipts.vectors import LEDGER, VECTORS
from tests.support import programs
from tests.support.game import LOTHAR, MARA
from tests.support.post import confirm, reply
from tests.support.programs import PBP, environment, free_port, running
from tests.support.wire import act, serving

KEY = VECTORS["public_key"]


def fetch(url):
    with build_opener(HTTPCookieProcessor(CookieJar()), ProxyHandler({})).open(url) as page:
        return page.read().decode()


def test_verify_asks_this_installation_a_key_or_a_server(pbp, game):
    roll, opening = game.roll(), game.told[0].receipt
    post = game.paste(roll)
    with serving(game.host) as served:
        for trust in ([], ["--key", opening.text], ["--server", served.settings.base]):
            assert pbp("verify", "-", *trust, stdin=post)[0] == 0
            code, output = pbp("verify", "-", *trust, stdin=post.replace("Lothar", "Ada"))
            assert (code, output.splitlines()[0]) == (1, "Roll 4 was changed.")


def test_verify_complete_fails_on_a_left_out_draw(pbp, game):
    post = [game.paste(game.roll()) for _ in range(2)][1]
    code, output = pbp("verify", "-", "--thread", game.id, "--complete", "--json", stdin=post)
    assert (code, json.loads(output)["missing"]) == (1, [4])


@pytest.mark.parametrize(
    "words", [["verify", "-"], ["verify", "-", "--key", "abc"], ["audit", "nothing"]]
)
def test_misuse_exits_2(pbp, words):
    assert pbp(*words, stdin=LEDGER[2])[0] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_audit_names_the_first_entry_that_fails(pbp, tmp_path, encoding):
    file = tmp_path / "ledger"
    file.write_text("\r\n".join(LEDGER), encoding)
    assert pbp("audit", file, "--key", KEY)[0] == 0
    assert pbp("audit", file, "--key", "0" * 64)[0] == 1
    file.write_text("\n".join(VECTORS["refused"]["the signature fails at 2"]), encoding)
    assert pbp("audit", file, "--key", KEY) == (1, "Entry 2 fails: the signature fails.\n")


def test_a_long_ledger_gets_the_same_audit_from_two_processes(pbp, game, tmp_path):
    game.draw()
    file, lines, padding = tmp_path / "ledger", game.ledger.split(), ["#" * 1000] * 1100
    file.write_text("\n".join(lines + padding))
    assert pbp("audit", file)[0] == 0
    lines[2] = lines[2][:-8] + "00000000"
    for rest in (lines[3:], lines[4:]):
        file.write_text("\n".join(lines[:3] + rest + padding))
        assert pbp("audit", file)[1].strip() == "Entry 2 fails: the signature fails."


def test_backup_restore_and_a_fork_found_in_posts(pbp, game, tmp_path):
    assert pbp("backup", tmp_path / "backup.zip")[0] == 0
    (tmp_path / "posts").write_text(game.paste(game.roll()))
    assert pbp("restore", tmp_path / "backup.zip")[0] == 0
    (tmp_path / "ledger").write_text(game.ledger)
    code, output = pbp("audit", tmp_path / "ledger", tmp_path / "posts")
    assert (code, "Fork at entry 4" in output, "restore is on record at 4" in output) == (
        1,
        True,
        True,
    )


def test_the_operators_commands(pbp, game, tmp_path):
    away, file = tmp_path / "away", tmp_path / "move.json"
    key = pbp("doctor", instance=away, base_url="")[1].partition("key: ")[2][:64]
    for words in (
        ["rotate-key"],
        ["take-down", game.id],
        ["take-down", game.id, "--undo"],
        ["rebuild"],
        ["move-out", game.id, file, "--to", "https://away.example", "--key", key],
    ):
        assert pbp(*words)[0] == 0
    assert f"/t/{game.id}" in pbp("move-in", file, instance=away)[1]


def test_odds_are_a_table(pbp):
    assert pbp("odds", 4, 4, "--exact")[1].splitlines()[3].split() == [
        "2",
        "11/14",
        "0",
        "3/14",
        "4/7",
        "3/14",
    ]


def test_tick_sends_and_mail_in_takes_the_reply(pbp, game, smtp):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    assert pbp("tick", "--now", "2031-07-14T12:00Z", smtp_url=smtp.url) == (0, "Sent 1.\n")
    assert pbp("mail-in", stdin=reply(smtp.take()[0], "/pass")) == (0, "done\n")
    assert game.kinds[-1] == "pass"


def test_doctor_tries_everything_and_gives_a_fix(pbp, host, smtp):
    with serving(host) as served, programs.dovecot() as (imap, _, _):
        good = {"base_url": served.settings.base, "smtp_url": smtp.url, "imap_url": imap}
        assert pbp("doctor", **good)[0] == 0
        dead = f"127.0.0.1:{free_port()}"
        bad = {"base_url": f"http://{dead}", "smtp_url": f"smtp://{dead}"}
        code, output = pbp("doctor", imap_url=imap.replace("secret", "wrong"), **bad)
    assert (code, output.count("FIX")) == (1, 3)
    assert "b'" not in output


def test_settings_come_from_the_file_and_the_environment_wins(tmp_path):
    (tmp_path / "config.toml").write_text('proxies = 1\nbase_url = "https://a.example"')
    given = {
        "PBP_INSTANCE": str(tmp_path),
        "PBP_BASE_URL": "https://b.example",
        "PBP_RATE_LIMITS": "off",
    }
    loaded = Settings.load(given)
    assert (loaded.proxies, loaded.base, loaded.rate_limits) == (1, "https://b.example", False)
    with pytest.raises(SetupError, match="PBP_SMTP_URL must be"):
        Settings.load(given | {"PBP_SMTP_URL": "mail.example"})
    with pytest.raises(SetupError, match="PBP_IMAP_URL must be plain ASCII"):
        Settings.load(given | {"PBP_IMAP_URL": "imaps://me:caf%C3%A9@mail.example"})
    (tmp_path / "config.toml").write_text("proxies = 1", "utf-16")
    with pytest.raises(SetupError, match="Save it again, as UTF-8"):
        Settings.load(given)


def test_the_demo_serves_its_links_logs_none_and_stops_on_sigterm():
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running([*PBP, "demo", "--port", "0"], **piped) as demo:
        narrator, player = (demo.stdout.readline().split()[1] for _ in range(2))
        assert "Waiting for" in fetch(narrator)
        assert "Ines, your move" in fetch(player)
        demo.send_signal(signal.SIGTERM)
        assert (demo.communicate()[1], demo.returncode) == ("", 0)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_several_web_processes_and_a_worker_share_postgresql(game, settings, smtp, clock):
    clock.set("2020-01-06T12:00")
    confirm(game, LOTHAR)
    port, env = free_port(), environment(replace(settings, smtp_url=smtp.url))
    web = [
        sys.executable,
        "-m",
        "gunicorn",
        "-w",
        "3",
        "-b",
        f"127.0.0.1:{port}",
        "pbp.web:create_app()",
    ]
    with running(web, env=env), running([*PBP, "worker"], env=env), ThreadPoolExecutor(6) as pool:
        programs.wait_until(lambda: fetch(f"http://127.0.0.1:{port}/health"))
        list(pool.map(lambda n: act(port, game, n % 4, action="roll", dice="d6"), range(60)))
        act(port, game, MARA, action="turn")
        programs.wait_until(lambda: any(b"take turn 1" in raw for raw in smtp.raw))
    reminders = sum(b"take turn 1" in raw for raw in smtp.raw)
    assert (game.kinds.count("roll"), reminders) == (60, 1)
    assert game.audits()


def test_doctor_names_a_recipe_that_is_not_offered(pbp, settings):
    (settings.instance / "recipes").mkdir(parents=True)
    (settings.instance / "recipes" / "mine.toml").write_text('id = "mine"')
    status, said = pbp("doctor")
    assert status == 1
    assert "mine.toml is not offered. Line 1 of the recipe" in said
