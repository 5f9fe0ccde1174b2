"""Where answers go, and why a forum refused one."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "topics", sa.Column("for_answers", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    for table, column in (
        (
            "forum_replies",
            sa.Column("mailed", sa.Boolean(), nullable=False, server_default=sa.false()),
        ),
        ("forum_replies", sa.Column("after", sa.Text(), nullable=False, server_default="")),
        ("forum_accounts", sa.Column("refusals", sa.JSON(), nullable=False, server_default="{}")),
    ):
        op.add_column(table, column)
    op.execute("UPDATE forum_replies SET mailed = true WHERE state = 'left'")
