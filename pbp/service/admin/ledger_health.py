"""Finding stored threads that fail their audit, one at a time so that none holds up another."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from pbp.receipts.audit import Fault
from pbp.service import ledgers, thread_row
from pbp.service.host import Host
from pbp.settings import SetupError
from pbp.store.database import Unavailable
from pbp.table import Refusal, Table
from pbp.table.replay import Replay

log = logging.getLogger("pbp.admin")


@dataclass(frozen=True)
class Trouble:
    thread_id: str
    cause: str
    # Whether its signatures and chain hold, so that it can be served and played on.
    playable: bool = False

    def __str__(self) -> str:
        return f"Game {self.thread_id}: {self.cause}"


def checked(host: Host, thread_id: str) -> Table | Trouble:
    """Audit a thread, and give the state that its ledger leads to, or the trouble with it."""
    found = audited(host, thread_id)
    return found if isinstance(found, Trouble) else found.table


def audited(host: Host, thread_id: str) -> Replay | Trouble:
    try:
        findings = ledgers.examined(host, thread_id)
    except (Fault, SetupError) as fault:
        return Trouble(thread_id, str(fault))
    if findings.replay:
        return findings.replay
    if findings.newer:
        return Trouble(thread_id, str(findings.newer))
    cause = findings.mismatch or "Its ledger does not record its actions."
    return Trouble(thread_id, f"{cause} Its signatures and chain hold.", playable=True)


def trouble_of(host: Host, thread_id: str) -> Trouble | None:
    found = checked(host, thread_id)
    return found if isinstance(found, Trouble) else None


def require_playable(host: Host, thread_id: str) -> None:
    if (trouble := trouble_of(host, thread_id)) and not trouble.playable:
        raise SetupError(f"{trouble} Nothing was changed.")


def for_each_thread(host: Host, job: Callable[[str], Trouble | None]) -> list[Trouble]:
    """Run the job on every thread, and give the troubles of those where it failed."""
    troubles = []
    for thread_id in thread_row.thread_ids(host):
        try:
            trouble = job(thread_id)
        except Unavailable:
            raise
        except (Refusal, SetupError) as error:
            trouble = Trouble(thread_id, str(error))
        except Exception as error:
            log.debug("Game %s failed.", thread_id, exc_info=True)
            trouble = Trouble(thread_id, f"What is stored cannot be read ({type(error).__name__}).")
        troubles += [trouble] if trouble else []
    return troubles


def troubles_of(host: Host) -> list[Trouble]:
    return for_each_thread(host, lambda thread_id: trouble_of(host, thread_id))
