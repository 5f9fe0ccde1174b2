"""Refusals that come from the service rather than from the rules."""

from pbp.table import Refusal


class NotFound(Refusal):
    """What was asked for does not exist, or no longer does."""


class Unauthorised(Refusal):
    """The link or token is missing, wrong or expired."""


class TooOften(Refusal):
    def __init__(self, sentence: str, seconds: int) -> None:
        super().__init__(sentence)
        self.seconds = seconds


class NotNow(Exception):
    """Sending failed for now, and should be tried again later."""


class NoServer(NotNow):
    """The mail server cannot be used just now, for any mail."""


class Rejected(Exception):
    """The mail server has refused this mail for good."""

    def __init__(self, reason: str, *, bad_address: bool = False) -> None:
        super().__init__(reason)
        self.bad_address = bad_address
