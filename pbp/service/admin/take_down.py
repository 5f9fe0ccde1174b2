"""Taking a thread out of service, and putting it back."""

from pbp.service import deadline_repair
from pbp.service.admin import keys
from pbp.service.admin.ledger_health import require_playable
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.thread_row import lock, thread_ids
from pbp.store.models import Thread


def set_taken_down(host: Host, thread_id: str, *, undo: bool = False) -> None:
    """Stop serving a thread and mailing about it, or with `undo` start again. Delete nothing."""
    if undo and thread_id in thread_ids(host):
        require_playable(host, thread_id)
        with host.db.reading() as session:
            unsealed = not session.get_one(Thread, thread_id).secrets
        if unsealed:
            keys.mark_restored(host, thread_id)
    with host.db.writing() as session:
        if (thread := lock(session, thread_id)) is None:
            raise NotFound("There is no game {thread} here.", thread=thread_id)
        thread.taken_down = not undo
        deadline_repair.mend(session, thread, host.now)
