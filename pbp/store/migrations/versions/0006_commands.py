"""Commands in posts, and the answers to them."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _belongs(table: str) -> list[sa.ForeignKeyConstraint]:
    return [
        sa.ForeignKeyConstraint(
            [f"{owner}_id"],
            [f"{owner}s.id"],
            name=op.f(f"fk_{table}_{owner}_id"),
            ondelete="CASCADE",
        )
        for owner in ("thread", "topic")
    ]


def upgrade() -> None:
    op.add_column("topics", sa.Column("commands_after", sa.Text(), nullable=True))
    op.create_table(
        "orders",
        sa.Column("topic_id", sa.Text(), nullable=False),
        sa.Column("post", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("latest", sa.Text(), nullable=False),
        sa.Column("known_at", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("topic_id", "post", name=op.f("pk_orders")),
        *_belongs("orders"),
    )
    op.create_index(op.f("ix_orders_thread_id"), "orders", ["thread_id"])
    op.create_table(
        "forum_replies",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("topic_id", sa.Text(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("serials", sa.JSON(), nullable=False),
        sa.Column("remark", sa.Text(), nullable=False),
        sa.Column("made", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_forum_replies")),
        *_belongs("forum_replies"),
    )
    for column in ("thread_id", "topic_id"):
        op.create_index(op.f(f"ix_forum_replies_{column}"), "forum_replies", [column])
