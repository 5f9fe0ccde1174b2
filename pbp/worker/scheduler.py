"""Running the background jobs as they fall due. Any number of processes may do so at once."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from threading import Event, Thread
from typing import Any

from apscheduler.executors.base import BaseExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from pbp.forum.watcher import SiteReaders, read_due
from pbp.mail.incoming.imap_polling import poll
from pbp.service.admin import backups
from pbp.service.errors import NoServer
from pbp.service.host import Host
from pbp.store.database import Unavailable
from pbp.worker import deadlines, expired_rows
from pbp.worker.chat_delivery import Channels
from pbp.worker.ledger_mail import queue_due_ledgers
from pbp.worker.outbox import deliver
from pbp.worker.reminders import queue_due_reminders
from pbp.worker.wrong_clock_repair import rewind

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
    expired_rows.sweep(host)
    backups.back_up_daily(host)


def tick(host: Host) -> int:
    """Run each job once, and count what was sent. Replies go first, as they may spare reminders."""
    rewind(host)
    fetch_replies(host)
    sent = send_due(host)
    if read_due(host):
        sent += send_due(host)
    _carrying_on("Housekeeping", partial(keep_house, host))
    return sent


class _OwnThreads(BaseExecutor):  # type: ignore[misc]
    """Runs each job in a thread that cannot keep the process from ending, as a pool's would."""

    def __init__(self) -> None:
        super().__init__()
        self.threads: dict[str, Thread] = {}

    def _do_submit_job(self, job: Any, run_times: list[datetime]) -> None:
        def run() -> None:
            try:
                _carrying_on(job.name, job.func)
            except Exception:
                log.exception("%s failed, and will be tried again.", job.name)
            self._run_job_success(job.id, [])

        self.threads[job.id] = Thread(target=run, daemon=True)
        self.threads[job.id].start()


class Scheduler:
    """Runs the background jobs at intervals, each in its own thread so none holds up another."""

    def __init__(self, host: Host) -> None:
        self._stopping, self._executor = Event(), _OwnThreads()
        self._channels = Channels(host, self._stopping)
        self._sites = SiteReaders(host, self._stopping)
        # A job that is still running when it is due again is skipped, which is no news.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self.jobs = BackgroundScheduler(timezone=UTC, executors={"default": self._executor})
        for name, job, seconds in (
            ("Checking the clock", partial(rewind, host), 300),
            ("Queueing what is due", partial(queue_due, host), 5),
            ("Sending mail", partial(deliver, host, None, self._stopping), 2),
            ("Calling webhooks", self._channels.start_due, 1),
            ("Fetching replies", partial(fetch_replies, host), 30),
            ("Reading forums", self._sites.start_due, 2),
            ("Housekeeping", partial(keep_house, host), 3600),
        ):
            self.jobs.add_job(
                job, "interval", name=name, seconds=seconds, next_run_time=datetime.now(UTC)
            )
        self.jobs.start()
        Thread(target=self._watch_the_clock, daemon=True).start()

    def shutdown(self) -> None:
        self._stopping.set()
        self.jobs.shutdown(wait=False)
        deadline = time.monotonic() + GRACE
        for thread in (
            *self._executor.threads.values(),
            *self._channels.threads,
            *self._sites.threads,
        ):
            thread.join(max(0, deadline - time.monotonic()))
        _carrying_on("Reading forums", self._sites.hand_back)

    def bring_back(self) -> None:
        """Run at once any job whose next time was set while the clock was ahead."""
        now = datetime.now(UTC)
        for job in self.jobs.get_jobs():
            if job.next_run_time > now + 2 * job.trigger.interval:
                job.modify(next_run_time=now)

    def _watch_the_clock(self) -> None:
        while not self._stopping.wait(30):
            self.bring_back()


def start(host: Host) -> Scheduler:
    return Scheduler(host)


def _carrying_on(name: str, job: Callable[[], object]) -> None:
    try:
        job()
    except (NoServer, Unavailable, OSError) as trouble:
        log.warning("%s will be tried again: %s", name, trouble)
