"""The page to which an answer links, and the words that are kept for it."""

from contextlib import closing

import pytest
from sqlalchemy import select

from pbp.service.admin import backups
from pbp.service.errors import NotFound
from pbp.service.host import open_host
from pbp.service.members import erasing
from pbp.service.play import mended_posts
from pbp.service.play.request_envelope import Envelope
from pbp.store.models import MailText
from pbp.worker.expired_rows import sweep
from tests.support.game import ADA, BASE, LOTHAR, MARA
from tests.support.post import confirm, links_in, text_of
from tests.support.site import Browserless, error_on


@pytest.fixture
def site(host):
    return Browserless(host)


def kept(host):
    with host.db.reading() as session:
        return " ".join(row.text + row.left_out for row in session.scalars(select(MailText)))


@pytest.mark.both_databases
def test_the_answer_shows_the_post_and_its_link_mends_it_in_the_open(turn, site):
    turn.send("He wiats.\n\nSent from my iPhone", quote=True)
    answer = turn.answer()
    assert "| He wiats.\n" in text_of(answer)
    page = site.get(next(link for link in links_in(answer) if "mend=" in link).removeprefix(BASE))
    assert "Sent from my iPhone" in page.text
    site.submit(page, "Mend it", {"text": "He waits."})
    first, mend = turn.made
    assert (first.prose, first.mended, mend.prose) == ("He wiats.", True, "He waits.")
    line = f"Lothar mended the post in entry {first.entry.serial}"
    history = site.get(f"/t/{turn.game.id}/history").text
    assert line in history
    assert "It was mended later" in history
    assert line in site.get(f"/t/{turn.game.id}/archive.html").text
    assert turn.game.audits()


@pytest.mark.both_databases
def test_a_held_mail_is_sent_from_the_page_once(turn, site):
    turn.send("He waits.\n/rol 1d6")
    page = site.get(turn.link_to_mend().removeprefix(BASE))
    assert "/rol 1d6" in page.text
    for dice in ("1d6", "1d6", "1d8"):
        site.submit(page, "Send it", {"text": f"He waits.\n/roll {dice}"})
    assert (turn.actions, turn.post) == (["1d6", "post"], "He waits.")


def test_a_footer_is_asked_about_only_until_a_mail_has_been_sent_without_it(turn, site):
    below = f"\n\n{text_of(turn.mail)}\nAcme Limited is registered in Utopia."
    turn.send(f"He waits.{below}")
    assert turn.made == []
    site.submit(site.get(turn.link_to_mend().removeprefix(BASE)), "Send it")
    turn.send(f"He runs.{below}")
    assert turn.post == "He runs."


def test_a_mend_can_take_the_turn_that_was_kept(turn, site):
    turn.send("Look.\n\nFrom: Eve <eve@example.net>\nTo: Bob\nSubject: Hi\n\nIt is open.")
    page = site.get(turn.link_to_mend().removeprefix(BASE))
    assert turn.is_owed
    site.submit(page, "Mend it, and take my turn", {"text": "Look. It is open."})
    assert not turn.is_owed


@pytest.mark.parametrize(
    ("text", "cause"),
    [("He ran.\n/roll d6", "runs no command"), ("", "needs some words"), ("He waits.", "Nothing")],
)
def test_a_mend_is_only_new_words(turn, site, text, cause):
    turn.send("He waits.")
    page = site.get(turn.link_to_mend().removeprefix(BASE))
    assert cause in error_on(site.submit(page, "Mend it", {"text": text}))
    assert turn.actions == ["post"]


@pytest.mark.parametrize("seat", [ADA, MARA])
def test_nobody_else_sees_or_mends_a_mail(turn, site, seat):
    turn.send("A secret.\n/rol")
    reply = turn.link_to_mend().rpartition("=")[2]
    assert "A secret." not in site.enter(turn.game, seat, f"/mend?reply={reply}").text
    with pytest.raises(NotFound):
        mended_posts.send(turn.game.host, turn.game.visitor(seat), reply, Envelope(text="Mine."))


def test_no_token_is_kept(turn, host):
    link = links_in(turn.mail)[-2]
    turn.send(f"See {link} or {turn.mail['Reply-To']}\n/rol")
    assert "See" in kept(host)
    assert link[-22:-2] not in kept(host)
    assert turn.mail["Reply-To"][4:24] not in kept(host)


def test_erasing_takes_a_persons_words_out_of_all_kept_mail(turn, host, tick):
    confirm(turn.game, ADA)
    turn.send("Xyzzy.")
    turn.send("Xyzzy again.\n/rol")
    tick()
    assert "xyzzy" in kept(host)
    erasing.erase(host, turn.game.visitor(LOTHAR))
    assert "xyzzy" not in kept(host).lower()


def test_kept_words_are_swept_after_ninety_days(turn, host, clock):
    turn.send("He waits.")
    for days, is_kept in ((90, True), (1, False)):
        clock.advance(days=days)
        sweep(host)
        assert bool(kept(host)) == is_kept


def test_a_post_that_a_restore_took_away_can_be_sent_again(turn, host, tmp_path, clock):
    backups.back_up(host, tmp_path / "backup.zip")
    turn.send("He waits.")
    visitor = turn.game.visitor(LOTHAR)
    host.close()
    backups.restore(host.settings, tmp_path / "backup.zip")
    with closing(open_host(host.settings, clock)) as restored, restored.db.reading() as session:
        found = mended_posts.find(session, visitor)
        assert (found.is_unsent, found.text) == (True, "He waits.")
