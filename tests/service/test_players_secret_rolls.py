"""A player's secret roll is for that player and the narrator, until one of them shows it."""

from dataclasses import replace

import pytest

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.mail.incoming.replies import receive
from pbp.receipts.audit import Fault
from pbp.service.members import threads
from pbp.service.play.sitting import sit
from pbp.store.models import HiddenRoll
from pbp.table import Forbidden, Move, Refusal
from pbp.table.actions.secret_rolls import Hidden, Shown
from pbp.table.rules import NoChance
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.post import ADDRESSES, confirm, delivered, reply, text_of
from tests.support.site import Browserless

SPELLED = "1d20+77"


@pytest.fixture
def game(host):
    game = Game(host, "dice")
    game.say(ADA, "/sheet Stealth +77, Perception +4")
    game.say(LOTHAR, "/sheet Perception -1")
    return game


def hide(game, seat=ADA, words="Stealth"):
    return game.say(seat, f"/hide {words}").receipts[0].entry.serial


def read_by(game, seat, serial):
    with game.view(seat) as view:
        return view.hidden_results([serial]).get(serial)


def test_only_its_maker_and_the_narrator_find_it_on_any_page(game):
    serial = hide(game)
    assert game.told[-1].entry.line == f"Hidden {serial}: Ada rolled in secret"
    for seat, path, is_told in [
        *((seat, "", seat in (ADA, MARA)) for seat in (MARA, ADA, BO)),
        *((BO, path, False) for path in ("?hidden=99", "/history", "/luck")),
        (ADA, "/archive.html", False),
    ]:
        assert (SPELLED in Browserless(game.host).enter(game, seat, path).text) == is_told


def test_it_uses_the_players_seal_and_settles_nothing(game):
    game.say(MARA, "/turn\n/call Ada Stealth vs 10")
    owed, seals = game.owed, [game.secret(MARA), game.secret(ADA)]
    serial = hide(game)
    assert "call" not in read_by(game, ADA, serial)
    assert game.owed == owed
    assert [game.secret(MARA) == seals[0], game.secret(ADA) == seals[1]] == [True, False]


@pytest.mark.both_databases
@pytest.mark.parametrize("shower", [ADA, MARA])
def test_it_is_proved_however_the_game_has_changed(game, shower):
    serial = hide(game)
    result = read_by(game, ADA, serial).partition(": ")[2]
    game.say(ADA, "/rename Eve\n/sheet Stealth +1")
    game.say(MARA, "/call Eve d20\n/options calls only")
    with pytest.raises(Forbidden):
        game.say(BO, f"/show {serial}")
    [shown] = game.say(shower, f"/show {serial}").receipts
    assert result in shown.entry.line
    ledger = LedgerFile([each.receipt for each in game.told], {})
    assert [f.verdict for f in check(game.paste(shown), ledger, now=0).findings] == ["genuine"]
    assert game.audits()


def test_the_audit_refuses_a_roll_shown_by_another_player(game):
    serial = hide(game)
    with sit(game.host, game.id) as sitting:
        kept = sitting.session.get(HiddenRoll, (game.id, serial))
        facts = {"secret": kept.secret, "nonce": kept.nonce}
        sitting.play(Move(Shown(of=serial, **kept.roll), BO), facts=facts)
    with pytest.raises(Fault, match="another seat's"):
        game.audits()


def test_a_player_needs_todays_rules_and_leave_to_draw_uncalled(game):
    with game.view() as view, pytest.raises(Forbidden):
        view.rules.at(2).play(replace(view.table, rules=2), Move(Hidden(), ADA), 0, NoChance())
    game.say(MARA, "/options calls only")
    with pytest.raises(Refusal, match="calls every test"):
        hide(game)


@pytest.mark.parametrize("same_player", [True, False])
def test_it_does_not_pass_to_the_seats_next_holder(game, same_player):
    serial = hide(game)
    invite = threads.invite_anew(game.host, game.visitor(MARA), ADA, same_player=same_player)
    game.tokens[ADA] = threads.accept(game.host, invite)[1]
    assert read_by(game, MARA, serial)
    assert bool(read_by(game, ADA, serial)) == same_player
    if not same_player:
        with pytest.raises(Forbidden):
            game.say(ADA, f"/show {serial}")


@pytest.mark.parametrize("by_email", [True, False])
def test_by_mail_the_result_reaches_two_people(host, by_email):
    game = Game(host, "dice", by_email=by_email)
    for seat in (MARA, ADA, BO):
        confirm(game, seat)
    game.say(MARA, "/call Ada d6")
    mail = next(each for each in delivered(host) if each["To"] == ADDRESSES[ADA])
    receive(host, reply(mail, "/hide d20+77", quote=False))
    told = [each["To"] for each in delivered(host) if SPELLED in text_of(each)]
    assert sorted(told) == [ADDRESSES[ADA], ADDRESSES[MARA]]


def test_the_api_answers_with_the_result_beside_the_block(game):
    answer = (
        Browserless(game.host)
        .client.post(
            f"/api/v1/threads/{game.id}/actions",
            json={"action": "hide", "dice": "Stealth"},
            headers={"Authorization": f"Bearer {game.tokens[ADA]}"},
        )
        .json
    )
    assert SPELLED in str(answer.pop("secrets"))
    assert SPELLED not in str(answer)


@pytest.mark.parametrize(
    ("button", "typed"), [("Roll in secret", {"dice": "Stealth"}), ("Stealth, in secret", {})]
)
def test_the_form_for_a_roll_makes_a_secret_one(game, button, typed):
    site = Browserless(game.host)
    page = site.submit(site.enter(game, ADA), button, typed)
    assert (game.kinds[-1], SPELLED in page.text) == ("hidden", True)
    site.submit(page, "Show roll", {"_sure": "true"})
    assert game.kinds[-1] == "shown"


@pytest.mark.parametrize("words", ["Perception for everyone vs 12", "perception vs 12, per tutti"])
def test_the_narrator_rolls_each_players_own_number(game, words):
    serial = hide(game, MARA, words)
    rows = read_by(game, MARA, serial).split("\n")[1:]
    for row, name, bonus in zip(rows, ("Lothar", "Ada", "Bo"), ("-1", "+4", ""), strict=True):
        assert row.startswith(f"“{name}, Perception”")
        assert row.endswith(f"on 1d20{bonus}, needing 12 or more")
    assert read_by(game, ADA, serial) is None
    with pytest.raises(Forbidden):
        hide(game, ADA, words)
    game.say(MARA, f"/show {serial}")
    assert game.audits()


def test_the_desk_rolls_for_a_table_of_twelve(host):
    game = Game(host, "dice", [f"Player number {n}" for n in range(12)])
    game.say(1, "/sheet Perception +3")
    site = Browserless(host)
    desk = site.enter(game, MARA, "/desk?tool=table.hide")
    site.submit(desk, "Roll in secret", {"dice": "Perception vs 15", "everyone": "true"})
    assert read_by(game, MARA, game.told[-1].entry.serial).count("\n") == 12
