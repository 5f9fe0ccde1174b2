"""Long games of seeded random moves. What the rules refuse is left out."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

from pbp.table import Refusal
from tests.recording.end_of_the_world import SHEET, cast
from tests.recording.not_the_end import TRAITS
from tests.recording.stage import FIVE, Script, service
from tests.support.game import HIVE, MARA

SEATS = range(1, len(FIVE) + 1)
GOALS = ("pick the lock", "to hold the door", "For the road", "find the *old* map...")
DICE = ("d20", "d20+3", "2d6+1", "4d6kh3", "4dF", "3d6!", "8d10>=7", "4d6r1", "d20 to hit; d8")
MISFORTUNES = ("Hunted", "Winded", "Unnamed", "Soaked")
FOES = ("Guards", "Hound", "Crow")
TRAUMAS = ("Limp", "Burn", "Dread", "Near death")
CATEGORIES = ("physical", "physical", "mental", "social")


class Players(Random):
    """Each kind of move is a method that gives who acts, the action, and its fields."""

    def play(self, game, entries):
        self.game = game
        self.begin()
        weights = {self.answer: 10, self.narrator: 3, self.player: 3, self.own_moves: 10}
        while (table := game.table).next_serial < entries:
            self.table, self.owed = table, game.rules.owed(table)
            [kind] = self.choices(list(weights), weights.values())
            with suppress(Refusal):
                actor, action, fields = kind()
                if actor != MARA and self.random() < 0.1:
                    actor, fields = MARA, fields | {"for_": actor}
                game.move(actor, action, **fields)
                self.time_passes()

    def begin(self):
        self.game.narrate("options", at_deadline="pass")

    def time_passes(self):
        if self.random() < 0.03:
            self.game.host.clock.advance(days=2)
            service("pass_late_turns")(self.game.host)
            for seat in self.game.table.seats:
                if seat.left:
                    self.game.replace_player(seat.number)

    def some(self, **fields):
        return {name: value for name, value in fields.items() if self.random() < 0.35}

    def few(self, things, least=0, most=3):
        return self.sample(things, self.randint(least, min(most, len(things))))

    def seat(self):
        return self.choice(SEATS)

    def answer(self):
        items = [item for item in self.owed if item.shortcuts]
        if not items:
            return self.own_moves()
        item = self.choice(items)
        shortcut = self.choice(item.shortcuts) if self.random() < 0.2 else item.shortcuts[0]
        fields = dict(shortcut.action)
        action = fields.pop("action")
        return MARA if action == "withdraw" else item.seat, action, self.varied(action, fields)

    def varied(self, action, fields):
        return fields

    def narrator(self):
        table, cast = self.table, self.few(SEATS)
        where = self.some(scene_id=self.choice(table.scenes).id)
        drawn = self.choice([each.serial for each in table.drawn[-4:]] or [0])
        moves = [
            *[("turn", self.some(order=self.choice(["any", "fixed", "sides", "none"])))] * 3,
            *[("strike", {"of": drawn, "reason": "a slip"})] * 3,
            ("scene", {"title": f"Room {table.scenes_opened}", "cast": cast}),
            ("set_scene", self.some(cast=cast, pace_hours=self.choice([0, 12, 24]))),
            ("close_scene", {}),
            ("tick_off", {"seats": cast}),
            ("call", {"dice": self.choice(DICE), "seats": cast[:2] or [self.seat()]}),
            ("hide", {"dice": self.choice(DICE)}),
            ("show", {"of": self.choice(table.hidden or [0])}),
        ]
        action, fields = self.choice(moves)
        return MARA, action, fields | where

    def player(self):
        seat = self.seat()
        back = datetime.fromtimestamp(self.game.host.now, UTC).date() + timedelta(2)
        moves = [
            *[("post", self.some(text="The story goes on.", keep_turn=True))] * 3,
            *[("pass", {})] * 2,
            ("roll", {"dice": self.choice(DICE)}),
            ("away", self.some(until=str(back))),
            ("rename", {"name": FIVE[seat - 1] + self.choice(["", " the Bold"])}),
            ("leave" if self.random() < 0.4 else "pass", {}),
        ]
        return seat, *self.choice(moves)

    def own_moves(self):
        fields = {"dice": self.choice(DICE), **self.some(goal=self.choice(GOALS))}
        if self.random() < 0.25:
            return MARA, "call", fields | {"seats": self.few(SEATS)}
        return self.seat(), "roll", fields


class Heroes(Players):
    def begin(self):
        super().begin()
        scars, lessons = [{"name": "Burn", "cell": 18}], [{"name": "Patience"}]
        for seat in SEATS[:3]:
            self.game.move(seat, "hero", hive=HIVE, scars=scars, lessons=lessons)

    def bag(self):
        helpers = [{"seat": self.seat(), **self.some(trait="Veteran")}]
        extras = self.some(scars=["Burn"], crucial=True, helpers=helpers)
        return {"traits": self.few(TRAITS, 1, 4), "count": self.randint(1, 4), **extras}

    def varied(self, action, fields):
        misfortune = self.choice(MISFORTUNES)
        if action == "spend":
            good = ["outcome"] * 3 + ["strengthen:Veteran", "lesson-success:Patience"]
            bad = ["scene", "misfortune", "adrenaline", "confusion", f"worsen:{misfortune}"]
            bad += ["scene", "misfortune", "park:Burn", "lesson-complication:Patience"]
            places = self.choices(good, k=fields.pop("outcome"))
            places += self.choices(bad, k=fields.pop("scene"))
            return fields | {"places": places} | self.some(misfortune_name=misfortune, story="Oh")
        if action == "draw":
            return fields | self.bag()
        if action == "grow":
            return {self.choice(["trait", "scar", "lesson"]): f"Mark {self.randrange(99)}"}
        extras = {
            "name": {"name": misfortune, "worsen": self.choice(MISFORTUNES)},
            "help": {"trait": "Cunning"},
            "defend": {"traits": self.few(TRAITS)},
        }
        return fields | self.some(**extras.get(action, {}))

    def own_moves(self):
        seat, difficulty = self.seat(), self.randint(1, 6)
        ref = self.choice([item.ref for item in self.owed] or [0])
        terms = self.some(danger=self.randint(1, 4), goal=self.choice(GOALS))
        call = {"seats": self.few(SEATS, 1), "difficulty": difficulty, **terms}
        place = self.choice(["scene", "misfortune", "adrenaline", "confusion"])
        orders = self.some(help_with="Veteran", defend_with=["Cunning"], extra_token=place)
        moves = [
            (MARA, "tell", {}),
            (MARA, "return", {"seat": seat}),
            (MARA, "settle", self.some(winner=seat)),
            (MARA, "draw_contest", {"call": ref}),
            (MARA, "amend", {"call": ref, "difficulty": difficulty}),
            (MARA, "correct", {"draw": ref, "holder": seat, "successes": 1, "complications": 1}),
            *[(seat, "risk", {})] * 3,
            (seat, "help", {"trait": "Veteran", **self.some(hinder=True, leader=self.seat())}),
            (seat, "object", {}),
            (seat, "recover", self.some(scar="Burn") or {"misfortune": self.choice(MISFORTUNES)}),
            (seat, "lesson", {"name": "Patience", "successes": 1}),
        ]
        if sum(item.what in ("draw", "spend") for item in self.owed) < 4:
            moves += [
                *[(MARA, "call", call | self.some(group=True))] * 3,
                *[(seat, "draw", {"difficulty": difficulty, **terms, **self.bag()})] * 3,
                (MARA, "contest", {"seats": self.few(SEATS, 2), **terms}),
                (seat, "attack", {"defender": self.seat()}),
                (seat, "orders", orders),
            ]
        return self.choice(moves)


class Survivors(Players):
    def begin(self):
        super().begin()
        cast(self.game, *FOES)

    def anyone(self):
        return self.choice(FIVE + FOES)

    def pool(self):
        return self.some(
            positive=self.randint(2, 5),
            negative=self.randint(1, 4),
            push=True,
            features=[self.choice(SHEET["features"])["name"]],
            goal=self.choice(GOALS),
        )

    def attack(self):
        return {"target": self.anyone(), **self.some(weapon="Blaster", damage=2), **self.pool()}

    def varied(self, action, fields):
        tests = action in ("roll", "cling", "heal") and "dice" not in fields
        return fields | self.pool() if tests else fields

    def own_moves(self):
        seat, foe, who = self.seat(), self.choice(FOES), self.anyone()
        trauma, category = self.choice(TRAUMAS), self.choice(CATEGORIES)
        terms = self.some(category=category, difficulty=self.randint(1, 3), goal=self.choice(GOALS))
        foes = [{"character": each, **self.attack()} for each in self.few(FOES, 1)]
        band = self.choice(["engaged", "short", "medium", "long", "extreme"])
        moves = [
            *[(MARA, "call", {"seats": self.few(SEATS), **terms, **self.some(target=foe)})] * 2,
            (MARA, "opposed", {"characters": self.few(FIVE + FOES, 2), **terms}),
            (MARA, "opposed", {"characters": [FIVE[seat - 1], foe], "standoff": True}),
            *[(MARA, self.choice(["roll_opposed", "roll_opposed", "let_stand"]), {})] * 2,
            (MARA, "conflict", self.some(first="foes")),
            *[(MARA, "end_encounter", {})] * 2,
            *[(MARA, "foes", {"tests": foes, **self.some(done=True)})] * 2,
            (MARA, "harm", {"character": who, "category": category, "stress": self.randint(1, 9)}),
            (MARA, "range", {"character": foe, "band": band}),
            (MARA, "time", {"days": self.choice([1, 7, 30])}),
            (MARA, "tend", {"character": who, "trauma": trauma, "medic": True}),
            (MARA, "sheet", {"character": who, "standing": "in", "tracks": [0, 0, 0]}),
            (MARA, "sheet", {"for_": seat, "standing": "in", "tracks": [1, 0, 0]}),
            (MARA, "remove" if self.random() < 0.3 else "sheet", {"character": foe}),
            *[(seat, "roll", self.attack())] * 3,
            (seat, "roll", {"category": category, **self.pool()}),
            (seat, "move", {"to": foe, **self.some(away=True)}),
            *[(seat, "trauma", {"category": category, "name": trauma})] * 2,
            (seat, "treat", {"trauma": trauma, **self.some(stop=True)}),
            (seat, "succumb", {}),
        ]
        return self.choice(moves)


def random_game(system, seed, entries=300):
    players = {"dice": Players, "not-the-end": Heroes, "end-of-the-world": Survivors}[system]
    name = f"random-{system}-{seed}"
    return Script(name, system, FIVE, lambda game: players(name).play(game, entries))


SCRIPTS = [
    random_game(system, seed, entries)
    for system, entries in (("dice", 200), ("not-the-end", 400), ("end-of-the-world", 350))
    for seed in (1, 2, 3)
]
