"""Which forum accounts post for a seat."""

from pbp.store.models import Author
from pbp.wording.cleaning import fold

# Begins the stand-in for an account's id, on a board that does not show ids.
BY_NAME = "@"
# The same for a name on a pasted page that marks nobody as a member. It may be a guest's.
UNLINKED = BY_NAME + " "


def accounts_of(tie: Author, site: str | None = None) -> list[str]:
    """List the forum accounts that post for a seat, on one site or on any."""
    ids = [account for each, account in tie.accounts.items() if site in (None, each)]
    unlinked = [] if site in tie.accounts else [UNLINKED + fold(tie.name)]
    return [*ids, *unlinked, BY_NAME + fold(tie.name)]
