"""Queues for the requests in one process, so that no game waits long for another."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pbp.messages import message
from pbp.service.errors import TooOften

# Seconds for which a request has the process to itself.
HEAD_START = 0.02
# However many are ahead of it, a request waits for no more than so many head starts.
_MOST_HEAD_STARTS = 10
# Each piece of long work holds a server thread while it waits.
MOST_WAITING = 12
MOST_OF_ONE_CLIENT = 6


@dataclass(frozen=True)
class _Ticket:
    begun: threading.Event = field(default_factory=threading.Event)
    done: threading.Event = field(default_factory=threading.Event)


class SingleFile:
    """A queue that runs requests one at a time, and lets a slow one be overtaken.

    Python's threads lose much of their time to each other when they run at once.
    """

    def __init__(self, head_start: float = HEAD_START) -> None:
        self._head_start, self._lock = head_start, threading.Lock()
        self._last: _Ticket | None = None

    @contextmanager
    def place(self) -> Iterator[None]:
        mine = _Ticket()
        with self._lock:
            ahead, self._last = self._last, mine
        if ahead and ahead.begun.wait(_MOST_HEAD_STARTS * self._head_start):
            ahead.done.wait(self._head_start)
        mine.begun.set()
        try:
            yield
        finally:
            mine.done.set()


class SlowLane:
    """A queue that runs long requests one at a time, and refuses more when too many wait."""

    def __init__(self) -> None:
        self._lock, self._working = threading.Lock(), threading.Lock()
        self.waiting: Counter[str] = Counter()

    @contextmanager
    def place(self, client: str) -> Iterator[None]:
        with self._lock:
            if self.waiting.total() >= MOST_WAITING or self.waiting[client] >= MOST_OF_ONE_CLIENT:
                busy = message("The host is busy with long checks and downloads. Try again soon.")
                raise TooOften(busy, 30)
            self.waiting[client] += 1
        try:
            with self._working:
                yield
        finally:
            with self._lock:
                self.waiting -= Counter([client])
