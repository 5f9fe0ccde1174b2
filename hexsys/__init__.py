"""The rules of *Not the End* (HexSys). Unofficial; standard library only.

>>> import random
>>> chance = chance_from(random.Random(7).randrange)
>>> hand = Bag(successes=4, complications=4).draw(3, chance)
>>> len(hand.risk(chance).drawn)
5
>>> odds(Bag(4, 4), 3).success
Fraction(13, 14)
"""

from hexsys.bag import Bag, Chance, Hand, chance_from
from hexsys.errors import IllegalMove
from hexsys.filling import Filling, Source, fill
from hexsys.hero import Hero, Lesson, Misfortune, Resource, Scar
from hexsys.hive import Hive
from hexsys.probability import Odds, odds, risk_odds
from hexsys.spending import Spend, Spent, Tokens, spend
from hexsys.story import DANGER, DIFFICULTY, Challenge, Goal, Terms, depth, winners

__all__ = [
    "DANGER",
    "DIFFICULTY",
    "Bag",
    "Challenge",
    "Chance",
    "Filling",
    "Goal",
    "Hand",
    "Hero",
    "Hive",
    "IllegalMove",
    "Lesson",
    "Misfortune",
    "Odds",
    "Resource",
    "Scar",
    "Source",
    "Spend",
    "Spent",
    "Terms",
    "Tokens",
    "chance_from",
    "depth",
    "fill",
    "odds",
    "risk_odds",
    "spend",
    "winners",
]
