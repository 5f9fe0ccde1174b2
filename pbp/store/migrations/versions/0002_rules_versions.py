"""Moves now say under which rules they were made.

No table changes. The new number keeps an older pbp from playing on in a database whose threads
it would misjudge, and makes the upgrade write a backup first.
"""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
