"""What erasing takes, what a restore brings back, and what a leaked backup is good for."""

import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from pbp.mail.incoming.replies import receive
from pbp.service import credentials
from pbp.service.admin import backups, keys, moving_hosts
from pbp.service.errors import NotFound
from pbp.service.host import current_key
from pbp.service.members import erasing, mail_preferences, threads
from pbp.service.topics import authors, forum_accounts, registry
from pbp.service.topics.forum_accounts import NewAccount
from pbp.store.models import Base, ForumAccountRow, ForumPost, MailFault, Thread
from pbp.table import Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.post import code_in, confirm, reply
from tests.support.site import Browserless

FATES = {each: each.fates for each in Base.__subclasses__()}

pytestmark = pytest.mark.usefixtures("restoring_by_the_clock")


@pytest.fixture
def game(unwatched, board):
    unwatched.topic = unwatched.watch(board.url(), commands=True)
    unwatched.later()
    return unwatched


@pytest.fixture
def backup(host, tmp_path):
    def made(name="backup"):
        backups.back_up(host, tmp_path / f"{name}.zip")
        return tmp_path / f"{name}.zip"

    return made


def holding(host, *words):
    """The columns that hold any of these words."""
    with host.db.reading() as session:
        return {
            str(column)
            for table in Base.metadata.sorted_tables
            for column in table.columns
            if any(word in repr(session.scalars(select(column)).all()).lower() for word in words)
        }


def declared_words():
    return {
        f"{m.__tablename__}.{name}" for m, fates in FATES.items() for name in fates.words.split()
    }


def ties(game):
    with game.host.db.reading() as session:
        return authors.names_of(session, game.id)


def test_every_column_is_declared_once_as_words_story_or_kept():
    declared = [
        f"{model.__tablename__}.{name}"
        for model, fates in FATES.items()
        for name in f"{fates.words} {fates.story} {fates.kept}".split()
    ]
    columns = [str(column) for table in Base.metadata.sorted_tables for column in table.columns]
    assert sorted(declared) == sorted(columns)


def say_xyzzy_everywhere(game, board, smtp):
    """Lothar, who is Alice on the forum, leaves the word wherever people's words are kept."""
    host, lothar = game.host, game.visitor(LOTHAR)
    confirm(game, LOTHAR, "xyzzy@example.org")
    game.do(LOTHAR, "post", text="Xyzzy, here.", link="https://board.example/xyzzy")
    game.do(MARA, "turn")
    post = board.post("Alice", "The first xyzzy of the story.")
    ran = board.post("Alice", "/roll d6", "/help xyzzy")
    board.post("Alice", "/roll xyzzy")
    board.post("Bob", "Somebody answers.")
    game.later()
    [*_, mail] = [mail for mail in smtp.take() if mail["To"] == "xyzzy@example.org"]
    receive(host, reply(mail, "/draw xyzzy"))
    post.body = "<p>Another tale altogether, with xyzzy in it twice: xyzzy.</p>"
    ran.body = "<p>/roll d20+9</p>"
    game.later()
    mail_preferences.set_preferences(host, lothar, {"email": "xyzzy@elsewhere.example.org"}, "")
    with host.db.writing() as session:
        session.add(MailFault(addressee=lothar.member_id, reason="450 xyzzy", time=host.now))


@pytest.mark.parametrize("then", ["nothing", "restored", "moved"])
@pytest.mark.both_databases
def test_erased_words_are_in_no_column_backup_or_move_file(
    game, board, smtp, backup, tmp_path, then
):
    say_xyzzy_everywhere(game, board, smtp)
    host, before = game.host, holding(game.host, "xyzzy", "alice")
    assert before <= declared_words()
    assert before >= {"orders.text", "forum_replies.remark", "alerts.before", "mail_texts.text"}
    file = backup()
    erasing.erase(host, game.visitor(LOTHAR))
    if then == "restored":
        backups.restore(host.settings, file)
        game.later()
    assert holding(host, "xyzzy", "alice") == set()
    assert holding(host, "somebody answers") >= {"forum_posts.prose"}
    if then == "moved":
        moving_hosts.move_out(
            host, game.id, bytes(32), "https://new.example", tmp_path / "move.json"
        )
        assert "xyzzy" not in (tmp_path / "move.json").read_text().lower()


def test_a_post_that_is_newer_than_the_backup_stays_erased(game, board, backup):
    file = backup()
    board.post("Alice", "Xyzzy.")
    game.later()
    erasing.erase(game.host, game.visitor(LOTHAR))
    backups.restore(game.host.settings, file)
    game.later()
    assert holding(game.host, "xyzzy") == set()


@pytest.mark.both_databases
def test_undoing_a_restore_brings_back_no_erased_words_and_gives_nobody_anothers_seat(
    game, board, backup
):
    host, early = game.host, backup("early")
    game.say(LOTHAR, "Xyzzy.")
    board.post("Alice", "Xyzzy there.")
    game.later()
    threads.add_seats(host, game.visitor(MARA), ["Zed"])
    late = backup("late")
    backups.restore(host.settings, early)
    erasing.erase(host, game.visitor(LOTHAR))
    [(_, invite)] = threads.add_seats(host, game.visitor(MARA), ["Yan"])
    yan = threads.accept(host, invite)[1]
    backups.restore(host.settings, late)
    assert (game.table.name(4), holding(host, "xyzzy")) == ("Zed", set())
    assert Browserless(host).get(f"/k/{yan}").status_code == 401
    threads.accept(host, threads.invite_anew(host, game.visitor(MARA), 4))


@pytest.mark.both_databases
def test_a_restore_keeps_topics_passwords_and_ties_as_they_were(game, board, backup):
    host, mara = game.host, game.visitor(MARA)
    forum_accounts.save(host, mara, game.topic.id, NewAccount(name="Dicebot", secret="old"))
    file = backup()
    board.post("Gwen", "Chapter two.", tale=2)
    second = game.watch(board.url(2), tie=False)
    forum_accounts.save(host, mara, second.id, NewAccount(name="Dicebot", secret="new"))
    registry.remove(host, mara, game.topic.id)
    authors.tie(host, mara, ADA, "Passer")
    backups.restore(host.settings, file)
    board.asked()
    game.later()
    assert {path.partition("?")[0] for path, _ in board.asked()} - {"/door"} == {"/tale/2"}
    assert ties(game)[ADA] == "Passer"
    with host.db.reading() as session:
        [account] = session.scalars(select(ForumAccountRow))
        assert forum_accounts.decrypted(host, account, account.secret) == "new"


def test_a_game_whose_topic_was_stopped_waits_for_no_post_after_a_restore(game, backup):
    file = backup()
    registry.remove(game.host, game.visitor(MARA), game.topic.id)
    backups.restore(game.host.settings, file)
    assert not game.table.watched_everywhere


@pytest.mark.parametrize("seat", [LOTHAR, MARA])
@pytest.mark.parametrize(("whom", "rolls"), [("new", 0), ("same", 1)])
@pytest.mark.both_databases
def test_handing_a_seat_over_unties_its_forum_account(game, board, seat, whom, rolls):
    site, name = Browserless(game.host), ties(game)[seat]
    typed = {"seat": str(seat), "for": whom, "_sure": "true"}
    page = site.submit(site.enter(game, MARA, "/table"), "Make a new invite", typed)
    assert (MARA in ties(game), page.status_code) == (True, 200)
    game.tokens[seat] = threads.accept(game.host, page.text.partition("/i/")[2][:32])[1]
    board.post(name, "/roll d20")
    game.later()
    assert game.kinds.count("roll") == rolls


def test_a_replaced_player_erases_their_forum_posts_and_a_newcomer_does_not(game, board):
    board.post("Alice", "Xyzzy.", game.html(game.roll()))
    game.later()
    host, old = game.host, game.tokens[LOTHAR]
    game.tokens[LOTHAR] = threads.accept(host, threads.invite_anew(host, game.visitor(MARA), 1))[1]
    erasing.erase(host, game.visitor(LOTHAR))
    assert holding(host, "xyzzy")
    [former] = erasing.formers(host, [old], None)
    erasing.erase(host, former.visitor)
    assert (former.posts, holding(host, "xyzzy")) == (1, set())


@pytest.mark.both_databases
def test_an_old_accounts_id_erases_nobody_elses_post_who_has_that_id(game, board):
    host, old = game.host, game.tokens[LOTHAR]
    board.post("Alice", "Hers.")
    game.later()
    threads.invite_anew(host, game.visitor(MARA), LOTHAR)
    with host.db.writing() as session:
        # As on another site, where the same number is another person's.
        place = {"thread_id": game.id, "topic_id": game.topic.id, "post": "x"}
        session.add(ForumPost(**place, author="Zoe", account="2", url="", prose="Xyzzy."))
    erasing.erase(host, erasing.formers(host, [old], None)[0].visitor)
    assert (holding(host, "hers."), holding(host, "xyzzy")) == (set(), {"forum_posts.prose"})


@pytest.mark.both_databases
def test_a_backup_holds_no_unopened_seal_or_code_and_a_secret_roll_still_shows(
    game, smtp, backup, tmp_path
):
    hidden = game.do(MARA, "hide", dice="d20").entry.serial
    mail_preferences.set_preferences(game.host, game.visitor(BO), {"email": "bo@example.org"}, "")
    game.later()
    [code] = [code_in(mail) for mail in smtp.take() if mail["To"] == "bo@example.org"]
    secrets = [game.secret(seat) for seat in range(4)]
    secrets.append(credentials.digest(f"{game.visitor(BO).member_id} {code}"))
    with ZipFile(file := backup()) as archive:
        assert not [secret for secret in secrets if secret in archive.read("pbp.sqlite")]
        with closing(sqlite3.connect(archive.extract("pbp.sqlite", tmp_path))) as copy:
            assert copy.execute("SELECT secrets FROM threads").fetchall() == [(b"",)]
    backups.restore(game.host.settings, file)
    assert game.do(MARA, "show", of=hidden).entry.kind == "shown"
    game.roll()
    assert game.audits()


@pytest.mark.both_databases
def test_a_game_with_no_secrets_draws_nothing(game):
    with game.host.db.writing() as session:
        session.get_one(Thread, game.id).secrets = b""
    with pytest.raises(Refusal, match="must use pbp restore"):
        game.roll()


@pytest.mark.parametrize("restored", [False, True])
@pytest.mark.both_databases
def test_after_a_leak_no_secret_of_the_backup_is_good_for_anything(game, backup, restored):
    host, mara, site = game.host, game.visitor(MARA), Browserless(game.host)
    forum_accounts.save(host, mara, game.topic.id, NewAccount(name="Dicebot", secret="old"))
    with host.db.writing() as session:
        session.get_one(Thread, game.id).webhook = "https://chat.example/xyzzy"
    invite, file = threads.invite_anew(host, mara, BO), backup()
    site.enter(game, LOTHAR)
    keys.rotate_key(host, lost=True)
    if restored:
        backups.restore(host.settings, file)
    with ZipFile(file) as archive, host.db.reading() as session:
        leaked = {archive.read(name) for name in archive.namelist()}
        in_use = [host.keyring.path(current_key(session)), *host.keyring.folder.glob("*.secret")]
        assert (len(in_use), leaked & {path.read_bytes() for path in in_use}) == (3, set())
        assert session.scalars(select(ForumAccountRow.fault)).all() == ["key"]
    with pytest.raises(NotFound):
        threads.accept(host, invite)
    assert holding(host, "xyzzy") == set()
    assert site.get(f"/t/{game.id}/you").status_code == 401
    assert site.enter(game, LOTHAR, "/you").status_code == 200
