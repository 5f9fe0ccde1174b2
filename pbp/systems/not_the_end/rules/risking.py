"""Risking a hand: drawing on to five tokens, after which the narrator spends the complications."""

from dataclasses import replace
from typing import Literal

from hexsys import Spend, spend
from pbp.systems.not_the_end.rules import facts
from pbp.systems.not_the_end.rules.advice import advising
from pbp.systems.not_the_end.rules.drawing import pool
from pbp.systems.not_the_end.rules.lapsed_debts import keep_bounded
from pbp.systems.not_the_end.rules.settling import conclude, give_extra_tokens, take_effect
from pbp.systems.not_the_end.rules.state import adventure
from pbp.table import Action, Play, Refusal
from pbp.wording.default_names import default_name


class Risk(Action):
    """Draw on to a hand of 5."""

    action: Literal["risk"] = "risk"

    def apply(self, play: Play) -> None:
        game = adventure(play)
        held = next((h for h in game.held if h.hero == play.seat and h.decides), None)
        if held is None or held.hand is None:
            if any(
                h.hero == play.seat and (h.tokens.risked or h.holder != h.hero) for h in game.held
            ):
                raise Refusal("A hand can be risked only once.")
            with advising(play):
                raise Refusal(
                    "{name} has no hand to risk. A risk follows a draw, before spending.",
                    name=play.name,
                )
        play.enter(held.scene)
        before, hand = held.hand, held.hand.risk(play.chance)
        held.hand, held.ref = None, play.serial
        held.tokens = replace(
            held.tokens, successes=hand.successes, complications=hand.complications, risked=True
        )
        if trace := game.trace(held.draw):
            trace.risks.append(play.serial)
        left = False
        # With a scar in play, the complications wait for the player's choice to park one.
        if not (held.tokens.scars and hand.complications):
            spent = spend(
                game.hero(held.hero),
                replace(held.tokens, successes=0),
                Spend(),
                places=game.misfortune_places,
                unnamed=default_name(play.table.language, "unnamed_misfortune"),
            )
            take_effect(play, held, spent)
            held.tokens = replace(held.tokens, complications=0)
            left = spent.left_the_scene
        new = pool(play.seat, before.left, hand.drawn[len(before.drawn) :]) | {"held": before.drawn}
        play.record(facts.Risked(held.draw, hand.successes, hand.complications, left, [new]))
        if hand.complications:
            give_extra_tokens(play, held.draw, held.spared)
        if not (held.tokens.successes or held.tokens.complications):
            game.held.remove(held)
            conclude(play, held, outcome=0)
        keep_bounded(play)
