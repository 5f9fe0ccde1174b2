"""The ways in which reading a topic, or posting in it, can fail."""

from pbp.service.topics.fault_messages import Fault, Stop


class Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class NotJustNow(Exception):
    """The forum cannot be asked yet: another request is under way, or it has asked for a rest."""

    def __init__(self, until: int) -> None:
        super().__init__(until)
        self.until = until


class Stopped(Exception):
    """pbp's forum account cannot go on until the narrator mends something, such as a password."""

    def __init__(self, why: Stop) -> None:
        super().__init__(why)
        self.why = why


class Flooded(Exception):
    """The forum has turned a reply down, for coming too soon after the last."""

    def __init__(self, seconds: int) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class ReplyTooLong(Exception):
    """The forum has turned a reply down for its length."""
