"""One tick over the due times in the database. Any number of processes may run it at once."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from apscheduler.schedulers.background import BackgroundScheduler

from pbp.forum.watcher import read_due
from pbp.mail.polling import poll
from pbp.service.admin import backups
from pbp.service.errors import NoServer
from pbp.service.host import Host
from pbp.store.database import Unavailable
from pbp.worker import deadlines, sweeping
from pbp.worker.ledger_mail import queue_due_ledgers
from pbp.worker.outbox import deliver
from pbp.worker.reminders import queue_due_reminders

log = logging.getLogger("pbp.scheduler")


def send_due(host: Host) -> int:
    deadlines.pass_late_turns(host)
    queue_due_reminders(host)
    queue_due_ledgers(host)
    return deliver(host)


def fetch_replies(host: Host) -> None:
    if host.settings.imap_url:
        _carrying_on(poll, host)


def keep_house(host: Host) -> None:
    sweeping.sweep(host)
    backups.back_up_daily(host)


def tick(host: Host) -> int:
    """Replies come first, since a move may spare a reminder. No mail waits for a forum."""
    fetch_replies(host)
    sent = send_due(host)
    if read_due(host):
        sent += send_due(host)
    _carrying_on(keep_house, host)
    return sent


def start(host: Host) -> Any:
    """Each job has its own thread, so a slow mailbox, forum or backup holds up no mail."""
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    jobs = ((send_due, 5), (fetch_replies, 30), (read_due, 10), (keep_house, 3600))
    for job, seconds in jobs:
        first = datetime.now(UTC)
        scheduler.add_job(
            _carrying_on, "interval", (job, host), seconds=seconds, next_run_time=first
        )
    scheduler.start()
    return scheduler


def _carrying_on(job: Callable[[Host], object], host: Host) -> None:
    try:
        job(host)
    except (NoServer, Unavailable, OSError) as trouble:
        log.warning("%s will be tried again: %s", job.__name__, trouble)
