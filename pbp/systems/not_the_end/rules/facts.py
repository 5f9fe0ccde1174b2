"""The facts that a game of Not the End records. Each language's `lines` folder words them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from hexsys import Bag, Goal, Hero, Misfortune, Spend
from pbp.systems.not_the_end.rules.state import Orders
from pbp.table import Fact

# Of the changes to a sheet, a line tells so many. The entry's action holds them all.
_MOST_EDITS_TOLD = 12


@dataclass(frozen=True)
class Burden:
    """A misfortune that is in play. `carriers` is empty if all of the called carry it."""

    name: str
    carriers: tuple[str, ...]


@dataclass(frozen=True)
class TestCalled(Fact):
    __test__ = False

    kind = "call"
    bare = ("names", "members", "returning", "carriers")
    # For a group test, its leader alone.
    names: tuple[str, ...]
    members: tuple[str, ...]
    challenge: str
    exception: str
    difficulty: int
    danger: int
    misfortunes: tuple[str, ...]
    # Those whom a success would bring back.
    returning: tuple[str, ...]
    goal: str
    # For each misfortune, those of the called who carry it.
    carriers: tuple[tuple[str, ...], ...] = ()

    @property
    def burdens(self) -> list[Burden]:
        return [
            Burden(name, () if carriers == self.names else carriers)
            for name, carriers in zip(self.misfortunes, self.carriers, strict=True)
        ]


@dataclass(frozen=True)
class RuledWithoutDraw(Fact):
    """The narrator ruled a test elementary or impossible."""

    kind = "call"
    bare = ("names", "returned")
    names: tuple[str, ...]
    succeeds: bool
    returned: tuple[str, ...]
    goal: str


@dataclass(frozen=True)
class Rival:
    bare = ("name",)
    name: str
    difficulty: int
    danger: int
    # Empty where the contest's own goal is theirs.
    goal: str


@dataclass(frozen=True)
class ContestCalled(Fact):
    kind = "call"
    rivals: tuple[Rival, ...]
    conflicting: bool
    goal: str

    @property
    def has_one_test(self) -> bool:
        """Whether every rival has the same goal, difficulty and danger."""
        terms = {(each.difficulty, each.danger) for each in self.rivals}
        return len(terms) == 1 and not self.conflicting


@dataclass(frozen=True)
class Amendment:
    bare = ("name",)
    name: str
    difficulty: int
    danger: int
    misfortunes: tuple[str, ...]


@dataclass(frozen=True)
class Amended(Fact):
    kind, signs = "amend", ("of",)
    of: int
    amendments: tuple[Amendment, ...]


@dataclass(frozen=True)
class Returned(Fact):
    kind = "return"
    bare = ("name",)
    name: str


@dataclass(frozen=True)
class Helped(Fact):
    """A hero joined another's test. One who has no trait and is no member hinders it."""

    kind = "help"
    bare = ("leader",)
    leader: str
    call: int
    trait: str
    is_member: bool


@dataclass(frozen=True)
class Objected(Fact):
    kind, signs = "objection", ("of",)
    of: int


@dataclass(frozen=True)
class OrdersSet(Fact):
    kind = "orders"
    orders: Orders


@dataclass(frozen=True)
class Attacked(Fact):
    kind = "call"
    bare = ("defender",)
    defender: str
    # The traits that a standing order defends with.
    defence: tuple[str, ...]
    goal: str


@dataclass(frozen=True)
class Defended(Fact):
    kind, signs = "defence", ("of",)
    bare = ("attacker",)
    of: int
    attacker: str
    traits: tuple[str, ...]


@dataclass(frozen=True)
class BagFixed(Fact):
    """A hero filled their bag for a contest, and waits for the other rivals."""

    kind, signs = "ready", ("of",)
    of: int
    bag: Bag
    count: int


@dataclass(frozen=True)
class Contribution:
    """What one hero put into the bag of a group test that another leads."""

    bare = ("name",)
    name: str
    # With none, they added a complication.
    trait: str
    is_member: bool


@dataclass(frozen=True)
class DrawnHand:
    """One hero's result in a draw, with all that went into it."""

    bare = ("name", "defender", "helped_by", "hampered_by", "without_trait")
    verbatim = ("set_by",)
    name: str
    bag: Bag
    successes: int
    complications: int
    danger: int
    # Who set the difficulty, where no call did.
    set_by: Literal["narrator", "player"] | None
    crucial: bool
    defender: str
    helped_by: tuple[str, ...]
    # All who added a complication, `without_trait` included.
    hampered_by: tuple[str, ...]
    goal: str
    # Members of a group test who brought no trait.
    without_trait: tuple[str, ...] = ()
    # An attacker's scars that took a complication.
    parked_on: tuple[str, ...] = ()
    # For a group test, everyone but its leader.
    group: tuple[Contribution, ...] = ()
    # The call's goal, where the player stated another.
    called_for: str = ""

    @property
    def hinderers(self) -> list[str]:
        return [name for name in self.hampered_by if name not in self.without_trait]


@dataclass(frozen=True)
class Drew(Fact):
    kind, signs, verbatim = "draw", ("pools",), ("pools",)
    bare = ("absent",)
    hands: tuple[DrawnHand, ...]
    contest: bool
    # Whether the narrator made the move for another seat.
    by_proxy: bool
    pools: list[dict[str, Any]]
    # The rivals whom a contest was drawn without.
    absent: tuple[str, ...] = ()

    @property
    def has_one_goal(self) -> bool:
        return len({hand.goal for hand in self.hands}) == 1


@dataclass(frozen=True)
class Risked(Fact):
    kind, signs, verbatim = "risk", ("of", "pools"), ("pools",)
    of: int
    successes: int
    complications: int
    left_the_scene: bool
    pools: list[dict[str, Any]]


@dataclass(frozen=True)
class RiskStruck(Fact):
    kind, signs = "void", ("of", "reason")
    verbatim = ("reason",)
    of: int
    # It is pbp's own: that the risk goes along with its draw.
    reason: str


@dataclass(frozen=True)
class EndedMisfortune:
    bare = ("hero",)
    misfortune: str
    hero: str


@dataclass(frozen=True)
class Placement:
    """Where some of a spend's tokens go."""

    tokens: int
    on: Literal[
        "outcome", "trait", "scene", "misfortune", "adrenaline", "confusion", "scar", "lesson"
    ]
    name: str = ""


@dataclass(frozen=True)
class TokensSpent(Fact):
    kind, signs = "spend", ("of",)
    stories, verbatim = ("story",), ("spender",)
    bare = ("hero", "returned")
    of: int
    hero: str
    spender: Literal["hero", "narrator", "standing order", "default"]
    # Its `misfortune_name` is empty unless a misfortune of that name took the tokens.
    choice: Spend
    # None for tokens that decide no test.
    succeeded: bool | None
    ended: tuple[EndedMisfortune, ...]
    left_the_scene: bool
    returned: str
    story: str
    # Whether the tokens are a hand in a contest, where only the winner succeeds.
    contest: bool = False

    @property
    def places(self) -> list[Placement]:
        choice = self.choice
        places = [
            Placement(choice.outcome, "outcome"),
            *(Placement(1, "trait", name) for name in choice.strengthen),
            Placement(choice.scene, "scene"),
            Placement(choice.misfortune, "misfortune", choice.misfortune_name),
            *(Placement(1, "misfortune", name) for name in choice.worsen),
            Placement(int(choice.adrenaline), "adrenaline"),
            Placement(int(choice.confusion), "confusion"),
            *(Placement(1, "scar", name) for name in choice.park),
            *(
                Placement(each.successes + each.complications, "lesson", each.name)
                for each in choice.lessons
            ),
        ]
        return [place for place in places if place.tokens]


@dataclass(frozen=True)
class ContestDecided(Fact):
    kind, signs = "result", ("of",)
    bare = ("winners", "rivals")
    of: int
    # Several are a tie.
    winners: tuple[str, ...]
    rivals: tuple[str, ...]


@dataclass(frozen=True)
class TieSettled(Fact):
    kind, signs = "result", ("of",)
    bare = ("winner",)
    of: int
    winner: str


@dataclass(frozen=True)
class Told(Fact):
    """The narrator told what these draws left to tell."""

    kind = "tell"
    draws: tuple[int, ...]


@dataclass(frozen=True)
class MisfortuneNamed(Fact):
    kind, signs = "name", ("of",)
    bare = ("hero",)
    of: int
    hero: str
    name: str
    tokens: int


@dataclass(frozen=True)
class Grew(Fact):
    """A hero grew after a crucial test, by at most one trait, scar or lesson."""

    kind, signs = "grow", ("of",)
    of: int
    trait: str
    replaced: str
    scar: str
    lesson: str


@dataclass(frozen=True)
class Condition:
    """A hero's misfortunes and other effects of play, as a line tells them."""

    out: bool
    misfortunes: tuple[Misfortune, ...]
    adrenaline: bool
    confusion: bool
    strengthened: tuple[str, ...]
    scars_holding: tuple[str, ...]

    @classmethod
    def of(cls, hero: Hero) -> "Condition":
        holding = tuple(scar.name for scar in hero.scars if scar.holding)
        return cls(
            hero.out, hero.misfortunes, hero.adrenaline, hero.confusion, hero.strengthened, holding
        )


@dataclass(frozen=True)
class HeroMade(Fact):
    kind = "hero"
    traits: tuple[str, ...]
    grown: bool
    # None where the condition did not change.
    now: Condition | None


@dataclass(frozen=True)
class Edit:
    """One change to a sheet, as the words that tell it: trait “Scout” changed to “Spy”."""

    verbatim = ("noun", "how")
    noun: str
    how: str
    name: str = ""
    new_name: str = ""
    # Its tokens, where it is “added at” or “recounted”.
    was: int = 0
    now: int = 0


@dataclass(frozen=True)
class SheetChanged(Fact):
    kind = "hero"
    # Names of fields of `Hero`.
    parts: tuple[str, ...]
    now: Condition | None
    edits: tuple[Edit, ...] = ()

    @property
    def told_edits(self) -> tuple[Edit, ...]:
        return self.edits[:_MOST_EDITS_TOLD]

    @property
    def untold_edits(self) -> int:
        return len(self.edits[_MOST_EDITS_TOLD:])


@dataclass(frozen=True)
class ScarFreed(Fact):
    kind = "recover"
    name: str


@dataclass(frozen=True)
class Recovered(Fact):
    kind = "recover"
    misfortune: str


@dataclass(frozen=True)
class LessonUsed(Fact):
    kind = "lesson"
    stories = ("story",)
    name: str
    successes: int
    complications: int
    story: str


@dataclass(frozen=True)
class SettingSet(Fact):
    kind = "setting"
    place: str
    period: str
    misfortune_places: int


@dataclass(frozen=True)
class ChallengeWritten(Fact):
    kind = "challenge"
    name: str
    difficulty: int
    danger: int
    rewritten: bool = False


@dataclass(frozen=True)
class GoalSet(Fact):
    kind = "goal"
    goal: Goal


@dataclass(frozen=True)
class GoalMarked(Fact):
    kind = "mark"
    goal: Goal
    # The draws whose successes were marked.
    draws: tuple[int, ...] = ()


@dataclass(frozen=True)
class GoalUnmarked(Fact):
    """A goal lost the marks of a struck draw."""

    kind = "mark"
    goal: Goal
    draw: int


@dataclass(frozen=True)
class CardPutAway(Fact):
    kind = "put_away"
    name: str
    is_goal: bool = False


@dataclass(frozen=True)
class HandCorrected(Fact):
    kind, signs = "correct", ("of",)
    bare = ("holder",)
    of: int
    holder: str
    successes: int
    complications: int
    # The successes and complications that it held.
    before: tuple[int, int] = (0, 0)

    @property
    def held_before(self) -> "HandCorrected":
        return replace(self, successes=self.before[0], complications=self.before[1])
