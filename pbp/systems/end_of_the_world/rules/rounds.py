"""Deciding which scene a roll is in, and whether it uses up a character's one test of the round."""

from collections.abc import Sequence

from pbp.systems.end_of_the_world.rules.building_pools import Ticks
from pbp.systems.end_of_the_world.rules.rolling_pools import Throw
from pbp.systems.end_of_the_world.rules.state import Attempt, TestCall, round_of, world
from pbp.table import NARRATOR, Play, Refusal
from pbp.table.versions import OWED_CAN_BE_DONE, SCENES_APART


def reacts(play: Play, call: TestCall) -> bool:
    """Whether a call made during a fight is a reaction, and so uses up no turn."""
    game, scene = world(play), play.table.scene(call.scene)
    if scene.turn is None or game.round_in(scene) is None:
        return False
    has_tested = game.peek(call.seat).tested_in == scene.turn.serial
    if call.target is not None:
        # Once the round is over, an attack is called for the next.
        return has_tested and scene.running_turn is not None
    return has_tested or call.defensive or call.seat not in scene.turn.now


def go_to_targets(play: Play, tests: Sequence[Ticks]) -> None:
    """Move the narrator's roll to a scene that has every player attacked, or refuse it."""
    if play.version < SCENES_APART:
        return
    game, table = world(play), play.table
    targets = [game.called(table, test.target) for test in tests if test.target]
    players = [target for target in targets if not target.foe_name]
    foes = [game.called(table, test.character) for test in tests if test.character]
    scenes = [play.scene]
    if play.scene_id is None:
        fights = game.fights(table)
        awaited = [scene for scene in fights if scene.turn and NARRATOR in scene.turn.now]
        scenes = [
            *(scene for foe in foes if foe.foe_name for scene in game.fights_of(table, foe)),
            *((awaited + fights) if players else []),
            *(table.scene_of(player.seat) for player in players),
            *(play.scene, *table.scenes),
        ]
    for scene in scenes:
        if all(game.is_in(table, player, scene) for player in players):
            play.enter(scene.id)
            return
    outside = next(each for each in players if not game.is_in(table, each, scenes[0]))
    raise Refusal(
        "{name} is not in {scene}. Roll for each scene by itself.",
        name=outside.name(table),
        scene=scenes[0].title,
    )


def go_to_fight(play: Play, typed: str) -> None:
    """Move an attack to the fight that its player and target share.

    Otherwise a player who is in two scenes could attack twice in a round.
    """
    if play.version < SCENES_APART or play.scene_id is not None:
        return
    game, table = world(play), play.table
    target = game.called(table, typed)
    fights = game.fights_of(table, game.peek(play.seat))
    shared = [fight.id for fight in fights if game.is_in(table, target, fight)]
    if shared and play.scene.id not in shared:
        play.enter(shared[0])


def is_free(play: Play, call: TestCall) -> bool:
    """Whether answering a call costs no turn: it is a reaction, or older than the fight."""
    earlier = call.serial < world(play).began.get(call.scene, 0)
    return call.reaction or (earlier and call.target is None)


def takes_turn(play: Play, call: TestCall) -> bool:
    if play.version < OWED_CAN_BE_DONE:
        return True
    this_round = round_of(play)
    has_tested = this_round is not None and world(play).peek(call.seat).tested_in == this_round
    return not (has_tested or is_free(play, call))


def use_turn(play: Play, throw: Throw, attempt: Attempt) -> None:
    """Mark a character as having had this round's test, or refuse a second one."""
    character, this_round = world(play).character(attempt.character), round_of(play)
    if this_round is None:
        return
    if character.tested_in == this_round:
        raise Refusal(
            "{name} has had a test this round. The next comes with the next round.",
            name=character.name(play.table),
        )
    character.tested_in = this_round
    throw.trace.tested.append(character.id)


def end_go(play: Play) -> None:
    """Mark the seat's turn as taken after a roll. The narrator's waits for the last foe."""
    game, this_round = world(play), round_of(play)
    if play.table.watches(play.scene.id):
        return  # There the post takes the turn.
    if play.seat != NARRATOR:
        if this_round is None:
            play.acted(play.seat)
        else:
            play.excuse(play.seat, play.scene)
    elif this_round is not None:
        standing = [foe for foe in game.foes if foe.health.standing == "in"]
        if play.version >= SCENES_APART:
            standing = [foe for foe in standing if game.is_in(play.table, foe, play.scene)]
        if all(foe.tested_in == this_round or foe.health.full for foe in standing):
            play.excuse(NARRATOR, play.scene)
