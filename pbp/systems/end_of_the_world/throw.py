"""Rolling fixed pools into one entry, with stress and damage put on the tracks at once."""

from dataclasses import dataclass, field
from typing import Any

from pbp.systems.end_of_the_world.attempts import pool_of
from pbp.systems.end_of_the_world.health import Health
from pbp.systems.end_of_the_world.pool import SIDES, Result
from pbp.systems.end_of_the_world.sheet import Category
from pbp.systems.end_of_the_world.state import NAME, Attempt, Character, Trace, subject, world
from pbp.table import Play, Refusal
from pbp.table.wording import counted, purpose


def require_able(play: Play, character: Character) -> None:
    name, health = character.name(play.table), character.health
    if health.standing == "dead":
        raise Refusal(f"{name} is dead.")
    if health.full:
        raise Refusal(f"{name} has a full {health.full[0]} track, and must cling to life first.")
    if health.standing == "out":
        raise Refusal(f"{name} is out until the narrator ends the encounter.")


def set_health(play: Play, character: Character, health: Health) -> None:
    """Call it before writing the entry."""
    if health.full != character.health.full or health.traumas != character.health.traumas:
        character.since = play.serial
    character.health = health


def excuse_the_fallen(play: Play) -> None:
    for character in world(play).characters.values():
        if character.health.standing != "in" and not character.foe_name:
            play.excuse_everywhere(character.seat)


@dataclass
class Throw:
    """One entry in the making."""

    play: Play
    trace: Trace
    clauses: list[str] = field(default_factory=list)
    pools: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def begin(cls, play: Play) -> "Throw":
        return cls(play, Trace(play.serial))

    def roll(self, attempt: Attempt, *, stressful: bool = True, alone: bool = False) -> Result:
        """`alone` is for an entry of one pool, whose line begins with whoever made the move."""
        play, game = self.play, world(self.play)
        character = game.character(attempt.character)
        result = pool_of(attempt).roll(play.chance)
        name = character.name(play.table)
        dice = [[SIDES, list(faces)] for faces in (result.positive, result.negative) if faces]
        self.pools.append(
            {"for": character.seat, "dice": dice, "characteristic": attempt.value, "name": name}
        )
        stress = f" and {result.stress} stress" if stressful else ""
        purple = f" against purple {_faces(result.negative)}" if result.negative else ""
        notes = [
            f"{subject(play, character) if alone else name} rolled "
            f"{counted(result.successes, 'success')}{stress}",
            f"{attempt.characteristic} {attempt.value}",
            f"green {_faces(result.positive)}{purple}",
        ]
        if stressful and result.stress:
            notes.append(self._hit(character, attempt.category, result.stress, own_test=True))
        if attempt.target is not None:
            target, damage = game.character(attempt.target), result.successes + attempt.damage
            weapon = f" with {attempt.weapon}" if attempt.weapon else ""
            if result.successes:
                notes.append(f"hitting {target.name(play.table)}{weapon} for {damage}")
                notes.append(self._hit(target, attempt.category, damage, own_test=False))
            else:
                notes.append(f"missing {target.name(play.table)}{weapon}")
        self.clauses.append(", ".join(notes))
        return result

    def add(self, note: str) -> None:
        self.clauses[-1] += note

    def change(self, character: Character, health: Health) -> None:
        if health != character.health:
            self.trace.changes.append((character.id, character.health, health))
            set_health(self.play, character, health)

    def write(self, goal: str = "") -> None:
        play, game = self.play, world(self.play)
        play.write_chance(NAME, "roll", "; ".join(self.clauses) + purpose(goal), list(self.pools))
        strikable = {drawn.serial for drawn in play.table.drawn}
        game.traces = [*(trace for trace in game.traces if trace.roll in strikable), self.trace]
        excuse_the_fallen(play)

    def _hit(self, character: Character, category: Category, stress: int, *, own_test: bool) -> str:
        protection = character.sheet.protection(category, own_test=own_test)
        self.change(character, character.health.hit(category, stress, protection))
        health = character.health
        fate = " and dead" if health.standing == "dead" else " and full" * (category in health.full)
        return (
            f"{character.name(self.play.table)} now at {health.stress(category)} {category}{fate}"
        )


def _faces(faces: tuple[int, ...]) -> str:
    return " ".join(map(str, faces))
