"""What a draw leaves to be told, named or chosen."""

from dataclasses import replace
from typing import Literal

from hexsys import Hero, Lesson, Misfortune, Scar
from hexsys.hero import named
from pbp.messages import message
from pbp.systems.not_the_end import facts, fields
from pbp.systems.not_the_end.fields import OptionalMention
from pbp.systems.not_the_end.state import Adventure, Task, adventure, period
from pbp.table import Action, NarratorAction, Play, Refusal
from pbp.table.fields import Count, OptionalLabel, Remark, Serial
from pbp.table.names import matches, pick

TELLINGS = ("describe", "leaving", "objection")
MOST_TELLINGS = 20
MOST_LESSONS = 10


def add_task(game: Adventure, task: Task) -> None:
    game.tasks.append(task)
    # A narrator who is this far behind has told the oldest on the forum long ago.
    tellings = [each for each in game.tasks if each.what in TELLINGS]
    if len(tellings) > MOST_TELLINGS:
        game.tasks.remove(tellings[0])


def open_tasks(game: Adventure) -> list[Task]:
    """A misfortune that has ended needs no name."""
    return [
        task
        for task in game.tasks
        if task.what != "name" or any(m.name == task.name for m in game.hero(task.hero).misfortunes)
    ]


class Tell(NarratorAction):
    """Clear owed prose: that of one entry, or all. Send `text`, or none if it is on the forum."""

    action: Literal["tell"] = "tell"
    carries_post = True
    of: Serial | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        told = [t for t in game.tasks if t.what in TELLINGS and self.of in (None, t.ref, t.draw)]
        if not told:
            raise Refusal("Nothing of that kind is waiting to be told.")
        game.tasks = [task for task in game.tasks if task not in told]
        play.enter(told[0].scene)
        play.record(facts.Told(tuple(dict.fromkeys(task.draw for task in told))))


class NameMisfortune(Action):
    """Name a misfortune, or keep its name. With `worsen`, its token goes on an older one."""

    action: Literal["name"] = "name"
    of: Serial | None = None
    hero: Serial | None = None
    misfortune: OptionalMention = ""
    name: OptionalLabel = ""
    worsen: OptionalMention = ""

    def apply(self, play: Play) -> None:
        game = adventure(play)
        game.tasks = open_tasks(game)
        found = [
            task
            for task in game.tasks
            if task.what == "name" and task.holder == play.seat
            if self.of in (None, task.ref, task.draw) and self.hero in (None, task.hero)
            if not self.misfortune or matches(self.misfortune, [task.name])
        ]
        if not found:
            raise Refusal("No misfortune is waiting for {name} to name it.", name=play.name)
        task = next((each for each in found if each.name == self.misfortune), found[0])
        game.tasks.remove(task)
        play.enter(task.scene)
        hero, old = self._moved(play, task)
        now = replace(named(hero.misfortunes, old, Misfortune), name=self.name or old)
        game.change(task.hero, hero.with_misfortune(old, now), task.draw)
        _follow_rename(game, task.hero, old, now.name)
        whose = play.table.name(task.hero)
        play.record(facts.MisfortuneNamed(task.draw, whose, now.name, now.tokens))

    def _moved(self, play: Play, task: Task) -> tuple[Hero, str]:
        hero = adventure(play).hero(task.hero)
        target = fields.misfortunes(hero, [self.worsen])[0] if self.worsen else task.name
        if target == task.name:
            return hero, target
        if task.tokens > 1:
            raise Refusal("A misfortune grows by 1 at a time, so these tokens need their own.")
        source = named(hero.misfortunes, task.name, Misfortune)
        eased = (
            replace(source, tokens=source.tokens - 1, grew_in=None) if source.tokens > 1 else None
        )
        return hero.with_misfortune(task.name, eased).worsen(
            target, period(play, task.draw)
        ), target


def _follow_rename(game: Adventure, seat: int, old: str, new: str) -> None:
    game.tasks = [
        replace(task, name=new) if (task.hero, task.name) == (seat, old) else task
        for task in game.tasks
    ]
    for call in game.calls:
        if call.seat == seat:
            call.misfortunes = [new if name == old else name for name in call.misfortunes]


class Grow(Action):
    """After a crucial test, choose one: a trait, a scar or a lesson. With none, let it go."""

    action: Literal["grow"] = "grow"
    trait: OptionalLabel = ""
    replaces: OptionalMention = ""
    scar: OptionalLabel = ""
    cell: Count | None = None
    lesson: OptionalLabel = ""
    lesson_text: Remark = ""

    def apply(self, play: Play) -> None:
        game = adventure(play)
        task = next((t for t in game.tasks if t.what == "grow" and t.hero == play.seat), None)
        if task is None:
            raise Refusal("{name} grows only after a crucial test.", name=play.name)
        if sum(map(bool, (self.trait, self.scar, self.lesson))) > 1:
            raise Refusal("Choose just one: a trait, a scar or a lesson.")
        game.tasks.remove(task)
        old = game.hero(play.seat)
        new = self._grown(old)
        game.change(play.seat, new, task.draw)
        play.enter(task.scene)
        replaced = old.hive.cells[self._cell(old)] if self.trait and old.hive.traits else ""
        play.record(facts.Grew(task.draw, self.trait, replaced, self.scar, self.lesson))

    def _grown(self, hero: Hero) -> Hero:
        if self.lesson:
            if len(hero.lessons) >= MOST_LESSONS:
                raise Refusal("A sheet holds at most {most} lessons.", most=MOST_LESSONS)
            return replace(hero, lessons=(*hero.lessons, Lesson(self.lesson, self.lesson_text)))
        if self.scar:
            return replace(hero, scars=(*hero.scars, Scar(self.scar, self._cell(hero))))
        # With no hive the sheet is kept on the forum, and one hexagon would shut out the rest.
        if self.trait and hero.hive.traits:
            return hero.with_trait(self._cell(hero), self.trait)
        return hero

    def _cell(self, hero: Hero) -> int:
        if self.replaces:
            return hero.hive.cells.index(pick(self.replaces, hero.hive.traits, message("trait")))
        if self.cell is not None:
            if self.cell >= len(hero.hive.cells):
                raise Refusal("The hexagons are numbered 0 to 18.")
            return self.cell
        if not hero.free_cells:
            raise Refusal("The hive has no free hexagon. Change a trait instead.")
        return hero.free_cells[-1]
