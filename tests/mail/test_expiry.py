"""Every token in a mail works to its last second, and no longer, though nothing has swept it."""

from contextlib import nullcontext

import pytest

from pbp.mail.incoming.replies import receive
from pbp.service import credentials
from pbp.service.errors import NotFound, Unauthorised
from pbp.service.members import confirming_email, mail_preferences, signing_in
from pbp.service.timing import DAY, HOUR
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, links_in, reply


@pytest.fixture
def reminder(game, tick):
    confirm(game, LOTHAR)
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    [mail] = tick()
    return mail


@pytest.fixture
def tokens(game, reminder, tick):
    """Each mailed token, by the path of its link."""
    mail_preferences.set_preferences(game.host, game.visitor(ADA), {"email": ADDRESSES[ADA]}, "")
    signing_in.ask_to_sign_in(game.host, ADDRESSES[LOTHAR], "")
    links = [link for mail in (reminder, *tick()) for link in links_in(mail)]
    return dict(link.removesuffix("?m").split("/")[3:] for link in links)


@pytest.mark.parametrize(
    ("path", "use", "life", "refusal"),
    [
        ("k", credentials.identify, 30 * DAY, Unauthorised),
        ("unsubscribe", mail_preferences.unsubscribe, 365 * DAY, NotFound),
    ],
    ids=["link", "unsubscribe"],
)
def test_a_mailed_link_runs_out(host, clock, tokens, path, use, life, refusal):
    clock.now += life - 1
    use(host, tokens[path])
    for _ in range(2):
        clock.now += 1
        with pytest.raises(refusal, match=r"has run out|does not work any more"):
            use(host, tokens[path])


@pytest.mark.parametrize("in_time", [True, False])
def test_a_sign_in_and_a_confirmation_run_out(game, clock, tokens, in_time):
    host, sent = game.host, clock.now
    for life, use in (
        (HOUR, lambda: signing_in.sign_in(host, tokens["sign-in"])),
        (7 * DAY, lambda: confirming_email.by_link(host, tokens["confirm"], [game.visitor(ADA)])),
    ):
        clock.now = sent + life - in_time
        with nullcontext() if in_time else pytest.raises(NotFound, match="has run out"):
            assert use()


def test_a_reply_address_runs_out(game, clock, reminder):
    clock.now += 90 * DAY - 1
    assert receive(game.host, reply(reminder, "In time.")) == "done"
    clock.now += 1
    assert receive(game.host, reply(reminder, "Too late.")) == "ignored: no good reply address"
    assert [told.prose for told in game.told if told.prose] == ["In time."]


@pytest.mark.both_databases
def test_a_browser_is_signed_in_for_a_year(game, clock, tokens):
    browsers = signing_in.sign_in(game.host, tokens["sign-in"])
    clock.now += 365 * DAY - 1
    assert signing_in.signed_in_as(game.host, browsers)[1] == [game.visitor(LOTHAR)]
    clock.now += 1
    assert signing_in.signed_in_as(game.host, browsers) == (None, [])
