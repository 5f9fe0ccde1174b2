"""Rolling pools, marking their stress and damage on the sheets, and recording the entry."""

from dataclasses import dataclass, field
from typing import Any

from pbp.messages import message
from pbp.systems.end_of_the_world.rules import facts
from pbp.systems.end_of_the_world.rules.building_pools import pool_of
from pbp.systems.end_of_the_world.rules.health import Health
from pbp.systems.end_of_the_world.rules.pool import SIDES, PoolResult
from pbp.systems.end_of_the_world.rules.sheet import Category, is_published
from pbp.systems.end_of_the_world.rules.state import Attempt, Character, Trace, world
from pbp.systems.end_of_the_world.rules.terms import CATEGORY
from pbp.table import Play, Refusal


def require_able(play: Play, character: Character) -> None:
    """Refuse a character who is dead, out of the encounter or has a full track."""
    name, health = character.name(play.table), character.health
    if health.standing == "dead":
        raise Refusal("{name} is dead.", name=name)
    if health.full:
        raise Refusal(
            "{name} has a full {category} track, and must cling to life first. Send {command}.",
            name=name,
            command=message("/cling{name}", name=character.in_a_command),
            category=CATEGORY[health.full[0]],
        )
    if health.standing == "out":
        raise Refusal(
            "{name} is out until the narrator ends the encounter, with /peace.", name=name
        )


def set_health(play: Play, character: Character, health: Health) -> None:
    """Change a character's health, and note when. Call it before recording the entry."""
    old = character.health
    if (health.full, health.traumas, health.standing) != (old.full, old.traumas, old.standing):
        character.since = play.serial
    character.health = health


def excuse_the_fallen(play: Play) -> None:
    """Stop every turn from waiting for players who are dead or out of the encounter."""
    for character in world(play).characters.values():
        if character.health.standing != "in" and not character.foe_name:
            play.excuse_everywhere(character.seat)


def track_of(character: Character, category: Category) -> facts.Track:
    health = character.health
    dead = health.standing == "dead"
    return facts.Track(category, health.stress(category), category in health.full, dead)


@dataclass
class Throw:
    """Collects the rolls of one entry, and what a strike would have to undo.

    Nothing may refuse the move once it has rolled.
    """

    play: Play
    trace: Trace
    thrown: tuple[facts.Thrown, ...] = ()
    pools: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def begin(cls, play: Play) -> "Throw":
        return cls(play, Trace(play.serial, scene=play.scene.id))

    def roll(self, attempt: Attempt, *, stressful: bool = True) -> PoolResult:
        play, game = self.play, world(self.play)
        character = game.character(attempt.character)
        result = pool_of(attempt).roll(play.chance)
        name = character.name(play.table)
        dice = [[SIDES, list(faces)] for faces in (result.positive, result.negative) if faces]
        self.pools.append(
            {"for": character.seat, "dice": dice, "characteristic": attempt.value, "name": name}
        )
        track = None
        if stressful and result.stress:
            track = self._hit(character, attempt.category, result.stress, own_test=True)
        published = is_published(attempt.characteristic, play.table.language)
        tested = facts.Tested(attempt.category, attempt.characteristic, attempt.value, published)
        attack = self._attack(attempt, result)
        told = (attempt.goal, attempt.added, attempt.on_sheet)
        self.thrown += (facts.Thrown(name, tested, result, stressful, track, attack, *told),)
        if character.foe_name:
            self.trace.foes_from.setdefault(character.id, character.scene)
            character.scene = play.scene.id
        return result

    def change(self, character: Character, health: Health) -> None:
        if health != character.health:
            self.trace.changes.append((character.id, character.health, health))
            set_health(self.play, character, health)

    def record(self, fact: facts.PoolsRolled) -> None:
        play, game = self.play, world(self.play)
        play.record(fact)
        strikable = {drawn.serial for drawn in play.table.drawn}
        game.traces = [*(trace for trace in game.traces if trace.roll in strikable), self.trace]
        excuse_the_fallen(play)

    def _attack(self, attempt: Attempt, result: PoolResult) -> facts.Attack | None:
        if attempt.target is None:
            return None
        game = world(self.play)
        target = game.character(attempt.target)
        if target.foe_name:
            self.trace.foes_from.setdefault(target.id, target.scene)
            if not game.fights_of(self.play.table, target):
                target.scene = self.play.scene.id
        damage, track = result.successes + attempt.damage, None
        if result.successes:
            track = self._hit(target, attempt.category, damage, own_test=False)
        name, weapons = target.name(self.play.table), game.peek(attempt.character).sheet.weapons
        typed_bonus = attempt.damage if weapons and not attempt.weapon else 0
        return facts.Attack(name, attempt.weapon, damage, track, attempt.beyond, typed_bonus)

    def _hit(
        self, character: Character, category: Category, stress: int, *, own_test: bool
    ) -> facts.Track:
        protection = character.sheet.protection(category, own_test=own_test)
        self.change(character, character.health.hit(category, stress, protection))
        return track_of(character, category)
