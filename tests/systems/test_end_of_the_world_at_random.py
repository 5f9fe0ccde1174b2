from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from pbp.systems.end_of_the_world.state import World
from tests.support.game import MARA
from tests.support.random_play import RandomGame, RandomTable

anyone = st.sampled_from(["Lothar", "Ada", "Bo", "Guards"])
NARRATORS = [
    {"action": "call", "difficulty": 3},
    {"action": "call", "dice": "2d6!", "seat": 1},
    {"action": "opposed", "characters": ["Lothar", "Ada", "Guards"], "difficulty": 2},
    {"action": "opposed", "characters": ["Bo", "Guards"], "standoff": True},
    {"action": "roll_opposed"},
    {"action": "conflict"},
    {"action": "end_encounter"},
    {"action": "turn"},
    {"action": "time", "days": 7},
    {"action": "foes", "tests": [{"character": "Guards", "target": "Ada", "damage": 4}]},
    {"action": "remove", "character": "Guards"},
    {"action": "hide", "dice": "d20"},
]
PLAYERS = [
    {"action": "trauma", "category": "physical", "name": "Limp"},
    {"action": "heal", "trauma": "Limp"},
    {"action": "cling"},
    {"action": "roll", "dice": "4d6kh3 for luck; 4dF"},
    {"action": "pass"},
    {"action": "leave"},
]


class EndOfTheWorld(RandomTable):
    def __init__(self):
        super().__init__()
        self.game = RandomGame("end-of-the-world")
        self.game.attempt(MARA, "sheet", character="Guards")

    @rule(move=st.sampled_from(NARRATORS))
    def narrator(self, move):
        self.game.attempt(MARA, **move)

    @rule(seat=st.integers(1, 3), move=st.sampled_from(PLAYERS))
    def player(self, seat, move):
        self.game.attempt(seat, **move)

    @rule(seat=st.integers(1, 3), victim=st.just("") | anyone, negative=st.integers(0, 8))
    def roll(self, seat, victim, negative):
        self.game.attempt(seat, "roll", value=4, positive=3, target=victim, negative=negative)

    @rule(character=anyone, stress=st.integers(1, 9))
    def harm(self, **fields):
        self.game.attempt(MARA, "harm", **fields)

    @invariant()
    def tracks_stay_within_their_boxes(self):
        for each in self.game.table.game(World).characters.values():
            assert all(0 <= stress <= 9 for stress in each.health.tracks)

    def teardown(self):
        self.game.finish()


TestEndOfTheWorld = EndOfTheWorld.TestCase
TestEndOfTheWorld.settings = settings(max_examples=25, stateful_step_count=40)
