"""Ideas for a narrator who owes a complication or a misfortune."""

from pbp.messages import message
from pbp.systems.not_the_end.rules.state import Adventure

COMPLICATIONS = (
    message("Somebody who should not have heard it, did."),
    message("The light goes."),
    message("The way back is no longer there."),
    message("An onlooker takes the wrong side, loudly."),
    message("The weather turns, and fast."),
    message("What was borrowed is wanted back, now."),
    message("A rival turns up one step ahead."),
    message("The floor, the ice or the truce starts to give."),
    message("There is less time than anyone was told."),
    message("A friend is in the worst possible place."),
    message("The animals know something."),
    message("An official asks to see papers."),
    message("The prize is not alone in its box."),
    message("Fire finds something to eat."),
    message("A bell rings, and every door is barred."),
    message("The enemy learns a name."),
    message("Two promises fall due at the same moment."),
    message("The map was drawn by a liar."),
)
MISFORTUNES = {
    "body": (
        message("Twisted knee"),
        message("Ringing ears"),
        message("Chilled through"),
        message("Split knuckles"),
        message("Feverish"),
    ),
    "mind": (
        message("Second thoughts"),
        message("Sleepless"),
        message("Stung pride"),
        message("Jumping at shadows"),
        message("Homesick"),
    ),
    "standing": (
        message("Talked about"),
        message("In someone's debt"),
        message("Recognised"),
        message("Caught in a lie"),
        message("Unwelcome"),
    ),
    "means": (
        message("Empty purse"),
        message("Soaked kit"),
        message("Last match"),
        message("Lame mount"),
        message("Wrong clothes"),
    ),
}


def complications(serial: int) -> list[str]:
    """Pick three ideas, which differ from one draw to the next and stay put on a reload."""
    return [COMPLICATIONS[(serial * 5 + step * 7) % len(COMPLICATIONS)] for step in range(3)]


def misfortunes(serial: int) -> list[str]:
    """Pick one idea each for body, mind, standing and means."""
    return [names[(serial + kind) % len(names)] for kind, names in enumerate(MISFORTUNES.values())]


def for_complications(game: Adventure, serial: int) -> list[str]:
    """Suggest complications, beginning with those on the newest challenge cards."""
    own = [idea for card in game.challenges for idea in card.complications]
    return own[-3:] + complications(serial)


def for_misfortunes(game: Adventure, serial: int) -> list[str]:
    own = [idea for card in game.challenges for idea in card.misfortunes]
    return own[-3:] + misfortunes(serial)
