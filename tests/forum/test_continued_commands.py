"""A command that takes a list is read whole over several lines, wherever it is typed."""

import pytest

from pbp.mail.incoming.text.mangled_commands import straightened
from pbp.service.topics.commands.finding_commands import commands_in
from pbp.table import Refusal
from pbp.table.commands.script import list_words, read_script
from tests.support.game import ADA
from tests.support.second_opinions import FORUMS
from tests.support.tabletop import NOON, Tabletop

HERO = "/hero archetype Smuggler; qualities Sly, Calm; abilities Sail"
SHEET = "/sheet Dexterity 4, Vitality 3, Logic 2"


def read(t, text):
    return read_script(text, t.rules, t.table, [ADA], NOON)


@pytest.mark.parametrize(
    ("system", "typed", "meant"),
    [
        ("not-the-end", "/hero archetype Smuggler;\nqualities Sly,\nCalm;\nabilities Sail", HERO),
        ("not-the-end", "/eroe:\nArchetipo: Smuggler\nQualità:\nSly, Calm\nAbilità: Sail", HERO),
        ("end-of-the-world", "/sheet Dexterity 4, Vitality 3,\nLogic 2", SHEET),
        ("end-of-the-world", "/sheet\nDexterity 4\nVitality 3\nLogic 2", SHEET),
        ("end-of-the-world", "/sheet Dexterity 4\nVitality 3\nLogic 2.", SHEET),
        ("not-the-end", "/hero archetype Smuggler\nqualities Sly, Calm\nAbilities Sail.", HERO),
        (
            "end-of-the-world",
            "/sheet\nWeapons:\nKnife damage 1\nPistol damage 2\nArmour Vest 1",
            "/sheet weapons Knife damage 1, Pistol damage 2; armour Vest 1",
        ),
    ],
)
def test_the_lines_are_one_command_everywhere(system, typed, meant):
    t, text = Tabletop(system), f"She comes.\n{typed}\n\nShe goes."
    moves = read(t, meant).moves
    for each in (text, straightened(text, [], list_words(t.rules))):
        assert (read(t, each).moves, read(t, each).prose) == (moves, "She comes.\n\nShe goes.")
    for render, *_ in FORUMS.values():
        assert read(t, "\n".join(commands_in(render(text), t.rules))).moves == moves


@pytest.mark.parametrize("story", ["Weapons drawn, she waits.", "Run!", "“Go,” she says"])
def test_a_sentence_right_below_is_story(story):
    t = Tabletop("end-of-the-world")
    script = read(t, f"{SHEET}\n{story}")
    assert (script.moves, script.prose) == (read(t, SHEET).moves, story)


def test_a_line_that_is_neither_part_nor_sentence_is_refused():
    with pytest.raises(Refusal, match="“Vitalty 2” is not understood"):
        read(Tabletop("end-of-the-world"), "/sheet Dexterity 4\nVitalty 2")


def test_other_commands_leave_the_story_alone():
    t = Tabletop("not-the-end")
    assert read(t, "/roll d20,\nShe goes.").prose == "She goes."
    assert commands_in("/roll d20,<br>She goes.", t.rules) == ["/roll d20,"]
    assert len(read(t, f"{HERO};\n/roll d20").moves) == 2


@pytest.mark.parametrize(
    "body",
    [
        "<p>/hero</p><p>archetype Thief</p><p>She goes.</p>",
        "<p>/hero archetype Thief;</p><p>qualities Sly</p>",
        "<p>/hero<br>archetype Thief<br>qualities <s>Sly</s> Calm<br>abilities Sail</p>",
        "<p>/hero qualities Sly,<br><code>Calm</code></p>",
    ],
)
def test_a_command_whose_end_is_unknown_is_refused(body):
    t = Tabletop("not-the-end")
    with pytest.raises(Refusal, match="cannot tell where this command ends"):
        read(t, "\n".join(commands_in(body, t.rules)))


def test_a_continued_line_that_a_mail_program_broke_is_refused():
    text = f"/hero archetype Thief;\nresources {'Rope, ' * 9}Sea\nchart"
    with pytest.raises(Refusal, match="broken a command in two"):
        straightened(text, [], list_words(Tabletop("not-the-end").rules))
