"""A game that is played by email is never sent to a forum that it does not have."""

import re
from functools import partial

import pytest

from pbp.mail.incoming.replies import receive
from pbp.service.members import nudges
from pbp.table import Refusal
from tests.support import busy
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import confirm, delivered, reply, text_of
from tests.support.site import Browserless, shown

# The narrator may still choose to have blocks written for a kind of forum.
KINDS_OF_FORUM = r"A \w+ forum|A forum that takes HTML"


def of_a_forum(texts):
    rows = re.sub(KINDS_OF_FORUM, "", "\n".join(texts)).splitlines()
    return {row.strip() for row in rows if "forum" in row.lower()}


@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_page_speaks_of_a_forum(host, stage, monkeypatch):
    monkeypatch.setattr(busy, "Game", partial(Game, by_email=True))
    game, site = stage(host), Browserless(host)
    drawn = [each.entry for each in game.told if each.is_draw][-1]
    paths = [(seat, path) for seat, path in busy.pages(game) if path != "/forum"]
    paths += [(MARA, f"?new={drawn.serial}&to={drawn.serial + 1}"), (MARA, "/archive.html")]
    pages = [site.enter(game, seat, path) for seat, path in paths]
    pages.append(site.get(f"/r/{drawn.code}"))
    assert {page.status_code for page in pages} == {200}
    assert not of_a_forum(shown(page.text) for page in pages)


def test_no_mail_or_refusal_speaks_of_a_forum(host):
    game = Game(host, by_email=True)
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    receive(host, reply(delivered(host)[-1], "/help"))
    with pytest.raises(Refusal, match="gets no mail") as refused:
        nudges.nudge(host, game.visitor(MARA), ADA)
    texts = [text_of(mail) for mail in delivered(host)]
    assert "/posted" in texts[-1]
    assert not of_a_forum([*texts, str(refused.value)])
