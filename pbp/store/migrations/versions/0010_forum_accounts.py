"""The account through which pbp posts, and how far each reply has come."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table, name, kind, default in (
        ("topics", "members_only", sa.Boolean(), sa.false()),
        ("forum_posts", "own", sa.Boolean(), sa.false()),
        ("forum_replies", "from_page", sa.Boolean(), sa.false()),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    for column in (
        sa.Column("state", sa.Text(), nullable=False, server_default="left"),
        sa.Column("mark", sa.Text(), nullable=False, server_default=""),
    ):
        op.add_column("forum_replies", column)
    op.add_column("forum_replies", sa.Column("tried", sa.BigInteger(), nullable=True))
    op.add_column(
        "forum_replies", sa.Column("tries", sa.Integer(), nullable=False, server_default="0")
    )
    op.create_table(
        "forum_accounts",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("secret", sa.LargeBinary(), nullable=False),
        sa.Column("cookies", sa.LargeBinary(), nullable=False),
        sa.Column("posts_private", sa.Boolean(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("stopped", sa.JSON(), nullable=False),
        sa.Column("send_at", sa.BigInteger(), nullable=False),
        sa.Column("sent", sa.JSON(), nullable=False),
        sa.Column("longest", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("thread_id", "origin", name=op.f("pk_forum_accounts")),
        sa.ForeignKeyConstraint(
            ["thread_id"],
            ["threads.id"],
            name=op.f("fk_forum_accounts_thread_id"),
            ondelete="CASCADE",
        ),
    )
