"""Taking a thread out of service, and putting it back."""

from pbp.service.admin.rebuild import restart_clocks
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.rows import lock


def set_taken_down(host: Host, thread_id: str, *, undo: bool = False) -> None:
    """Nothing is deleted, and nothing of the thread is served or mailed."""
    with host.db.writing() as session:
        if (thread := lock(session, thread_id)) is None:
            raise NotFound(f"There is no thread {thread_id} here.")
        thread.taken_down = not undo
        restart_clocks(session, thread, host.now)
