"""The ways in which reading a topic can fail."""

from pbp.service.topics.faults import Fault

# These often mend by themselves, so the first time is not held against a topic.
PASSING: tuple[Fault, ...] = ("down", "slow")


class Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class NotJustNow(Exception):
    """The forum's host is being asked already, or has asked for a rest."""

    def __init__(self, until: int) -> None:
        super().__init__(until)
        self.until = until
