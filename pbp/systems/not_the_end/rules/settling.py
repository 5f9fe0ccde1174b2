"""Applying a spend: changing sheets, signing its line, and noting what is then owed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from hexsys import IllegalMove, Spend, Spent, Tokens, spend
from pbp.systems.not_the_end.rules import facts, fields
from pbp.systems.not_the_end.rules.after_a_draw import add_task
from pbp.systems.not_the_end.rules.calling import bring_back
from pbp.systems.not_the_end.rules.contests import in_contest, score
from pbp.systems.not_the_end.rules.presence import close_needless_returns, fallen
from pbp.systems.not_the_end.rules.renaming import change_sheet
from pbp.systems.not_the_end.rules.state import Held, Task, adventure, period
from pbp.table import NARRATOR, Part, Play
from pbp.table.fields import Label, Serial
from pbp.table.versions import OWED_CAN_BE_DONE
from pbp.wording.default_names import default_name


class Ending(Part):
    """A misfortune that a further success on the outcome ends."""

    name: Label
    seat: Serial | None = None


def foresee(play: Play, held: Held, choice: Spend) -> Spent:
    """Work out what a spend would do, and change nothing."""
    game = adventure(play)
    hero, places = game.hero(held.hero), game.misfortune_places
    unnamed, now = default_name(play.table.language, "unnamed_misfortune"), period(play, held.draw)
    return spend(hero, held.tokens, choice, period=now, places=places, unnamed=unnamed)


def settle(
    play: Play,
    held: Held,
    choice: Spend,
    *,
    ends: Sequence[Ending] = (),
    story: str = "",
    told: bool = False,
    named: bool = False,
    spender: Literal["standing order", "default"] | None = None,
) -> None:
    """Spend held tokens as chosen, and record it."""
    spent, narrators = foresee(play, held, choice), held.holder == NARRATOR
    game = adventure(play)
    game.held.remove(held)
    take_effect(play, held, spent, told=(told or bool(story)) and narrators, named=named)
    ended = tuple(_end(play, held, ending) for ending in ends)
    returned = ""
    if spent.succeeded and (back := _to_bring_back(play, held)) is not None:
        bring_back(play, back, held.draw)
        returned = play.table.name(back)
    play.record(
        facts.TokensSpent(
            of=held.draw,
            hero=play.table.name(held.hero),
            spender=spender or ("narrator" if narrators else "hero"),
            choice=_as_placed(choice, spent),
            succeeded=spent.succeeded if held.decides else None,
            ended=ended,
            left_the_scene=spent.left_the_scene,
            returned=returned,
            story=story,
            contest=in_contest(game, held),
        )
    )
    if held.decides:
        conclude(play, held, choice.outcome)


def _to_bring_back(play: Play, held: Held) -> int | None:
    """Find whom a success brings back, unless they have returned another way since the draw."""
    still_out = play.version < OWED_CAN_BE_DONE or held.returns in fallen(play.table)
    return held.returns if still_out else None


def _end(play: Play, held: Held, ending: Ending) -> facts.EndedMisfortune:
    game = adventure(play)
    seat = held.hero if ending.seat is None else play.table.player(ending.seat).number
    [name] = fields.misfortunes(game.hero(seat), [ending.name])
    game.change(seat, game.hero(seat).with_misfortune(name, None), held.draw)
    return facts.EndedMisfortune(name, play.table.name(seat))


def _as_placed(choice: Spend, spent: Spent) -> Spend:
    """Drop a new misfortune's name from a spend if a full sheet put its tokens on old ones."""
    if choice.misfortune and spent.misfortunes[len(choice.worsen)].name == choice.misfortune_name:
        return choice
    return replace(choice, misfortune_name="")


def take_effect(
    play: Play, held: Held, spent: Spent, *, told: bool = False, named: bool = False
) -> None:
    """Apply a spend to the sheet, and note what it leaves owed. Record its entry next."""
    game = adventure(play)
    close_needless_returns(play)
    change_sheet(play, held.hero, spent.hero, held.draw)
    task = Task("describe", play.serial, held.draw, held.scene, held.hero, NARRATOR)
    if spent.on_the_scene and not told:
        add_task(game, replace(task, tokens=spent.on_the_scene))
    if spent.left_the_scene:
        add_task(game, replace(task, what="leaving"))
    unnamed = default_name(play.table.language, "unnamed_misfortune")
    for placed in spent.misfortunes:
        has_its_name = named or not placed.name.startswith(unnamed)
        if not (held.holder == NARRATOR and has_its_name):
            add_task(game, replace(task, what="name", name=placed.name, tokens=placed.tokens))
    if spent.for_the_narrator:
        share = Held(
            draw=held.draw,
            ref=play.serial,
            scene=held.scene,
            hero=held.hero,
            holder=NARRATOR,
            tokens=Tokens(0, spent.for_the_narrator),
        )
        game.held.append(share)


def conclude(play: Play, held: Held, outcome: int) -> None:
    """End a hero's part in a test: offer growth, score any contest, and count their turn."""
    if trace := adventure(play).trace(held.draw):
        trace.outcome += outcome
    if held.crucial:
        ref = play.serial - 1
        add_task(adventure(play), Task("grow", ref, held.draw, held.scene, held.hero, held.hero))
    score(play, held.draw, held.hero, outcome)
    for seat in (held.hero, *held.members):
        play.acted(seat)


def give_extra_tokens(play: Play, draw: int, seats: Sequence[int]) -> None:
    """Give each helper a complication to spend, and spend it if a standing order says where."""
    game = adventure(play)
    for seat in seats:
        if play.table.seat(seat).left:
            continue
        ref, scene = play.serial - 1, play.scene.id
        held = Held(draw=draw, ref=ref, scene=scene, hero=seat, holder=seat, tokens=Tokens(0, 1))
        game.held.append(held)
        if (place := game.orders_of(seat).extra_token) is None:
            continue
        choice = Spend(
            scene=int(place == "scene"),
            misfortune=int(place == "misfortune"),
            adrenaline=place == "adrenaline",
            confusion=place == "confusion",
        )
        try:
            foresee(play, held, choice)
        except IllegalMove:
            continue  # The order cannot be followed, so the token stays the player's to spend.
        settle(play, held, choice, spender="standing order")
