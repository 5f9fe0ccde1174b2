"""Two turns on a live django-machina forum, with nothing pasted into the check."""

import pytest

from pbp.forum.watcher import add_topic
from pbp.service.topics import authors
from pbp.worker import scheduler
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.machina import ACCOUNTS, Account, machina
from tests.support.post import confirm, text_of


@pytest.fixture
def forum(tmp_path):
    with machina(tmp_path) as base:
        yield [Account(base, name) for name in ACCOUNTS]


def test_two_turns_are_followed_and_an_edit_a_deletion_and_a_skip_are_caught(
    host, clock, smtp, forum
):
    game = Game(host, "dice")
    confirm(game, MARA)
    topic = forum[MARA].start_topic("The Cells", "The door swings shut.")
    assert add_topic(host, game.visitor(MARA), {"url": topic}).engine == "machina"
    for seat, name in enumerate(ACCOUNTS[:4]):
        authors.tie(host, game.visitor(MARA), seat, name)

    def watch(hours=1):
        clock.advance(hours=hours)
        scheduler.tick(host)
        return game.alerts

    def post(seat, words, *rolls):
        pastes = (game.paste(roll, "markdown") for roll in rolls)
        return forum[seat].reply(topic, "\n\n".join([words, *pastes]))

    game.do(MARA, "turn")
    game.do(MARA, "call", seats=[LOTHAR, ADA], dice="d20", goal="force the door")
    rolls = {seat: game.do(seat, "roll") for seat in (LOTHAR, ADA)}
    assert {(LOTHAR, "show"), (LOTHAR, "turn")} <= set(game.owed)
    lothars = post(LOTHAR, "He sets his shoulder to it.", rolls[LOTHAR])
    assert watch() == []
    assert game.owed == [(ADA, "show"), (ADA, "turn"), (BO, "turn")]
    adas = post(ADA, "She picks the lock instead.", rolls[ADA])
    post(BO, "> She picks the lock instead.\n\nBo keeps watch.")
    assert watch() == []
    assert game.owed == [(MARA, "next")]

    forum[MARA].reply(topic, "It gives. Beyond it is a stair.")
    game.do(MARA, "turn")
    assert watch() == []
    skipped, kept = game.roll(BO, "d20"), game.roll(BO, "d20")
    post(LOTHAR, "He goes up first.")
    post(ADA, "She follows.")
    post(BO, "Bo leaps the gap.", kept)
    assert watch() == [("unposted", skipped.entry.serial)]
    assert game.owed == [(BO, "show"), (MARA, "next")]

    true = game.paste(rolls[LOTHAR], "markdown")
    forum[LOTHAR].edit(
        topic, lothars, "He sets his shoulder to it.\n\n" + true.replace(": total ", ": total 1")
    )
    forum[ADA].delete(topic, adas)
    assert set(watch(hours=25)) == {
        ("altered", rolls[LOTHAR].entry.serial),
        ("removed", rolls[ADA].entry.serial),
        ("unposted", skipped.entry.serial),
    }
    watch()
    mailed = "\n".join(text_of(mail) for mail in smtp.take())
    assert mailed.count("Open the post") == 3
    assert f"post={lothars}" in mailed
    assert game.audits()
