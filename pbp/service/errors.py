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
