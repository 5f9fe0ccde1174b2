"""How a thread's blocks are written, when its ledger is mailed, and where its posts stand."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("in_chat", "full_proofs"):
        op.add_column(
            "threads", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("threads", sa.Column("ledger_at", sa.BigInteger(), nullable=True))
    op.create_index("ix_threads_ledger_at", "threads", ["ledger_at"])
    for name in ("follows", "scene"):
        op.add_column("forum_posts", sa.Column(name, sa.Integer(), nullable=True))
    op.create_index("ix_forum_posts_thread_id_follows", "forum_posts", ["thread_id", "follows"])
