"""Refusals that come from the service rather than from the rules."""

from pbp.table import Refusal


class NotFound(Refusal):
    """There is no such thing, or there is no longer."""


class Unauthorised(Refusal):
    """The link or token is not good."""


class TooOften(Refusal):
    def __init__(self, sentence: str, seconds: int) -> None:
        super().__init__(sentence)
        self.seconds = seconds


class NotNow(Exception):
    """This one should be tried again later."""


class NoServer(NotNow):
    """Nothing can be sent just now."""


class Rejected(Exception):
    """This one will never be taken."""

    def __init__(self, reason: str, *, bad_address: bool = False) -> None:
        super().__init__(reason)
        self.bad_address = bad_address
