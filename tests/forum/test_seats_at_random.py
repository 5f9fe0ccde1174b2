"""Strangers, thieves, replaced players, restores and erasures, in any order.

After each step, only a seat's present holder can read or act by any door, and nobody's words have
gone but by their own act. PBP_WALKS says how many walks are taken.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest
from sqlalchemy import select

from pbp.mail.incoming.replies import receive
from pbp.service import credentials
from pbp.service.admin import backups, keys
from pbp.service.errors import Unauthorised
from pbp.service.members import erasing, mail_preferences, private_links, threads
from pbp.service.play import moves
from pbp.service.topics import authors
from pbp.store.models import Base, EntryRow, ForumPost, Thread
from pbp.worker import scheduler
from tests.forum.conftest import Watched
from tests.support.post import code_in, links_in, reply, text_of
from tests.support.site import Browserless

STEPS = 45
TITLE = "The Cells"


@dataclass(eq=False)
class Somebody:
    """All that one person has ever been given, whether or not it should still work."""

    name: str
    account: int
    browser: Browserless
    seat: int | None = None
    # The link that they go by, and whether the narrator has tied their account to their seat.
    link: str = ""
    is_tied: bool = False
    tokens: list = field(default_factory=list)
    feeds: list = field(default_factory=list)
    mails: list = field(default_factory=list)
    # What they wrote, with its entry's code or None for the forum, and the member they were then.
    words: list = field(default_factory=list)

    @property
    def address(self):
        return f"{self.name.lower()}@example.org"


class World:
    def __init__(self, host, board, smtp, folder, chance):
        self.host, self.board, self.smtp, self.folder = host, board, smtp, folder
        self.chance, self.numbers = chance, count(100)
        self.app, self.people, self.backups, self.erased = Browserless(host).app, [], [], set()
        game = Watched(host, "dice", ("Lothar", "Ada"), TITLE, private=True)
        game.watch(board.url(), tie=False, commands=True)
        self.id, self.program = game.id, Browserless(host, self.app)
        for seat, token in enumerate(game.tokens):
            self.seat(self.newcomer(), seat, token)
        for holder in self.holders:
            self.tie(holder)
        self.tick()

    @property
    def holders(self):
        return [each for each in self.people if each.seat is not None]

    @property
    def narrator(self):
        return self.visitor(next(each for each in self.people if each.seat == 0))

    def visitor(self, who):
        return credentials.identify(self.host, who.link)

    def newcomer(self):
        number = next(self.numbers)
        self.people.append(Somebody(f"P{number}", number, Browserless(self.host, self.app)))
        return self.people[-1]

    def seat(self, who, seat, token):
        who.seat, who.link = seat, token
        who.tokens.append(token)
        who.browser.get(f"/k/{token}")

    def tie(self, who):
        authors.tie(self.host, self.narrator, who.seat, who.name)
        who.is_tied = True

    def tick(self):
        """Let an hour pass. People keep their mail, and a stranger's says nothing of the game."""
        self.host.clock.advance(hours=1)
        scheduler.tick(self.host)
        mails = self.smtp.take()
        for mail in mails:
            who = next(each for each in self.people if each.address == mail["To"])
            assert who.seat is not None or TITLE not in text_of(mail) + mail["Subject"]
            who.mails += [mail] if mail["Reply-To"] and "+" in mail["Reply-To"] else []
            who.tokens += [url[-34:-2] for url in links_in(mail) if "/k/" in url]
        return mails

    def mail_to(self, who, subject):
        found = (m for m in self.tick() if m["To"] == who.address and subject in m["Subject"])
        return next(found, None)

    def sign_in(self, who):
        site = who.browser
        if "Signed in as" in site.get("/inbox").text:
            return
        site.submit(site.get("/inbox"), "Mail me a link", {"email": who.address})
        if mail := self.mail_to(who, "way back"):
            site.submit(site.get(links_in(mail)[0]), "Sign in")

    def confirm(self, who, token):
        visitor = credentials.identify(self.host, token)
        if mail_preferences.set_preferences(self.host, visitor, {"email": who.address}, ""):
            code = code_in(self.mail_to(who, "Confirm"))
            url = f"{self.program.base}/api/v1/threads/{self.id}/me/confirm"
            bearer = {"Authorization": f"Bearer {token}"}
            assert (
                self.program.client.post(url, json={"code": code}, headers=bearer).status_code
                == 200
            )

    # The steps. Each is given one of the present holders.

    def step_post(self, who):
        words = f"words{next(self.numbers)}x"
        [receipt] = moves.act(
            self.host, self.visitor(who), {"action": "post", "text": words}
        ).receipts[:1]
        who.words.append((words, receipt.entry.code, self.visitor(who).member_id))

    def step_post_on_the_forum(self, _):
        who, before = self.chance.choice(self.people), self.rolls()
        words = f"words{next(self.numbers)}x"
        self.board.post(who.name, words, "/roll d20", account=who.account)
        self.board.post(who.name, f"/roll {words}", account=who.account)
        self.tick()
        assert self.rolls()[len(before) :] == ([who.seat] if who.is_tied else [])
        who.words.append((words, None, self.visitor(who).member_id if who.is_tied else None))

    def step_give_an_address(self, who):
        self.confirm(who, who.link)
        who.feeds.append(private_links.new_feed(self.host, self.visitor(who)))
        moves.act(self.host, self.narrator, {"action": "call", "seat": who.seat or 1, "dice": "d6"})
        self.sign_in(who)

    def step_mistype_an_address(self, who):
        stranger = self.newcomer()
        mail_preferences.set_preferences(
            self.host, self.visitor(who), {"email": stranger.address}, ""
        )
        mail = self.mail_to(stranger, "Confirm")
        assert stranger.browser.get(links_in(mail)[0]).status_code == 403
        receive(self.host, reply(mail, "wrong person, stop"))
        self.sign_in(stranger)

    def step_lose_a_link_to_a_thief(self, who):
        thief = self.newcomer()
        self.seat(thief, who.seat, who.link)
        self.confirm(thief, who.link)
        self.sign_in(thief)
        thief.tokens.append(private_links.new_link(self.host, self.visitor(thief)))
        thief.feeds.append(private_links.new_feed(self.host, self.visitor(thief)))
        if self.chance.random() < 0.5:
            self.step_back_up(who)
        thief.seat, thief.link = None, ""
        self.seat(who, who.seat, private_links.replace_links(self.host, self.visitor(who)))

    def step_replace_the_player(self, who):
        unused = threads.add_seats(self.host, self.narrator, [f"Extra {next(self.numbers)}"])
        invite = threads.invite_anew(self.host, self.narrator, seat := who.seat)
        who.seat, who.is_tied = None, False
        self.seat(newcomer := self.newcomer(), seat, threads.accept(self.host, invite)[1])
        if seat == 0:
            assert who.browser.get(f"/i/{unused[0][1]}").status_code == 404
        if self.chance.random() < 0.7:
            self.tie(newcomer)

    def step_invite_the_same_player(self, who):
        invite = threads.invite_anew(self.host, self.narrator, who.seat, same_player=True)
        self.seat(who, who.seat, threads.accept(self.host, invite)[1])

    def step_add_a_seat(self, _):
        [(seat, invite)] = threads.add_seats(
            self.host, self.narrator, [f"Hero {next(self.numbers)}"]
        )
        self.seat(self.newcomer(), seat, threads.accept(self.host, invite)[1])

    def step_erase(self, _):
        """Somebody erases by every link that they have, as the seat's holder or a former one."""
        who = self.chance.choice([each for each in self.people if each.link])
        selves = [former.visitor for former in erasing.formers(self.host, who.tokens, None)]
        selves += [self.visitor(who)] if who.seat is not None else []
        for visitor in selves:
            erasing.erase(self.host, visitor)
        members = {visitor.member_id for visitor in selves}
        self.erased |= {words for words, _, member in who.words if member in members}
        # Their posts under another link, or while they were not tied, may go or stay.
        who.words = [] if selves else who.words
        who.is_tied = False

    def step_back_up(self, _):
        self.backups.append((self.folder / f"{next(self.numbers)}.zip", self.names()))
        backups.back_up(self.host, self.backups[-1][0])

    def step_restore(self, who):
        if not self.backups:
            self.step_back_up(who)
        (file, names), before = self.chance.choice(self.backups), self.names()
        backups.restore(self.host.settings, file)
        for each in self.holders:
            if before[each.seat] not in names:
                each.seat, each.is_tied = None, False
        self.host.clock.advance(days=1)
        for _ in range(2):
            self.tick()

    def step_change_a_leaked_key(self, _):
        keys.rotate_key(self.host, lost=True)

    # What must hold.

    def names(self):
        return [seat["name"] for seat in self.state(self.people_at(0).link).json["seats"]]

    def people_at(self, seat):
        return next(each for each in self.people if each.seat == seat)

    def state(self, token):
        url = f"{self.program.base}/api/v1/threads/{self.id}"
        return self.program.client.get(url, headers={"Authorization": f"Bearer {token}"})

    def rolls(self):
        with self.host.db.reading() as session:
            return session.scalars(
                select(EntryRow.seat).filter_by(kind="roll").order_by(EntryRow.serial)
            ).all()

    def check_doors(self, who):
        seats = set()
        for token in who.tokens:
            with suppress(Unauthorised):
                seats |= {*credentials.identify(self.host, token).seats}
        assert seats == {who.seat} - {None}
        if who.seat is not None:
            assert self.state(who.link).json["yours"] == [who.seat]
            return
        for page in (f"/t/{self.id}/ledger.txt", *(f"/feed/{feed}.atom" for feed in who.feeds)):
            answer = who.browser.get(page)
            assert answer.status_code != 200 or ("feed" in page and TITLE not in answer.text)
        for mail in who.mails[-2:]:
            assert receive(self.host, reply(mail, "/roll d6")).startswith("ignored")

    def check_words(self):
        with self.host.db.reading() as session:
            tables = (each for each in Base.metadata.sorted_tables if each is not Thread.__table__)
            stored = repr([session.execute(select(table)).all() for table in tables])
            here = dict(session.execute(select(EntryRow.code, EntryRow.prose)).all())
            there = repr(session.scalars(select(ForumPost.prose)).all())
        assert not [words for words in self.erased if words in stored]
        for words, code, _ in (each for who in self.people for each in who.words):
            # A restore may have taken its whole entry back.
            assert here.get(code, words) == words if code else words in there


@pytest.mark.usefixtures("restoring_by_the_clock")
@pytest.mark.parametrize("walk", range(int(os.environ.get("PBP_WALKS", 2))))
def test_only_a_seats_holder_gets_in_and_only_a_writer_erases(host, board, smtp, tmp_path, walk):
    world = World(host, board, smtp, tmp_path, chance := Random(walk))
    steps = [name for name in dir(World) if name.startswith("step_")]
    steps += ["step_post", "step_post_on_the_forum", "step_restore"]
    for name in chance.sample(steps * 3, STEPS):
        print(name)
        getattr(world, name)(chance.choice(world.holders))
        for who in world.people:
            world.check_doors(who)
        world.check_words()
