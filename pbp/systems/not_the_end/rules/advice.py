"""Adding to a refusal the command that would work, since by post a second try costs a day."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hexsys import IllegalMove
from pbp.messages import message, message_of
from pbp.systems.not_the_end.rules.helping import awaited
from pbp.systems.not_the_end.rules.owed import draw_hint, example_traits, owed
from pbp.systems.not_the_end.rules.presence import answerable
from pbp.systems.not_the_end.rules.state import adventure
from pbp.table import NARRATOR, Play, Refusal

HERO_EXAMPLE = message("/hero archetype Smuggler; qualities Sly, Calm, Lucky; abilities Sail, Lie")


@contextmanager
def advising(play: Play, traits: Sequence[str] | None = None) -> Iterator[None]:
    """Follow a refusal in the block with the seat's next command. A draw gives its `traits`."""
    try:
        yield
    except (Refusal, IllegalMove) as error:
        if not (command := _spend(play) or _answer(play, traits or ()) or _own_test(play, traits)):
            raise
        cause = message_of(error)
        if play.actor != play.seat:
            command = message("/for {name} {command}", name=play.name, command=command)
        elif traits is not None and not adventure(play).hero(play.seat).hive.traits:
            cause = message(
                "{cause} You have no hero yet, and can write one like “{example}”.",
                cause=cause,
                example=HERO_EXAMPLE,
            )
        kind = type(error) if isinstance(error, Refusal) else Refusal
        said = message(
            "{cause} This command would work: “{command}”.", cause=cause, command=command
        )
        raise kind(said) from None


def _spend(play: Play) -> str:
    own = (item for item in owed(play.table) if (item.seat, item.what) == (play.seat, "spend"))
    return next((item.hints[0] for item in own), "")


def _answer(play: Play, traits: Sequence[str]) -> str:
    """Give the answer to a call that waits for nobody else."""
    game = adventure(play)
    own = (call for call in answerable(game) if call.seat == play.seat and not awaited(game, call))
    return next((draw_hint(game, c, traits) for c in own if c.defender is None or c.defended), "")


def _own_test(play: Play, traits: Sequence[str] | None) -> str:
    """Give a draw without a call, if the hero tried to draw and is free to."""
    game = adventure(play)
    is_busy = any(call.seat == play.seat for call in game.calls)
    is_barred = play.seat == NARRATOR or (play.table.calls_only and not play.by_narrator)
    if traits is None or is_busy or is_barred:
        return ""
    hero = game.hero(play.seat)
    return message(
        "/draw {count} difficulty 3 with {traits}",
        count=4 if hero.adrenaline else 3,
        traits=", ".join(example_traits(hero, traits)) or message("A trait, Another"),
    )
