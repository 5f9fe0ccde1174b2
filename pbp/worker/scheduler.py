"""One tick over the due times in the database. Any number of processes may run it at once."""

import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Event, Thread

from pbp.forum.watcher import read_due
from pbp.mail.polling import poll
from pbp.service.admin import backups
from pbp.service.errors import NoServer
from pbp.service.host import Host
from pbp.store.database import Unavailable
from pbp.worker import deadlines, sweeping
from pbp.worker.chat import Channels
from pbp.worker.ledger_mail import queue_due_ledgers
from pbp.worker.outbox import deliver
from pbp.worker.reminders import queue_due_reminders
from pbp.worker.rewinding import rewind

log = logging.getLogger("pbp.scheduler")


# Seconds that work in hand is given when pbp stops. What is cut short is claimed, and comes again.
GRACE = 4


def queue_due(host: Host) -> None:
    deadlines.pass_late_turns(host)
    queue_due_reminders(host)
    queue_due_ledgers(host)


def send_due(host: Host) -> int:
    queue_due(host)
    channels = Channels(host)
    channels.start_due()
    return deliver(host) + channels.finish()


def fetch_replies(host: Host) -> None:
    if host.settings.imap_url:
        _carrying_on("Fetching replies", partial(poll, host))


def keep_house(host: Host) -> None:
    # A backup that was cut short may be what has filled the disk.
    backups.clear_leftovers(host.settings)
    sweeping.sweep(host)
    backups.back_up_daily(host)


def tick(host: Host) -> int:
    """Replies come first, since a move may spare a reminder. No mail waits for a forum."""
    rewind(host)
    fetch_replies(host)
    sent = send_due(host)
    if read_due(host):
        sent += send_due(host)
    _carrying_on("Housekeeping", partial(keep_house, host))
    return sent


class Scheduler:
    """Each job has its own thread, so none holds up another.

    The waits between runs do not follow the time of day, so setting the clock back stops no job.
    """

    def __init__(self, host: Host) -> None:
        self._stopping = Event()
        self._channels = Channels(host, self._stopping)
        jobs = (
            ("Checking the clock", partial(rewind, host), 300),
            ("Queueing what is due", partial(queue_due, host), 5),
            ("Sending mail", partial(deliver, host, None, self._stopping), 2),
            ("Calling webhooks", self._channels.start_due, 1),
            ("Fetching replies", partial(fetch_replies, host), 30),
            ("Reading forums", partial(read_due, host), 10),
            ("Housekeeping", partial(keep_house, host), 3600),
        )
        self._threads = [Thread(target=self._repeat, args=job, daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def shutdown(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + GRACE
        for thread in (*self._threads, *self._channels.threads):
            thread.join(max(0, deadline - time.monotonic()))

    def _repeat(self, name: str, job: Callable[[], object], seconds: int) -> None:
        while not self._stopping.is_set():
            try:
                _carrying_on(name, job)
            except Exception:
                log.exception("%s failed, and will be tried again.", name)
            self._stopping.wait(seconds)


def start(host: Host) -> Scheduler:
    return Scheduler(host)


def _carrying_on(name: str, job: Callable[[], object]) -> None:
    try:
        job()
    except (NoServer, Unavailable, OSError) as trouble:
        log.warning("%s will be tried again: %s", name, trouble)
