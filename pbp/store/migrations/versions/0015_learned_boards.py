"""A topic's own description, and the guess at one that waits for the narrator."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("topics", sa.Column("description", sa.Text(), nullable=False, server_default=""))
    op.add_column(
        "topics", sa.Column("tells_quotes", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "proposals",
        sa.Column(
            "topic_id", sa.Text(), sa.ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column(
            "thread_id",
            sa.Text(),
            sa.ForeignKey("threads.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("guess", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("wrong", sa.JSON(), nullable=False),
        sa.Column("page", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
    )
