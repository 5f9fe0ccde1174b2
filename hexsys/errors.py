"""The one error that the rules raise."""


class IllegalMove(ValueError):
    """The rules do not allow it. The message is a sentence for the player."""
