"""Ideas for a narrator who owes a complication or a misfortune."""

COMPLICATIONS = (
    "Somebody who should not have heard it, did.",
    "The light goes.",
    "The way back is no longer there.",
    "An onlooker takes the wrong side, loudly.",
    "The weather turns, and fast.",
    "What was borrowed is wanted back, now.",
    "A rival turns up one step ahead.",
    "The floor, the ice or the truce starts to give.",
    "There is less time than anyone was told.",
    "A friend is in the worst possible place.",
    "The animals know something.",
    "An official asks to see papers.",
    "The prize is not alone in its box.",
    "Fire finds something to eat.",
    "A bell rings, and every door is barred.",
    "The enemy learns a name.",
    "Two promises fall due at the same moment.",
    "The map was drawn by a liar.",
)
MISFORTUNES = {
    "body": ("Twisted knee", "Ringing ears", "Chilled through", "Split knuckles", "Feverish"),
    "mind": ("Second thoughts", "Sleepless", "Stung pride", "Jumping at shadows", "Homesick"),
    "standing": ("Talked about", "In someone's debt", "Recognised", "Caught in a lie", "Unwelcome"),
    "means": ("Empty purse", "Soaked kit", "Last match", "Lame mount", "Wrong clothes"),
}


def complications(serial: int) -> list[str]:
    """Three that differ from one draw to the next, and stay put on a reload."""
    return [COMPLICATIONS[(serial * 5 + step * 7) % len(COMPLICATIONS)] for step in range(3)]


def misfortunes(serial: int) -> list[str]:
    """One of each kind."""
    return [names[(serial + kind) % len(names)] for kind, names in enumerate(MISFORTUNES.values())]
