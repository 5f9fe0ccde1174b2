"""Real mail from public test sets, which is not part of this repository. See docs/mail.md."""

import os
from pathlib import Path

import pytest

from pbp.mail.incoming import mail_kinds
from pbp.mail.incoming.replies import receive
from pbp.mail.incoming.text.body_lines import body
from pbp.mail.incoming.text.earlier_mail import EarlierMails
from pbp.mail.incoming.text.new_text import read_reply
from tests.support.post import links_in, text_of

FOLDER = Path(os.environ.get("PBP_MAIL_SAMPLES", Path(__file__).parents[3] / "shared/samples/mail"))
REPLIES = FOLDER.parent / "replies"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the outside samples are not here")


def read(*patterns):
    files = [file for pattern in patterns for file in FOLDER.glob(pattern)]
    assert files
    return {file.name: mail_kinds.read(file.read_bytes()) for file in files}


def new_text(message):
    return read_reply(body(message), EarlierMails()).text


def test_a_persons_new_text_is_found_in_every_mail_programs_reply():
    for name, mail in read("talon-*").items():
        text = new_text(mail.message)
        assert (mail.kind, text[:5]) == ("person", "Hello"), name
        assert "Hi" not in text.split(), name
        assert "wrote" not in text, name


def test_machines_are_known():
    assert {mail.kind for mail in read("sisimai-rfc3834-*", "mikel-report_422*").values()} == {
        "automatic"
    }
    for name, mail in read("sisimai-lhost-*", "sisimai-rfc3464-*", "mikel-report_530*").items():
        assert mail.kind != "person", name


def test_legacy_character_sets_are_read_without_damage():
    for name, mail in read("mikel-japanese*", "mikel-ks*", "sisimai-is-not*").items():
        text = new_text(mail.message)
        assert (mail.kind, text.isascii(), "\ufffd" in text) == ("person", False, False), name


POSTS = {
    **dict.fromkeys(
        (
            *("rewrapped-quote", "mark-stripped", "reply-address-in-header", "company-banner"),
            *("three-line-wrote", "phone-signature", "follow-up-to-own-mail", "slash-sign-off"),
            "wrapped-command",
        ),
        "He waits.",
    ),
    "dialogue-above-quote": 'Lothar: "Meet me at 10:30."\nOOC: back on Monday',
    "picture-in-the-middle": "He waits.\nThen he jumps.",
    "own-blockquote": "The door reads:\n> Keep out\nHe knocks.",
    "hint-copied-with-bullet": "",
    "no-space": "",
    "x-envelope-to": "Ada wades in up to her waist.",
    "html-details": (
        "Ada wades in up to her waist.\n\nIt is cold.\n\nA map\nRolls\nShe reaches the bank."
    ),
}
# What the answer says, if there is one.
NO_MOVES = {
    "story-letter": "They know.",
    "text-below-unmarked-quote": "He waits.",
    "gmail-reaction": "A reaction is no post",
    "away-notice-swedish": "",
    "reply-to-from-address": "send it again",
}


def send(turn, name):
    if not REPLIES.is_dir():
        pytest.skip("the made-up replies are not here")
    raw = (REPLIES / f"{name}.eml").read_text(encoding="utf-8")
    private, unsubscribe = links_in(turn.mail)[-2:]
    raw = raw.replace("PRIVATE_LINK", private).replace("UNSUBSCRIBE_LINK", unsubscribe)
    raw = raw.replace("REPLY_ADDRESS", turn.mail["Reply-To"]).replace("MESSAGE_ID", "<1@a.example>")
    receive(turn.game.host, raw.encode())


@pytest.mark.parametrize("name", POSTS)
def test_a_made_up_reply_rolls_once_and_posts_its_own_text(turn, name):
    send(turn, name)
    [roll] = [told.entry for told in turn.made if told.is_draw]
    assert len(roll.facts["pools"]) == (2 if name == "wrapped-command" else 1)
    assert turn.post == POSTS[name]


def test_the_cells_of_a_made_up_table_stay_apart(turn):
    send(turn, "html-table")
    assert turn.post.endswith("Item | Count\nRope | 2\n> Still waters run deep.")


@pytest.mark.parametrize("name", NO_MOVES)
def test_a_made_up_reply_that_is_no_clear_move_keeps_the_turn(turn, tick, name):
    send(turn, name)
    answers = [text_of(mail) for mail in tick()]
    assert (turn.made, turn.is_owed, len(answers)) == ([], True, bool(NO_MOVES[name]))
    assert NO_MOVES[name] in "".join(answers)
